package dev.tidetable.builtin;

import dev.tidetable.internal.builtin.Trail;
import dev.tidetable.internal.text.Durations;
import dev.tidetable.table.UsageException;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How far back a moving function looks, the present row included. Rows with no finite value do not
 * count.
 *
 * @param rows the number of rows, or 0 if there is a duration
 * @param duration the span of time, or null; a row exactly this old is outside it
 */
public record Length(int rows, @Nullable Duration duration) implements Serializable {
  static final String HELP = "trailing rows, or a duration such as 5m; shorter at the start";

  /** Exactly one of the two has to be above zero. */
  public Length {
    if (duration == null) {
      Checks.within("the number of rows", rows, 1, Trail.MOST_ROWS);
    } else if (rows != 0) {
      throw new UsageException("a length is rows or a duration, not both");
    } else if (duration.isZero() || duration.isNegative()) {
      throw new UsageException("the duration must be above 0");
    }
  }

  /** The last {@code rows} rows. */
  public static Length of(int rows) {
    return new Length(rows, null);
  }

  /** The rows of the last {@code duration}. */
  public static Length of(Duration duration) {
    return new Length(0, duration);
  }

  /** A number of rows such as {@code 10}, or a duration such as {@code 5m}. */
  public static Length parse(String text) {
    if (text.matches("-?\\d{1,18}")) {
      long rows = Long.parseLong(text);
      Checks.within("the number of rows", rows, 1, Trail.MOST_ROWS);
      return of((int) rows);
    }
    return of(Durations.parse(text));
  }

  /** The form that {@link #parse} reads. */
  @Override
  public String toString() {
    return duration == null ? Integer.toString(rows) : Durations.format(duration);
  }
}
