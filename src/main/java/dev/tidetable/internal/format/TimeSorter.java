package dev.tidetable.internal.format;

import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes any number of rows, then gives them back by time, then place, then the order in which they
 * were added. What does not fit its share of the heap goes to a temporary file.
 */
public final class TimeSorter implements AutoCloseable {
  private static final int MOST_PIECES = 1024;

  private final boolean sorts;
  private final long budget;
  private final long blockWeight;
  private final Map<String, Long> unfitForDoubles = new HashMap<>();
  private Schema schema = Schema.EMPTY;
  private long rowCount;

  // Batches are joined into blocks, and blocks are held until they are written as a run.
  private final List<Batch> pieces = new ArrayList<>();
  private long piecesWeight;
  private final ArrayDeque<Batch> held = new ArrayDeque<>();
  private long heldWeight;
  private boolean heldInOrder = true;
  private long lastTime = Long.MIN_VALUE;
  private long lastPlace = Long.MIN_VALUE;

  private List<SortedRun> runs = new ArrayList<>();
  private long heaviestBlock = 1;
  private SortedRun.@Nullable Disk disk;
  private @Nullable RunMerger merger;
  private boolean giving;

  public TimeSorter() {
    this(true, heapShare());
  }

  TimeSorter(boolean sorts, long budget) {
    this.sorts = sorts;
    this.budget = budget;
    this.blockWeight = Math.min(budget / 32, 1 << 19);
  }

  /** One that only holds the rows, and gives them back in the order in which they were added. */
  public static TimeSorter keepingOrder() {
    return new TimeSorter(false, heapShare());
  }

  /** Sorting takes up to three times this, and a run may sort both its input and its results. */
  private static long heapShare() {
    return Math.min(Runtime.getRuntime().maxMemory() / 10, 256 << 20);
  }

  /** The columns of all the batches so far, as by {@link Schema#merge}. */
  public Schema schema() {
    return schema;
  }

  public long rowCount() {
    return rowCount;
  }

  public void add(Batch batch) {
    if (giving) {
      throw new IllegalStateException("rows were added after the first was taken");
    }
    Timetable rows = batch.rows();
    schema = schema.size() == 0 ? rows.schema() : schema.merge(rows.schema());
    if (batch.size() == 0) {
      return;
    }
    rowCount += batch.size();
    noteUnfitForDoubles(rows);
    pieces.add(batch);
    piecesWeight += Batches.weight(rows);
    if (piecesWeight >= blockWeight / 4 || pieces.size() == MOST_PIECES) {
      holdPieces();
    }
  }

  /** The next rows, with the columns of {@link #schema}, or null after the last. */
  public @Nullable Batch next() {
    if (!giving) {
      finish();
      giving = true;
    }
    Batch batch = merger == null ? held.poll() : merger.next();
    return batch == null ? null : new Batch(batch.rows().conform(schema), batch.places());
  }

  @Override
  public void close() {
    pieces.clear();
    held.clear();
    merger = null;
    if (disk != null) {
      disk.close();
    }
  }

  private void noteUnfitForDoubles(Timetable rows) {
    for (int i = 0; i < rows.columnCount(); i++) {
      if (rows.column(i) instanceof LongColumn longs) {
        for (int row = 0; row < longs.size(); row++) {
          long value = longs.bits(row);
          boolean large = value > 1L << 53 || value < -(1L << 53);
          if (large && !ColumnBuilder.fitsDouble(value) && !longs.isMissing(row)) {
            unfitForDoubles.putIfAbsent(rows.schema().name(i), value);
            break;
          }
        }
      }
    }
  }

  private void checkWidening() {
    for (Map.Entry<String, Long> unfit : unfitForDoubles.entrySet()) {
      if (schema.type(unfit.getKey()) == ColumnType.DOUBLE) {
        throw new TidetableException(
            "column \""
                + unfit.getKey()
                + "\" has fractions, and the whole number "
                + unfit.getValue()
                + " would change in a column of doubles; read it as text with --schema");
      }
    }
  }

