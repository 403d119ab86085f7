package dev.tidetable.internal.rows;

import dev.tidetable.table.Timetable;
import java.util.Arrays;

/**
 * Rows on their way through the engine.
 *
 * @param places where each row came from, which orders rows of the same time: its line in a file,
 *     or its partition and offset. Rows of one event share a place and keep their order.
 */
public record Batch(Timetable rows, long[] places) {
  public static final Batch EMPTY = new Batch(Timetable.empty(), new long[0]);

  /** Rows whose places count up from {@code firstPlace}. */
  public static Batch numbered(Timetable rows, long firstPlace) {
    long[] places = new long[rows.rowCount()];
    Arrays.setAll(places, row -> firstPlace + row);
    return new Batch(rows, places);
  }

  public int size() {
    return places.length;
  }

  public Batch slice(int from, int to) {
    return new Batch(rows.slice(from, to), Arrays.copyOfRange(places, from, to));
  }

  public Batch take(int[] picked) {
    long[] taken = new long[picked.length];
    for (int i = 0; i < picked.length; i++) {
      taken[i] = places[picked[i]];
    }
    return new Batch(rows.take(picked), taken);
  }
}
