package dev.tidetable.table;

import dev.tidetable.internal.text.Durations;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A length of time on a zone's clock and calendar: a duration such as {@code 15m}, {@code 1d} or
 * {@code 1w}, or whole months such as {@code 1mo}, {@code 3mo} or {@code 1y}.
 */
public final class Span implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MOST_MONTHS = 1200;
  private static final Duration LONGEST = Duration.ofDays(36_500);

  /** No time at all. */
  public static final Span ZERO = new Span(0, Duration.ZERO);

  private final int months;
  private final Duration duration;

  private Span(int months, Duration duration) {
    if (months < 0 || duration.isNegative()) {
      throw new UsageException("a length of time cannot be negative");
    }
    if (months > MOST_MONTHS || duration.compareTo(LONGEST) > 0) {
      throw new UsageException("a length of time can be 36500d or 100y at most");
    }
    this.months = months;
    this.duration = duration;
  }

  /** So long on the clock. A day of that has 23 or 25 hours where the clocks change. */
  public static Span of(Duration duration) {
    return new Span(0, duration);
  }

  /** So many months of the calendar: 3 for a quarter, and 12 for a year. */
  public static Span ofMonths(int months) {
    return new Span(months, Duration.ZERO);
  }

  /** A number and one of the units ns, us, ms, s, m, h, d, w, mo and y. */
  public static Span parse(String text) {
    boolean years = text.endsWith("y");
    if (!years && !text.endsWith("mo")) {
      return of(Durations.parse(text, ", and mo and y for months and years"));
    }
    String count = text.substring(0, text.length() - (years ? 1 : 2));
    if (!count.matches("\\d{1,6}")) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a whole number of months or years; try 1d, 1w, 1mo, 3mo or 1y");
    }
    return ofMonths(Integer.parseInt(count) * (years ? 12 : 1));
  }

  /** The number of months; 0 if it is a duration. */
  public int months() {
    return months;
  }

  /** The duration; zero if it is months. */
  public Duration duration() {
    return duration;
  }

  /** Whether it is no time at all. */
  public boolean isZero() {
    return months == 0 && duration.isZero();
  }

  /** The least that it can be on a clock that does not change, with 28 days for a month. */
  public Duration shortest() {
    return duration.plusDays(months / 12 * 365L + months % 12 * 28L);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Span that && months == that.months && duration.equals(that.duration);
  }

  @Override
  public int hashCode() {
    return 31 * months + duration.hashCode();
  }

  /** The form that {@link #parse} reads. */
  @Override
  public String toString() {
    if (months == 0) {
      return Durations.format(duration);
    }
    return months % 12 == 0 ? months / 12 + "y" : months + "mo";
  }
}