  private void holdPieces() {
    checkWidening();
    if (pieces.isEmpty()) {
      return;
    }
    Batch block = Batches.concat(pieces);
    heldInOrder = heldInOrder && (!sorts || followsOn(block));
    held.add(block);
    heldWeight += piecesWeight;
    long weight = piecesWeight;
    pieces.clear();
    piecesWeight = 0;
    // Rows that go on in order from those on disk gain nothing by waiting in the heap.
    if (heldInOrder && disk != null && held.size() == 1 && weight <= 2 * blockWeight) {
      heaviestBlock = Math.max(heaviestBlock, weight);
      write(held.remove());
      heldWeight = 0;
    } else if (heldWeight > budget || (heldInOrder && disk != null)) {
      spill();
    }
  }

  private boolean followsOn(Batch block) {
    TimeColumn times = block.rows().times();
    long[] places = block.places();
    for (int row = 0; row < places.length; row++) {
      long time = times.bits(row);
      if (time < lastTime || (time == lastTime && places[row] < lastPlace)) {
        return false;
      }
      lastTime = time;
      lastPlace = places[row];
    }
    return true;
  }

  private void spill() {
    sortHeld(block -> inBlocks(block, this::write));
    heldWeight = 0;
    heldInOrder = true;
  }

  /** Empties {@code held}, in order. */
  private void sortHeld(Consumer<Batch> out) {
    List<Batch> blocks = new ArrayList<>(held);
    held.clear();
    if (heldInOrder) {
      blocks.forEach(out);
      return;
    }
    Batch all = Batches.concat(blocks);
    blocks.clear();
    int[] order = Batches.order(all);
    int step = (int) Math.max(1, order.length * blockWeight / heldWeight);
    for (int from = 0; from < order.length; from += step) {
      out.accept(all.take(Arrays.copyOfRange(order, from, Math.min(order.length, from + step))));
    }
    lastTime = all.rows().times().bits(order[order.length - 1]);
    lastPlace = all.places()[order[order.length - 1]];
  }

  /** Cuts rows into blocks so light that a merge can hold one from each of many runs. */
  private void inBlocks(Batch rows, Consumer<Batch> out) {
    long weight = Batches.weight(rows.rows());
    if (weight <= 2 * blockWeight || rows.size() == 1) {
      heaviestBlock = Math.max(heaviestBlock, weight);
      out.accept(rows);
    } else {
      inBlocks(rows.slice(0, rows.size() / 2), out);
      inBlocks(rows.slice(rows.size() / 2, rows.size()), out);
    }
  }

  private void write(Batch block) {
    if (runs.isEmpty() || (sorts && !runs.get(runs.size() - 1).leadsTo(block))) {
      runs.add(newRun());
    }
    runs.get(runs.size() - 1).append(block);
  }

  private SortedRun newRun() {
    if (disk == null) {
      disk = new SortedRun.Disk();
    }
    return new SortedRun(disk);
  }

  private void finish() {
    holdPieces();
    if (disk == null) {
      sortHeld(held::add);
      return;
    }
    spill();
    int fanIn = (int) Math.max(2, budget / heaviestBlock);
    while (runs.size() > fanIn) {
      List<SortedRun> fewer = new ArrayList<>();
      for (int from = 0; from < runs.size(); from += fanIn) {
        fewer.add(merge(runs.subList(from, Math.min(runs.size(), from + fanIn))));
      }
      runs = fewer;
    }
    merger = new RunMerger(runs);
  }

  private SortedRun merge(List<SortedRun> some) {
    SortedRun merged = newRun();
    RunMerger source = new RunMerger(some);
    for (Batch rows = source.next(); rows != null; rows = source.next()) {
      inBlocks(rows, merged::append);
    }
    return merged;
  }
}
