package dev.tidetable.internal.format.time;

import dev.tidetable.internal.io.ByteSink;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * Prints times in ISO 8601 with their offset, and with 3, 6 or 9 decimals where there is a
 * fraction. An instance serves one thread.
 */
public final class TimeFormatter {
  private static final long BILLION = 1_000_000_000L;

  private final ZoneId zone;

  // Rows in time order mostly share their second with the row before.
  private final ByteSink clock = new ByteSink(32);
  private final ByteSink offset = new ByteSink(16);
  private long second = Long.MIN_VALUE;

  public TimeFormatter(ZoneId zone) {
    this.zone = zone;
  }

  public String format(long nanos) {
    ByteSink text = new ByteSink(48);
    format(nanos, text);
    return text.toString();
  }

  public void format(long nanos, ByteSink out) {
    long epochSecond = Math.floorDiv(nanos, BILLION);
    if (epochSecond != second) {
      moveTo(epochSecond);
    }
    out.put(clock.array(), 0, clock.size());
    int fraction = (int) (nanos - epochSecond * BILLION);
    if (fraction % 1_000 != 0) {
      out.put('.').putDigits(fraction, 9);
    } else if (fraction % 1_000_000 != 0) {
      out.put('.').putDigits(fraction / 1_000, 6);
    } else if (fraction != 0) {
      out.put('.').putDigits(fraction / 1_000_000, 3);
    }
    out.put(offset.array(), 0, offset.size());
  }

  private void moveTo(long epochSecond) {
    ZoneOffset shift =
        zone instanceof ZoneOffset fixed
            ? fixed
            : zone.getRules().getOffset(Instant.ofEpochSecond(epochSecond));
    LocalDateTime local = LocalDateTime.ofEpochSecond(epochSecond, 0, shift);
    clock.clear().putDigits(local.getYear(), 4).put('-').putDigits(local.getMonthValue(), 2);
    clock.put('-').putDigits(local.getDayOfMonth(), 2).put('T').putDigits(local.getHour(), 2);
    clock.put(':').putDigits(local.getMinute(), 2).put(':').putDigits(local.getSecond(), 2);
    offset.clear().putUtf8(shift.getId());
    second = epochSecond;
  }
}
