package dev.tidetable.internal.builtin;

import dev.tidetable.function.Result;
import dev.tidetable.internal.sort.StableOrder;
import dev.tidetable.table.BooleanColumn;
import dev.tidetable.table.Row;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells the rows that repeat an earlier one. What it remembers is immutable, so that a checkpoint
 * can share it: a few sorted runs, each several times as long as the next, as in an LSM tree.
 *
 * @param by the names of the cells that are compared, or none for the time and all columns
 * @param within the nanoseconds for which a row that was kept is remembered
 */
public record Repeats(List<String> by, long within) {
  /** The memory of a group that has had no row. */
  public static final State NONE = new State(Repeats.NEVER, null);

  private static final long NEVER = Long.MIN_VALUE;

  /** Greater, and a row is looked for in fewer runs, but copied in more merges. */
  private static final int GROWTH = 4;

  /**
   * What a group remembers.
   *
   * @param now the latest time of its rows
   * @param kept the rows that it has kept. Some may be too old to count
   */
  public record State(long now, @Nullable Runs kept) {}

  /** A run, and the longer ones from before it. */
  public record Runs(FingerprintRun run, @Nullable Runs older) {}

  /** The rows that are no repeats, and what is remembered after them. */
  public Result<State> remove(Window rows, State state) {
    long[] times = new long[rows.rowCount()];
    long now = state.now;
    // A row that is let in late counts from when it came.
    for (int row = 0; row < times.length; row++) {
      now = Math.max(now, rows.times().nanos(row));
      times[row] = now;
    }
    Fingerprints prints = new Fingerprints(rows, by);
    long[] seen = lastSeen(rows, prints, state);
    boolean[] kept = prints.blank.clone();
    long oldest = oldest(now);
    FingerprintRun.Builder added = new FingerprintRun.Builder(times.length);
    int previous = -1;
    for (int row : StableOrder.of(prints.high, prints.low)) {
      if (prints.blank[row]) {
        continue;
      }
      if (previous >= 0
          && prints.high[row] == prints.high[previous]
          && prints.low[row] == prints.low[previous]) {
        seen[row] = seen[previous];
      }
      if (seen[row] < oldest(times[row])) {
        kept[row] = true;
        seen[row] = times[row];
        if (times[row] >= oldest) {
          added.add(prints.high[row], prints.low[row], times[row]);
        }
      }
      previous = row;
    }
    noteBlanks(rows, prints);
    return Result.of(
        rows.where(BooleanColumn.of(kept)),
        new State(now, push(added.build(), since(oldest, state.kept), oldest)));
  }

  /** Whether a late row repeats one that is remembered, and is near enough to it in time. */
  public boolean knows(Row row, State state) {
    Timetable one = row.table().slice(row.index(), row.index() + 1);
    long time = one.times().nanos(0);
    long seen = lastSeen(one, new Fingerprints(one, by), state)[0];
    return seen >= oldest(Math.max(state.now, time)) && time >= oldest(seen);
  }

  /** For each row, when its like was last kept. */
  private long[] lastSeen(Timetable rows, Fingerprints prints, State state) {
    long[] seen = new long[rows.rowCount()];
    Arrays.fill(seen, NEVER);
    boolean byTime = by.isEmpty() || by.contains(Timetable.TIMESTAMP);
    for (Runs runs = state.kept; runs != null; runs = runs.older) {
      // If times are compared, a row that is later than all of a run is not in it.
      int count = seen.length;
      while (byTime && count > 0 && rows.times().nanos(count - 1) > runs.run.newest()) {
        count--;
      }
      runs.run.find(prints, count, seen);
    }
    return seen;
  }

  /** The time of the earliest row that still counts. It is after {@link #NEVER}. */
  private long oldest(long now) {
    return Math.max(now, NEVER + 1 + within) - within;
  }

  /** Without the runs in which every row is too old. */
  private static @Nullable Runs since(long oldest, @Nullable Runs runs) {
    return runs == null || runs.run.newest() < oldest
        ? null
        : new Runs(runs.run, since(oldest, runs.older));
  }

  private static @Nullable Runs push(FingerprintRun run, @Nullable Runs older, long oldest) {
    if (run.size() == 0) {
      return older;
    }
    return older != null && older.run.size() / GROWTH <= run.size()
        ? push(older.run.merge(run, oldest), older.older, oldest)
        : new Runs(run, older);
  }

  private void noteBlanks(Window rows, Fingerprints prints) {
    for (boolean blank : prints.blank) {
      if (blank) {
        rows.notice("rows with no " + String.join(" and no ", by) + " are all kept");
        return;
      }
    }
  }
}
