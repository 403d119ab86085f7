package dev.tidetable.internal.rows;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted runs, holding one block of each that it has reached. Of equal rows, the earlier
 * run's come first.
 */
final class RunMerger {
  private final List<Cursor> cursors = new ArrayList<>();

  private final Queue<Cursor> unreached =
      new PriorityQueue<>(Comparator.comparingLong(cursor -> cursor.run.firstTime()));

  RunMerger(List<SortedRun> runs) {
    for (SortedRun run : runs) {
      unreached.add(new Cursor(run, unreached.size()));
    }
  }

  /** The most runs that a merge of these would hold a block of at once. */
  static int depth(List<SortedRun> runs) {
    long[] firsts = runs.stream().mapToLong(SortedRun::firstTime).sorted().toArray();
    long[] lasts = runs.stream().mapToLong(SortedRun::lastTime).sorted().toArray();
    int depth = 0;
    for (int begun = 0, ended = 0; begun < firsts.length; begun++) {
      while (ended < begun && lasts[ended] < firsts[begun]) {
        ended++;
      }
      depth = Math.max(depth, begun + 1 - ended);
    }
    return depth;
  }

  /** The rows up to the end of the block that ends first: no unread row can come before those. */
  @Nullable Batch next() {
    cursors.removeIf(cursor -> !cursor.hasRows());
    reachMore();
    if (cursors.isEmpty()) {
      return null;
    }
    if (cursors.size() == 1) {
      // This also serves a lone run that is in the order of arrival.
      return cursors.get(0).takeRest();
    }
    int first = 0;
    long time = Long.MAX_VALUE;
    long place = Long.MAX_VALUE;
    for (int i = 0; i < cursors.size(); i++) {
      Batch block = cursors.get(i).block;
      int last = block.size() - 1;
      if (Batches.compare(block, last, time, place) < 0) {
        first = i;
        time = block.rows().times().bits(last);
        place = block.places()[last];
      }
    }
    List<Batch> parts = new ArrayList<>();
    for (int i = 0; i < cursors.size(); i++) {
      cursors.get(i).takeUpTo(time, place, i <= first, parts);
    }
    Batch rows = Batches.concat(parts);
    return parts.size() == 1 ? rows : rows.take(Batches.order(rows));
  }

  /** Takes up every run that starts before one of the blocks in hand ends. */
  private void reachMore() {
    long until = cursors.stream().mapToLong(Cursor::blockEnd).min().orElse(Long.MAX_VALUE);
    while (!unreached.isEmpty() && unreached.element().run.firstTime() <= until) {
      Cursor cursor = unreached.remove();
      if (cursor.hasRows()) {
        cursors.add(cursor);
        until = Math.min(until, cursor.blockEnd());
      }
    }
    cursors.sort(Comparator.comparingInt(cursor -> cursor.number));
  }

  private static final class Cursor {
    private final SortedRun run;
    private final int number;
    private Batch block = Batch.EMPTY;
    private int from;

    Cursor(SortedRun run, int number) {
      this.run = run;
      this.number = number;
    }

    long blockEnd() {
      return block.rows().times().bits(block.size() - 1);
    }

    boolean hasRows() {
      if (from == block.size()) {
        Batch next = run.next();
        block = next == null ? Batch.EMPTY : next;
        from = 0;
      }
      return from < block.size();
    }

    Batch takeRest() {
      Batch rest = from == 0 ? block : block.slice(from, block.size());
      from = block.size();
      return rest;
    }

    void takeUpTo(long time, long place, boolean inclusive, List<Batch> parts) {
      int low = from;
      int high = block.size();
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (Batches.compare(block, middle, time, place) < (inclusive ? 1 : 0)) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      if (low > from) {
        parts.add(low - from == block.size() ? block : block.slice(from, low));
        from = low;
      }
    }
  }
}
