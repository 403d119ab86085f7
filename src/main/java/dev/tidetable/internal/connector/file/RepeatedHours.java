package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.format.lines.Piece;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.options.RepeatedHour;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives the rows of one file their true times on the night that clocks go back. Rows wait here
 * while their {@link Stretch} cannot yet tell which hour they are in.
 */
final class RepeatedHours {
  /** How many different times before a stretch show how many rows share one. */
  private static final int RECENT = 8;

  private record Waiting(Timetable rows, long[] times) {}

  private final String file;
  private final RepeatedHour choice;
  private final List<Waiting> waiting = new ArrayList<>();

  // The last time as written, and how many rows had it and each of the few before it.
  private long previous = TimeParser.NONE;
  private final int[] copies = new int[RECENT];
  private int newest;
  private @Nullable Stretch stretch;

  /** {@code choice} is for the rows that their order does not place. */
  RepeatedHours(String file, RepeatedHour choice) {
    this.file = file;
    this.choice = choice;
  }

  /** Takes the next piece, which starts at {@code line}, and gives the rows that are settled. */
  List<Timetable> settle(Piece piece, long line) {
    Timetable rows = piece.rows();
    List<Piece.Repeat> repeats = piece.repeats();
    if (repeats.isEmpty() && stretch == null) {
      countLast(rows.times());
      return List.of(rows);
    }
    long[] times = new long[rows.rowCount()];
    Arrays.setAll(times, rows.times()::bits);
    int next = 0;
    for (int row = 0; row < times.length; row++) {
      long time = times[row];
      Piece.Repeat repeat =
          next < repeats.size() && repeats.get(next).row() == row ? repeats.get(next++) : null;
      if (stretch != null && !stretch.takes(times, row, repeat)) {
        stretch.end();
        stretch = null;
      }
      if (stretch == null && repeat != null) {
        int usual = Arrays.stream(copies).max().orElse(0);
        stretch = new Stretch(file, line + repeat.line(), repeat.change(), previous, usual, choice);
        stretch.takes(times, row, repeat);
      }
      if (repeat == null) {
        count(time);
      }
    }
    waiting.add(new Waiting(rows, times));
    return stretch != null && stretch.holdsRows() ? List.of() : release();
  }

  /** The file has ended. Gives the rows that still wait. */
  List<Timetable> finish() {
    if (stretch != null) {
      stretch.end();
      stretch = null;
    }
    return release();
  }

  private List<Timetable> release() {
    List<Timetable> settled =
        waiting.stream().map(w -> w.rows().withTimes(TimeColumn.ofNanos(w.times()))).toList();
    waiting.clear();
    return settled;
  }

  /** Only the last few times count, so most of a piece is not looked at. */
  private void countLast(TimeColumn times) {
    int from = Math.max(0, times.size() - 1);
    for (int changes = 0; from > 0 && changes <= RECENT; from--) {
      changes += times.bits(from) == times.bits(from - 1) ? 0 : 1;
    }
    for (int row = from; row < times.size(); row++) {
      count(times.bits(row));
    }
  }

  private void count(long time) {
    if (time != previous) {
      newest = (newest + 1) % RECENT;
      copies[newest] = 0;
      previous = time;
    }
    copies[newest]++;
  }
}
