package dev.tidetable.internal.spi;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.Place;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.io.Serializable;
import java.util.Arrays;

/**
 * An input's part in its run's merge.
 *
 * @param rank among rows of one time, those of a lower rank come first
 * @param inputs how many the run has
 */
public record InputSlot(String name, int rank, int inputs) implements Serializable {
  /** Of a stream that is merged with no other. */
  public static final InputSlot ALONE = new InputSlot("", 0, 1);

  private static final String OWN_SOURCE = "body." + Timetable.SOURCE;

  public boolean isMerged() {
    return inputs > 1;
  }

  /** A place of this input as one of the run's. */
  public long place(long own) {
    return Place.inInput(rank, own);
  }

  /** The rows with their input's name and places. A column of their own is never replaced. */
  Batch mark(Batch batch) {
    if (!isMerged()) {
      return batch;
    }
    long[] places = new long[batch.size()];
    Arrays.setAll(places, row -> place(batch.places()[row]));
    Timetable rows = batch.rows();
    if (rows.schema().has(Timetable.SOURCE)) {
      rows = rows.with(OWN_SOURCE, rows.column(Timetable.SOURCE));
    }
    return new Batch(
        rows.with(Timetable.SOURCE, Column.repeat(ColumnType.TEXT, name, batch.size())), places);
  }

  /** The input's own columns, under the names that they have in the merge. */
  public Schema rename(Schema own) {
    return !isMerged()
        ? own
        : Schema.of(
            own.names().stream()
                .map(column -> column.equals(Timetable.SOURCE) ? OWN_SOURCE : column)
                .toList(),
            own.names().stream().map(own::type).toList());
  }
}
