package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import java.time.LocalDate;
import java.time.ZoneId;

/** Learns from the steps around 00:00 whether it starts its date or ends it. */
final class Midnights {
  private static final long LONGEST_STEP = 8 * SummerEnds.HOUR;

  private final InputFile input;
  private final ZoneId zone;
  private boolean starts;
  private boolean ends;

  // The day that was last looked up.
  private long dayStart;
  private long dayEnd;

  Midnights(InputFile input, ZoneId zone) {
    this.input = input;
    this.zone = zone;
  }

  /** Takes four different times in a row, with NONE beyond the file's edges. */
  void look(long a, long b, long c, long d) {
    // Where one meter's 23:45 is followed by the next one's 00:00 and 00:15, neither shows.
    if (!starts && d - c == c - b && isStep(c - b) && isMidnight(b)) {
      starts = a < b || a >= dayEnd;
    }
    // The oldest row's 00:00, which was taken to end its date as the later ones do.
    if (a == TimeParser.NONE && c < b && c != TimeParser.NONE && isStep(d - c)) {
      if (isMidnight(c - (d - c)) && b == dayEnd) {
        starts = true;
        ends = true;
      }
    }
    if (c < b && isStep(b - a) && b - c > LONGEST_STEP && c != TimeParser.NONE) {
      boolean goesOn = d == TimeParser.NONE || d - b > b - a;
      ends |= goesOn && isMidnight(c) && dayEnd - b == b - a && isNearEnd(d);
      if (ends && input.isLive()) {
        throw unplaced(input.name(), ", or read it without --order arrival");
      }
    }
  }

  /** Whether 00:00 ends its date. This throws if it also starts one. */
  boolean endTheirDates() {
    if (ends && starts) {
      throw unplaced(input.name(), "");
    }
    return ends;
  }

  static TidetableException unplaced(String file, String otherWay) {
    return new TidetableException(
        file
            + ": 00:00 follows the last time of a day under the same date, which cannot be placed"
            + " here; write such rows under the next date"
            + otherWay);
  }

  private boolean isNearEnd(long next) {
    return next == TimeParser.NONE || isStep(next - dayEnd);
  }

  private static boolean isStep(long nanos) {
    return nanos > 0 && nanos <= LONGEST_STEP;
  }

  private boolean isMidnight(long time) {
    if (time < dayStart || time >= dayEnd) {
      LocalDate date = LocalDate.ofInstant(TimeColumn.toInstant(time), zone);
      dayStart = startOf(date);
      dayEnd = startOf(date.plusDays(1));
    }
    return time == dayStart;
  }

  private long startOf(LocalDate date) {
    return date.atStartOfDay(zone).toEpochSecond() * 1_000_000_000L;
  }
}
