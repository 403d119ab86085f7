package dev.tidetable.internal.engine;

import dev.tidetable.internal.io.HeapShare;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.Batches;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * Joins the batches of a backlog until each group has several rows in them. Finding a group and its
 * waiting rows costs some ten cache misses, and with many groups one batch has a single row of
 * each.
 */
public final class Gatherer {
  private static final int ROWS_PER_GROUP = 12;
  private static final long MOST_WEIGHT = 48 << 20;

  private final List<String> groupBy;
  private final int lanes;
  private final ToIntFunction<String> laneOf;
  private final long mostWeight;
  private final List<Batch> held = new ArrayList<>();
  private final List<GroupedBatch> arranged = new ArrayList<>();
  private long heldRows;
  private long heldWeight;
  private long wantedRows;

  /** There is one gatherer for each of the {@code lanes}, and they may share a heap. */
  public Gatherer(List<String> groupBy, int lanes, ToIntFunction<String> laneOf) {
    this.groupBy = groupBy;
    this.lanes = lanes;
    this.laneOf = laneOf;
    this.mostWeight = Math.min(MOST_WEIGHT, HeapShare.GATHERING.bytes() / lanes);
  }

  public void add(Batch batch) {
    // Joining other columns could fail, and the engine deals with that row by row.
    if (!held.isEmpty() && !held.get(0).rows().schema().equals(batch.rows().schema())) {
      arrange();
    }
    held.add(batch);
    heldRows += batch.size();
    heldWeight += heldRows < wantedRows ? Batches.weight(batch.rows()) : 0;
  }

  /** Whether waiting for more rows would gain nothing, or take too much of the heap. */
  public boolean hasEnough() {
    return heldRows >= wantedRows || heldWeight >= mostWeight || !arranged.isEmpty();
  }

  /** Gives up all the rows, by group. */
  public List<GroupedBatch> take() {
    arrange();
    List<GroupedBatch> taken = List.copyOf(arranged);
    arranged.clear();
    return taken;
  }

  private void arrange() {
    if (heldRows > 0) {
      List<GroupedBatch> parts = GroupedBatch.split(Batches.concat(held), groupBy, lanes, laneOf);
      wantedRows = ROWS_PER_GROUP * parts.stream().mapToLong(part -> part.ids().length).sum();
      arranged.addAll(parts);
    }
    held.clear();
    heldRows = 0;
    heldWeight = 0;
  }
}
