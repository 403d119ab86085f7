package dev.tidetable.internal.rows;

import dev.tidetable.internal.io.Background;
import dev.tidetable.internal.io.ScratchFile;
import dev.tidetable.table.TidetableException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The blocks that a sorter has put on disk, as runs that are each in order, and their merge. One
 * task at a time writes or reads them on another core. Once any of that has failed, every later
 * call fails too, since rows may be gone.
 */
final class DiskRuns implements AutoCloseable {
  /** Rows that can be put in order, a block at a time. */
  interface Blocks {
    void inOrder(Consumer<Batch> out);
  }

  private static final int BLOCKS_AHEAD = 3;

  private final SortedRun.Disk disk;
  private final boolean sorts;
  private final long blockWeight;
  private final Background<List<Batch>> work = Background.eager();
  private final ArrayDeque<Batch> merged = new ArrayDeque<>();
  private List<SortedRun> runs = new ArrayList<>();
  private long heaviestBlock = 1;
  private @Nullable RunMerger merger;
  private @Nullable Throwable failure;

  /** Unless it {@code sorts}, all blocks form one run, in the order in which they come. */
  DiskRuns(boolean sorts, long blockWeight, ScratchFile file) {
    this.sorts = sorts;
    this.blockWeight = blockWeight;
    this.disk = new SortedRun.Disk(file);
  }

  /** Adds rows that are in order, and whose {@link Batches#weight} is known. */
  void add(Batch rows, long weight) {
    afterWork(() -> write(rows, weight));
  }

  /** Sorts and adds rows while the caller goes on. A later call throws what that throws. */
  void addInBackground(Blocks rows) {
    afterWork(() ->
        work.add(() -> {
          rows.inOrder(block -> write(block, Batches.weight(block.rows())));
          return List.of();
        }));
  }

  /** Ends the adding. It joins runs until the blocks that a merge holds fit in {@code budget}. */
  void merge(long budget) {
    afterWork(() -> {
      int fanIn = (int) Math.max(2, budget / heaviestBlock);
      while (RunMerger.depth(runs) > fanIn) {
        List<SortedRun> fewer = new ArrayList<>();
        for (int from = 0; from < runs.size(); from += fanIn) {
          fewer.add(join(runs.subList(from, Math.min(runs.size(), from + fanIn))));
        }
        runs = fewer;
      }
      merger = new RunMerger(runs);
      readAhead();
    });
  }

  /** The next rows of the merge, or null after the last. */
  @Nullable Batch next() {
    if (merged.isEmpty()) {
      afterWork(() -> {
        if (merged.isEmpty()) {
          // The run's output can use the room on the disk.
          close();
        } else {
          readAhead();
        }
      });
    }
    return merged.poll();
  }

  @Override
  public void close() {
    work.close();
    merged.clear();
    merger = null;
    disk.close();
  }

  /** Waits for the task in the background, then takes a step, and keeps the failure of either. */
  private void afterWork(Runnable step) {
    if (failure != null) {
      throw new TidetableException(
          "the sort failed earlier, and rows were lost; read the input again. The cause was: "
              + failure.getMessage(),
          failure);
    }
    try {
      if (!work.isEmpty()) {
        merged.addAll(work.take());
      }
      step.run();
    } catch (RuntimeException | Error e) {
      failure = e;
      throw e;
    }
  }

  private void readAhead() {
    RunMerger source = Objects.requireNonNull(merger);
    work.add(() -> {
      List<Batch> batches = new ArrayList<>();
      for (long weight = 0; weight < BLOCKS_AHEAD * blockWeight || batches.isEmpty(); ) {
        Batch batch = source.next();
        if (batch == null) {
          break;
        }
        batches.add(batch);
        weight += Batches.weight(batch.rows());
      }
      return batches;
    });
  }

  private void write(Batch rows, long weight) {
    if (runs.isEmpty() || (sorts && !runs.get(runs.size() - 1).leadsTo(rows))) {
      runs.add(new SortedRun(disk));
    }
    append(runs.get(runs.size() - 1), rows, weight);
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
