package dev.tidetable.internal.expression;

import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.Timetable;
import java.util.Map;
import java.util.function.IntPredicate;

/** A part of an expression. */
sealed interface Node permits Node.Literal, Node.Reference, Call {
  /** Where it stands in the text. */
  int position();

  /** What is known of its kind with no rows at hand. */
  Kind kind();

  /** The value for each row. One that is not {@code used} may be missing instead of an error. */
  Column evaluate(Scope scope, IntPredicate used);

  /** Whether it gives no double where literals are {@link Scope#exact}. */
  default boolean canBeExact(Scope scope) {
    return evaluate(scope.withNoRows(), row -> true).type() != ColumnType.DOUBLE;
  }

  /** Checks this part where {@code wanted} is needed, and notes the kind that each column needs. */
  default void check(Kind wanted, Map<String, Kind> columns) {
    if (wanted != Kind.ANY && kind() != Kind.ANY && kind() != wanted) {
      throw misfit(kind(), wanted);
    }
  }

  /**
   * The column as {@code wanted}. One in which every cell is missing fits any kind, and text may
   * spell numbers.
   */
  default Column fit(Column column, Kind wanted) {
    Kind own = Kind.of(column.type());
    if (own == wanted || wanted == Kind.ANY || (own == Kind.TEXT && wanted == Kind.NUMBER)) {
      return column;
    }
    if (!column.isAllMissing()) {
      throw misfit(own, wanted);
    }
    return column.as(wanted.blank);
  }

  default Mistake misfit(Kind own, Kind wanted) {
    return new Mistake(
        position(), "this gives " + own.words + ", but " + wanted.words + " is needed");
  }

  /** A value, held as a column of one cell. A fraction has a second form, as a decimal. */
  record Literal(int position, Column cell, Column exact) implements Node {
    Literal(int position, Column cell) {
      this(position, cell, cell);
    }

    @Override
    public Kind kind() {
      return Kind.of(cell.type());
    }

    @Override
    public Column evaluate(Scope scope, IntPredicate used) {
      return (scope.exact() ? exact : cell).take(new int[scope.table().rowCount()]);
    }

    @Override
    public boolean canBeExact(Scope scope) {
      return exact.type() != ColumnType.DOUBLE;
    }
  }

  /** A column by its name; or the rows' times; or pi, unless a column has that name. */
  record Reference(int position, String name) implements Node {
    private static final String PI = "pi";

    @Override
    public Kind kind() {
      return name.equals(Timetable.TIMESTAMP) ? Kind.TIME : Kind.ANY;
    }

    @Override
    public void check(Kind wanted, Map<String, Kind> columns) {
      Node.super.check(wanted, columns);
      if (kind() == Kind.ANY && !name.equals(PI)) {
        Kind earlier = columns.getOrDefault(name, Kind.ANY);
        if (earlier != Kind.ANY && wanted != Kind.ANY && earlier != wanted) {
          throw new Mistake(
              position, name + " cannot be both " + earlier.words + " and " + wanted.words);
        }
        columns.put(name, earlier == Kind.ANY ? wanted : earlier);
      }
    }

    @Override
    public Column evaluate(Scope scope, IntPredicate used) {
      Timetable table = scope.table();
      int place = table.schema().indexOf(name);
      if (place >= 0) {
        return table.column(place);
      }
      return switch (name) {
        case Timetable.TIMESTAMP -> table.times();
        case PI -> DoubleColumn.of(Math.PI).take(new int[table.rowCount()]);
        default ->
            throw new Mistake(position, Spelling.unknown("column", name, table.columnNames()));
      };
    }
  }
}
