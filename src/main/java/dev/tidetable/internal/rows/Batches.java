package dev.tidetable.internal.rows;

import dev.tidetable.internal.sort.StableOrder;
import dev.tidetable.table.Column;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.DoubleArrayColumn;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Joining, ordering and weighing batches. */
public final class Batches {
  private static final int STRING_BYTES = 48;
  private static final int ARRAY_BYTES = 16;
  private static final long DECIMAL_BYTES = 112;

  private Batches() {}

  /** About how much of the heap the rows take, if they share no text. */
  public static long weight(Timetable rows) {
    long bytes = (16 + 9L * rows.columnCount()) * rows.rowCount();
    for (int i = 0; i < rows.columnCount(); i++) {
      Column column = rows.column(i);
      bytes +=
          switch (column.type().kind()) {
            case LONG, DOUBLE, BOOLEAN, TIME -> 0;
            case TEXT -> weight((TextColumn) column);
            case DECIMAL ->
                ((DecimalColumn) column).unscaled() == null ? DECIMAL_BYTES * column.size() : 0;
            case DOUBLE_ARRAY -> weight((DoubleArrayColumn) column);
          };
    }
    return bytes;
  }

  private static long weight(TextColumn texts) {
    long bytes = 0;
    for (int row = 0; row < texts.size(); row++) {
      String text = texts.get(row);
      bytes += text == null ? 0 : STRING_BYTES + 2L * text.length();
    }
    return bytes;
  }

  private static long weight(DoubleArrayColumn arrays) {
    long bytes = 0;
    for (int row = 0; row < arrays.size(); row++) {
      bytes +=
          arrays.isMissing(row) ? 0 : ARRAY_BYTES + (long) Double.BYTES * arrays.view(row).limit();
    }
    return bytes;
  }

  public static Batch concat(List<Batch> batches) {
    if (batches.size() == 1) {
      return batches.get(0);
    }
    List<Timetable> tables = new ArrayList<>(batches.size());
    for (Batch batch : batches) {
      tables.add(batch.rows());
    }
    Timetable rows = Timetable.concat(tables);
    long[] places = new long[rows.rowCount()];
    int at = 0;
    for (Batch batch : batches) {
      System.arraycopy(batch.places(), 0, places, at, batch.size());
      at += batch.size();
    }
    return new Batch(rows, places);
  }

  /** The rows by time, then place, then position. */
  public static int[] order(Batch batch) {
    long[] times = new long[batch.size()];
    TimeColumn column = batch.rows().times();
    Arrays.setAll(times, column::bits);
    return StableOrder.of(times, batch.places());
  }

  /** Compares a row with a time and a place. */
  static int compare(Batch batch, int row, long time, long place) {
    long own = batch.rows().times().bits(row);
    return own != time ? Long.compare(own, time) : Long.compare(batch.places()[row], place);
  }
}
