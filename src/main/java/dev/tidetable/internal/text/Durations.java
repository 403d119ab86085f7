package dev.tidetable.internal.text;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people write them: 500ms, 10s, 5m, 1h, 1d. */
public final class Durations {
  private static final Pattern FORM = Pattern.compile("(-?\\d{1,30}(?:\\.\\d{1,30})?)([a-zA-Z]*)");

  private enum Unit {
    D(86_400_000_000_000L),
    H(3_600_000_000_000L),
    M(60_000_000_000L),
    S(1_000_000_000L),
    MS(1_000_000L),
    US(1_000L),
    NS(1L);

    final long nanos;
    final String suffix = name().toLowerCase(Locale.ROOT);

    Unit(long nanos) {
      this.nanos = nanos;
    }
  }

  private Durations() {}

  /**
   * A number and a unit. Zero needs no unit. The result always fits a long of nanoseconds.
   *
   * @throws IllegalArgumentException with a message that starts with the quoted text
   */
  public static Duration parse(String text) {
    return parse(text, "");
  }

  /** As above, for a caller that has read {@code otherUnits} itself, which a refusal then names. */
  public static Duration parse(String text, String otherUnits) {
    Matcher form = FORM.matcher(text);
    if (!form.matches()) {
      throw refusal(text, "is not a duration; try 500ms, 10s, 5m, 1h or 1d");
    }
    BigDecimal amount = new BigDecimal(form.group(1));
    if (amount.signum() < 0) {
      throw refusal(text, "is negative; a duration cannot be");
    }
    if (form.group(2).isEmpty()) {
      if (amount.signum() == 0) {
        return Duration.ZERO;
      }
      throw refusal(text, "has no unit; try " + text + "s, " + text + "m or " + text + "h");
    }
    // Weeks are only read: a run is known by "7d", however that was given.
    if (form.group(2).equals("w")) {
      return ofNanos(text, amount.multiply(BigDecimal.valueOf(7 * Unit.D.nanos)));
    }
    for (Unit unit : Unit.values()) {
      if (unit.suffix.equals(form.group(2))) {
        return ofNanos(text, amount.multiply(BigDecimal.valueOf(unit.nanos)));
      }
    }
    throw refusal(
        text, "has an unknown unit; the units are ns, us, ms, s, m, h, d and w" + otherUnits);
  }

  /** The duration in the largest unit that it is a whole number of. */
  public static String format(Duration duration) {
    if (duration.isZero()) {
      return "0s";
    }
    Unit largest = Unit.NS;
    for (Unit unit : Unit.values()) {
      Duration one = Duration.ofNanos(unit.nanos);
      if (one.multipliedBy(duration.dividedBy(one)).equals(duration)) {
        largest = unit;
        break;
      }
    }
    return duration.dividedBy(Duration.ofNanos(largest.nanos)) + largest.suffix;
  }

  private static Duration ofNanos(String text, BigDecimal nanos) {
    if (nanos.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
      throw refusal(text, "is past the limit of 292 years");
    }
    if (nanos.stripTrailingZeros().scale() > 0) {
      throw refusal(text, "is finer than a nanosecond");
    }
    return Duration.ofNanos(nanos.longValueExact());
  }

  private static IllegalArgumentException refusal(String text, String fault) {
    return new IllegalArgumentException("\"" + text + "\" " + fault);
  }
}
