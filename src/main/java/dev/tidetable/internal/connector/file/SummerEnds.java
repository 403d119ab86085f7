package dev.tidetable.internal.connector.file;

import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Refuses times that were taken for UTC, but repeat an hour just when some region's clocks do. */
final class SummerEnds {
  static final long HOUR = 3_600_000_000_000L;

  /** So many hours with equally many rows make an hour with twice as many stand out. */
  private static final int EVEN_HOURS = 12;

  private static final List<String> LIKELY =
      List.of("Europe/Berlin", "Europe/London", "America/New_York", "Australia/Sydney");

  private final String file;
  private final Set<Long> hoursChecked = new HashSet<>();
  private long timesSeen;
  private long evenHours;
  private long lastRows;
  private boolean doubled;

  SummerEnds(String file) {
    this.file = file;
  }

  /** Takes four different times in a row, with NONE beyond the file's edges. */
  void look(long a, long b, long c, long d) {
    long step = b - a;
    if (c < b && step > 0 && step < HOUR && isNear(c + HOUR - b, step) && isNear(d - c, step)) {
      refuseIfRepeated(c);
    }
  }

  /** Takes the number of rows at {@code c}. Hourly times do not turn back, but come twice. */
  void count(long a, long b, long c, long rows) {
    boolean hourly = Math.abs(c - b) == HOUR;
    if (doubled && 2 * rows == lastRows && c - b == b - a) {
      refuseIfRepeated(b);
    }
    doubled = hourly && rows == 2 * lastRows && evenHours >= Math.min(EVEN_HOURS, timesSeen);
    evenHours = hourly && rows == lastRows ? evenHours + 1 : 1;
    lastRows = rows;
    timesSeen++;
  }

  /** A logger's clock wanders a little. */
  private static boolean isNear(long nanos, long step) {
    return nanos >= step - step / 10 && nanos <= step + step / 10;
  }

  private void refuseIfRepeated(long time) {
    LocalDateTime local = LocalDateTime.ofInstant(TimeColumn.toInstant(time), ZoneOffset.UTC);
    if (local.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) < 0
        || !hoursChecked.add(Math.floorDiv(time, HOUR))) {
      return;
    }
    Stream.concat(LIKELY.stream(), ZoneId.getAvailableZoneIds().stream().sorted())
        .filter(region -> repeats(ZoneId.of(region), local))
        .findFirst()
        .ifPresent(region -> {
          throw new TidetableException(
              file
                  + ": the hour of "
                  + local
                  + " comes twice, as where summer time ends; give --zone the region, such as "
                  + region
                  + ", or --zone UTC to read the times as they are");
        });
  }

  private static boolean repeats(ZoneId region, LocalDateTime local) {
    ZoneOffsetTransition change = region.getRules().getTransition(local);
    return change != null && change.getDuration().toNanos() == -HOUR;
  }
}
