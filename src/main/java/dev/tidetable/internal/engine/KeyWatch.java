package dev.tidetable.internal.engine;

import dev.tidetable.table.Column;
import dev.tidetable.table.Timetable;
import java.util.HashMap;
import java.util.Map;

/** Notices when rows that form one group have keys that keep recurring, as those of devices do. */
final class KeyWatch {
  static final String NOTICE =
      "the keys keep recurring, but all rows form one group, so rows of different keys are"
          + " combined; --group-by key keeps them apart";

  private static final int MOST_ROWS = 100_000;

  private final Map<Object, Boolean> recurs = new HashMap<>();
  private int rows;
  private int recurring;

  /** Whether enough rows have been seen to tell. */
  boolean isSettled() {
    return rows >= MOST_ROWS;
  }

  /** Takes the next rows, and says whether there are several keys, and most rows repeat one. */
  boolean seesRecurringKeys(Timetable table) {
    if (!table.schema().has(Timetable.KEY)) {
      rows += table.rowCount();
      return false;
    }
    Column keys = table.column(Timetable.KEY);
    for (int row = 0; row < keys.size() && !isSettled(); row++, rows++) {
      Object key = keys.get(row);
      if (key != null && Boolean.FALSE.equals(recurs.put(key, recurs.containsKey(key)))) {
        recurring++;
      }
    }
    return recurring > 1 && 2 * recurs.size() <= rows;
  }
}
