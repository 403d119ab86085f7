package dev.tidetable.internal.format.file;

import dev.tidetable.internal.format.TimeParser;
import dev.tidetable.internal.format.lines.Piece;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells apart the two hours that have the same local times on the night that clocks go back. In a
 * file that runs forwards or backwards through them, the times turn back exactly once, and there
 * the other hour starts. Any other order is an error.
 */
final class RepeatedHours {
  private final String file;
  private final ZoneId zone;

  // The last time as written, and how many rows in a row had it.
  private long previous = TimeParser.NONE;
  private int copies;
  private @Nullable Stretch stretch;

  RepeatedHours(String file, ZoneId zone) {
    this.file = file;
    this.zone = zone;
  }

  /** The rows of the next piece, which starts at {@code line}, with their true times. */
  Timetable settle(Piece piece, long line) {
    Timetable rows = piece.rows();
    List<Piece.Repeat> repeats = piece.repeats();
    if (zone.getRules().isFixedOffset() && repeats.isEmpty() && stretch == null) {
      return rows;
    }
    long[] times = new long[rows.rowCount()];
    Arrays.setAll(times, rows.times()::bits);
    int next = 0;
    for (int row = 0; row < times.length; row++) {
      long time = times[row];
      Piece.Repeat repeat =
          next < repeats.size() && repeats.get(next).row() == row ? repeats.get(next++) : null;
      if (stretch != null && (repeat == null || !repeat.change().equals(stretch.change))) {
        stretch.end(time);
        stretch = null;
      }
      if (repeat != null) {
        stretch =
            stretch == null ? new Stretch(repeat.change(), time, line + repeat.line()) : stretch;
        times[row] += stretch.shift(time);
      }
      copies = time == previous ? copies + 1 : 1;
      previous = time;
    }
    return repeats.isEmpty() ? rows : rows.withTimes(TimeColumn.ofNanos(times));
  }

  /** The file has ended. */
  void finish() {
    if (stretch != null) {
      stretch.end(TimeParser.NONE);
    }
  }

  /** Rows in a row whose times all occur twice. */
  private final class Stretch {
    private final ZoneOffsetTransition change;
    private final long first;
    private final long line;
    private final boolean startsFile = previous == TimeParser.NONE;
    private final boolean backwards;
    private final int usualCopies = Math.max(1, copies);
    private int rows;
    private boolean oneTime = true;
    private boolean turned;

    Stretch(ZoneOffsetTransition change, long first, long line) {
      this.change = change;
      this.first = first;
      this.line = line;
      this.backwards = previous > first;
    }

    /** What to add to the next row's time, which is that of the first of the two hours. */
    long shift(long time) {
      oneTime &= time == first;
      // With a row an hour, the time does not turn back, but comes twice as often as others do.
      boolean turns =
          rows > 0
              && (oneTime ? rows == usualCopies : time != previous && time < previous != backwards);
      if (turns && turned) {
        throw unclear();
      }
      turned |= turns;
      rows++;
      return turned == backwards ? 0 : -change.getDuration().toNanos();
    }

    /** {@code following} is the time of the next row, or NONE. */
    void end(long following) {
      boolean endsFile = following == TimeParser.NONE;
      boolean goesOn = endsFile || following < first == backwards;
      boolean clear = turned ? !oneTime || rows == 2 * usualCopies : endsFile && !startsFile;
      if (!goesOn || !clear) {
        throw unclear();
      }
    }

    private TidetableException unclear() {
      LocalDateTime local =
          LocalDateTime.ofInstant(TimeColumn.toInstant(first), change.getOffsetBefore());
      String reason = TimeParser.occursTwice(local.toString(), zone);
      return new TidetableException(new BadRow(file, line, "", reason).describe());
    }
  }
}
