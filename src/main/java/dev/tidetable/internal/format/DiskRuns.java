package dev.tidetable.internal.format;

import java.util.ArrayList;
import java.util.List;

/** The blocks that a sorter has put on disk, as runs that are each in order. */
final class DiskRuns implements AutoCloseable {
  private final SortedRun.Disk disk = new SortedRun.Disk();
  private final boolean sorts;
  private final long blockWeight;
  private List<SortedRun> runs = new ArrayList<>();
  private long heaviestBlock = 1;

  /** Unless it {@code sorts}, all blocks form one run, in the order in which they come. */
  DiskRuns(boolean sorts, long blockWeight) {
    this.sorts = sorts;
    this.blockWeight = blockWeight;
  }

  /** Adds rows that are in order, and whose {@link Batches#weight} is known. */
  void add(Batch rows, long weight) {
    if (runs.isEmpty() || (sorts && !runs.get(runs.size() - 1).leadsTo(rows))) {
      runs.add(new SortedRun(disk));
    }
    append(runs.get(runs.size() - 1), rows, weight);
  }

  /**
   * All the rows. It first joins runs until the blocks that a merge holds fit in {@code budget}.
   */
  RunMerger merged(long budget) {
    int fanIn = (int) Math.max(2, budget / heaviestBlock);
    while (RunMerger.depth(runs) > fanIn) {
      List<SortedRun> fewer = new ArrayList<>();
      for (int from = 0; from < runs.size(); from += fanIn) {
        fewer.add(join(runs.subList(from, Math.min(runs.size(), from + fanIn))));
      }
      runs = fewer;
    }
    return new RunMerger(runs);
  }

  @Override
  public void close() {
    disk.close();
  }

  private SortedRun join(List<SortedRun> some) {
    SortedRun joined = new SortedRun(disk);
    RunMerger source = new RunMerger(some);
    for (Batch rows = source.next(); rows != null; rows = source.next()) {
      append(joined, rows, Batches.weight(rows.rows()));
    }
    return joined;
  }

  /** Cuts rows into blocks so light that a merge can hold one from each of many runs. */
  private void append(SortedRun run, Batch rows, long weight) {
    if (weight <= 2 * blockWeight || rows.size() == 1) {
      heaviestBlock = Math.max(heaviestBlock, weight);
      run.append(rows);
    } else {
      int half = rows.size() / 2;
      for (Batch part : List.of(rows.slice(0, half), rows.slice(half, rows.size()))) {
        append(run, part, Batches.weight(part.rows()));
      }
    }
  }
}
