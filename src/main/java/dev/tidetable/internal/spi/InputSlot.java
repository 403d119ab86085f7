package dev.tidetable.internal.spi;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.Place;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * An input's part in its run's merge.
 *
 * @param rank among rows of one time, those of a lower rank come first
 * @param inputs how many the run has
 */
public record InputSlot(String name, int rank, int inputs) implements Serializable {
  /** Of a stream that is merged with no other. */
  public static final InputSlot ALONE = new InputSlot("", 0, 1);

  private static final String BODY = "body.";

  public boolean isMerged() {
    return inputs > 1;
  }

  /** Whether some input's rows come after this one's where times are equal. */
  public boolean leadsTies() {
    return rank < inputs - 1;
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
    if (rows.columnNames().stream().anyMatch(InputSlot::givesWay)) {
      rows =
          Timetable.of(
              rows.times(),
              rename(rows.schema()),
              IntStream.range(0, rows.columnCount()).mapToObj(rows::column).toList());
    }
    return new Batch(
        rows.with(Timetable.SOURCE, Column.repeat(ColumnType.TEXT, name, batch.size())), places);
  }

  /** The input's own columns, under the names that they have in the merge. */
  public Schema rename(Schema own) {
    return !isMerged()
        ? own
        : Schema.of(
            own.names().stream().map(column -> givesWay(column) ? BODY + column : column).toList(),
            own.names().stream().map(own::type).toList());
  }

  /** What to ask of this input's reader for these columns of the run. */
  public Columns toRead(Columns ofRun) {
    if (!isMerged()) {
      return ofRun;
    }
    Columns own = ofRun.readsOthers() ? Columns.all() : Columns.only();
    for (String merged : ofRun.declared()) {
      // That one is the merge's, and no reader's.
      if (!merged.equals(Timetable.SOURCE)) {
        own =
            like(
                own,
                givesWay(merged) ? merged.substring(BODY.length()) : merged,
                ofRun.types(merged));
      }
    }
    return own.whereFound();
  }

  private static Columns like(Columns columns, String name, Set<ColumnType> types) {
    if (types.size() == 1) {
      return columns.typed(name, types.iterator().next());
    }
    return types.contains(ColumnType.TEXT) ? columns.any(name) : columns.number(name);
  }

  /** Whether it is source, or a name that this has got in an earlier merge. */
  private static boolean givesWay(String column) {
    int start = 0;
    while (column.startsWith(BODY, start)) {
      start += BODY.length();
    }
    return column.substring(start).equals(Timetable.SOURCE);
  }
}
