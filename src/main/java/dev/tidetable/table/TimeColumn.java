package dev.tidetable.table;

import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A column of instants in the years 1678 to 2261, held as nanoseconds since 1970 in UTC. */
public final class TimeColumn extends PrimitiveColumn {
  TimeColumn(long[] cells, boolean @Nullable [] missing, int offset, int size) {
    super(cells, missing, offset, size);
  }

  /** The earliest time that a table can hold, in nanoseconds: the start of 1678. */
  public static final long MIN_NANOS = -9_214_560_000_000_000_000L;

  /** The latest time that a table can hold, in nanoseconds: the end of 2261. */
  public static final long MAX_NANOS = 9_214_646_399_999_999_999L;

  private static final Instant MIN = toInstant(MIN_NANOS);
  private static final Instant MAX = toInstant(MAX_NANOS);

  /** A column of these times, none missing. */
  public static TimeColumn of(Instant... times) {
    return ofNanos(Arrays.stream(times).mapToLong(TimeColumn::toNanos).toArray());
  }

  /** A column of these nanoseconds since 1970, none missing. */
  public static TimeColumn ofNanos(long... nanos) {
    return new TimeColumn(nanos.clone(), null, 0, nanos.length);
  }

  /** Nanoseconds since 1970. A time outside the years 1678 to 2261 is an error. */
  public static long toNanos(Instant time) {
    if (time.isBefore(MIN) || time.isAfter(MAX)) {
      throw new TidetableException(
          "the time " + time + " is past the limit of the years 1678 to 2261");
    }
    return time.getEpochSecond() * 1_000_000_000L + time.getNano();
  }

  /** The instant that lies {@code nanos} after the start of 1970. */
  public static Instant toInstant(long nanos) {
    return Instant.ofEpochSecond(0, nanos);
  }

  /** The time in a row, which must not be missing, in nanoseconds since 1970. */
  public long nanos(int row) {
    return present(row);
  }

  /** The time in a row, which must not be missing. */
  public Instant instant(int row) {
    return toInstant(nanos(row));
  }

  @Override
  public ColumnType type() {
    return ColumnType.TIME;
  }

  @Override
  public @Nullable Instant get(int row) {
    return isMissing(row) ? null : instant(row);
  }

  @Override
  public TimeColumn slice(int from, int to) {
    return (TimeColumn) view(from, to);
  }

  @Override
  public TimeColumn take(int[] rows) {
    return (TimeColumn) copy(rows);
  }
}
