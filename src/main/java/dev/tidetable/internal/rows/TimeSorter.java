package dev.tidetable.internal.rows;

import dev.tidetable.internal.io.ScratchFile;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.CommonSchema;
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
import java.util.function.Supplier;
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
  private final Supplier<ScratchFile> scratch;
  private final Map<String, Long> unfitForDoubles = new HashMap<>();
  private final CommonSchema columns = new CommonSchema();
  private long rowCount;

  // Batches are joined into blocks, and blocks are held until they are written as a run.
  private final List<Batch> pieces = new ArrayList<>();
  private long piecesWeight;
  private final ArrayDeque<Batch> held = new ArrayDeque<>();
  private long heldWeight;
  private boolean heldInOrder = true;
  private long heldEarliest = Long.MAX_VALUE;
  private long spillWeight;
  private long latestOfLastSpill = Long.MIN_VALUE;
  private long latestOfSpillBefore = Long.MIN_VALUE;
  private long lastTime = Long.MIN_VALUE;
  private long lastPlace = Long.MIN_VALUE;

  private @Nullable SorterShare share;
  private @Nullable DiskRuns runs;
  private boolean giving;

  public TimeSorter() {
    this(true, new SorterShare());
  }

  private TimeSorter(boolean sorts, SorterShare share) {
    this(sorts, share.bytes());
    this.share = share;
  }

  TimeSorter(boolean sorts, long budget) {
    this(sorts, budget, ScratchFile::new);
  }

  TimeSorter(boolean sorts, long budget, Supplier<ScratchFile> scratch) {
    this.scratch = scratch;
    this.sorts = sorts;
    this.budget = budget;
    this.spillWeight = budget;
    this.blockWeight = Math.min(budget / 32, 1 << 19);
  }

  /** One that only holds the rows, and gives them back in the order in which they were added. */
  public static TimeSorter keepingOrder() {
    return new TimeSorter(false, new SorterShare());
  }

  /** The columns of all the batches so far, as by {@link CommonSchema}. */
  public Schema schema() {
    return columns.schema();
  }

  public long rowCount() {
    return rowCount;
  }

  public void add(Batch batch) {
    if (giving) {
      throw new IllegalStateException("rows were added after the first was taken");
    }
    Timetable rows = batch.rows();
    columns.add(rows);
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
    Batch batch = runs == null ? held.poll() : runs.next();
    return batch == null ? null : new Batch(batch.rows().conform(schema()), batch.places());
  }

  @Override
  public void close() {
    pieces.clear();
    held.clear();
    if (share != null) {
      share.close();
    }
    if (runs != null) {
      runs.close();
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
      if (schema().type(unfit.getKey()) == ColumnType.DOUBLE) {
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
    if (sorts) {
      noteOrder(block);
    }
    held.add(block);
    heldWeight += piecesWeight;
    pieces.clear();
    piecesWeight = 0;
    // Rows that go on in order from those on disk gain nothing by waiting in the heap.
    if (heldInOrder && runs != null && held.size() == 1) {
      runs.add(held.remove(), heldWeight);
      heldWeight = 0;
    } else if (heldWeight > spillWeight) {
      chooseSpillWeight();
      spill();
    }
  }

  /** Keeps the greatest time and place so far, and whether every held row had the greatest. */
  private void noteOrder(Batch block) {
    TimeColumn times = block.rows().times();
    long[] places = block.places();
    for (int row = 0; row < places.length; row++) {
      long time = times.bits(row);
      if (time < lastTime || (time == lastTime && places[row] < lastPlace)) {
        heldInOrder = false;
        heldEarliest = Math.min(heldEarliest, time);
      } else {
        lastTime = time;
        lastPlace = places[row];
      }
    }
  }

  /**
   * Results are mostly near their place. Short runs of those overlap only their neighbours, are
   * sorted in the processor's cache, and are gone before the collector has to move them.
   */
  private void chooseSpillWeight() {
    if (runs == null) {
      spillWeight = budget / 8;
    } else if (heldEarliest < latestOfSpillBefore) {
      spillWeight = Math.min(budget, 2 * spillWeight);
    }
    latestOfSpillBefore = latestOfLastSpill;
    latestOfLastSpill = lastTime;
    heldEarliest = Long.MAX_VALUE;
  }

  private void spill() {
    if (runs == null) {
      runs = new DiskRuns(sorts, blockWeight, scratch.get());
    }
    runs.addInBackground(takeHeld()::inOrder);
  }

  private Unsorted takeHeld() {
    Unsorted rows =
        new Unsorted(new ArrayList<>(held), heldInOrder, (double) blockWeight / heldWeight);
    held.clear();
    heldWeight = 0;
    heldInOrder = true;
    return rows;
  }

  private void finish() {
    holdPieces();
    if (runs == null) {
      takeHeld().inOrder(held::add);
      return;
    }
    spill();
    runs.merge(budget);
  }

  /** Rows that were held, and the share of them that makes a block. */
  private record Unsorted(List<Batch> blocks, boolean sorted, double blockShare) {
    void inOrder(Consumer<Batch> out) {
      if (sorted) {
        blocks.forEach(out);
        return;
      }
      Batch all = Batches.concat(blocks);
      blocks.clear();
      int[] order = Batches.order(all);
      int step = (int) Math.max(1, order.length * Math.min(1, blockShare));
      for (int from = 0; from < order.length; from += step) {
        out.accept(all.take(Arrays.copyOfRange(order, from, Math.min(order.length, from + step))));
      }
    }
  }
}
