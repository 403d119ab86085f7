package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.format.lines.Piece;
import dev.tidetable.internal.format.time.LocalZone;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.TimeColumn;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Follows the local times of one file to its end, for the steps back that show a wrong reading. It
 * looks at the last four different times both ways round, as a file may be newest first.
 */
final class ClockWatch {
  private final InputFile input;
  private final boolean zoneGiven;
  private @Nullable Midnights midnights;
  private @Nullable SummerEnds summerEnds;
  private long first = TimeParser.NONE;
  private long second = TimeParser.NONE;
  private long third = TimeParser.NONE;
  private long last = TimeParser.NONE;
  private long rowsOfLast;

  ClockWatch(InputFile input, ReadOptions options) {
    this.input = input;
    this.zoneGiven = LocalZone.isGiven(options);
  }

  /** Takes the next piece, and throws if it cannot be read as it was. */
  void add(Piece piece) {
    ZoneId zone = piece.assumedZone();
    if (zone == null) {
      return;
    }
    if (midnights == null) {
      midnights = new Midnights(input, zone);
      summerEnds = zoneGiven || !zone.equals(ZoneOffset.UTC) ? null : new SummerEnds(input.name());
    }
    TimeColumn times = piece.rows().times();
    for (int row = 0; row < times.size(); row++) {
      long time = times.nanos(row);
      if (time != last) {
        advance(time, midnights);
      }
      rowsOfLast++;
    }
  }

  /** The file has ended. Tells whether its midnights were read a day early. */
  boolean finish() {
    if (midnights == null) {
      return false;
    }
    advance(TimeParser.NONE, midnights);
    return midnights.endTheirDates();
  }

  private void advance(long time, Midnights days) {
    if (summerEnds != null && rowsOfLast > 0) {
      summerEnds.count(second, third, last, rowsOfLast);
    }
    first = second;
    second = third;
    third = last;
    last = time;
    rowsOfLast = 0;
    days.look(first, second, third, last);
    days.look(last, third, second, first);
    if (summerEnds != null) {
      summerEnds.look(first, second, third, last);
      summerEnds.look(last, third, second, first);
    }
  }
}
