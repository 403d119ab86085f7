package dev.tidetable.builtin;

import dev.tidetable.internal.builtin.Memo;
import dev.tidetable.internal.expression.Expression;
import dev.tidetable.table.BooleanColumn;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Timetable;
import java.time.ZoneId;
import java.util.Set;

/** The parameters that are expressions of true or false. Each is parsed once. */
final class Conditions {
  private static final Memo<String, Expression> PARSED = new Memo<>(Expression::condition);

  private Conditions() {}

  static void check(String condition) {
    PARSED.get(condition);
  }

  static BooleanColumn test(String condition, Timetable rows, ZoneId zone) {
    return (BooleanColumn) PARSED.get(condition).evaluate(rows, zone);
  }

  /** {@code read} with the columns that the condition names. */
  static Columns addColumns(String condition, Columns read) {
    return PARSED.get(condition).addColumnsTo(read, Set.of());
  }
}
