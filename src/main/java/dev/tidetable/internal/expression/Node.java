package dev.tidetable.internal.expression;

import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.Column;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.Timetable;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/** A part of an expression. */
sealed interface Node {
  /** Where it stands in the text. */
  int position();

  /** What is known of its kind with no rows at hand. */
  Kind kind();

  /** The value for each row. One that is not {@code used} may be missing instead of an error. */
  Column evaluate(Timetable table, IntPredicate used);

  /** Checks this part where {@code wanted} is needed, and notes the kind that each column needs. */
  default void check(Kind wanted, Map<String, Kind> columns) {
    if (wanted != Kind.ANY && kind() != Kind.ANY && kind() != wanted) {
      throw misfit(kind(), wanted);
    }
  }

  /** The column as {@code wanted}. One in which every cell is missing fits any kind. */
  default Column fit(Column column, Kind wanted) {
    Kind own = Kind.of(column.type());
    if (own == wanted || wanted == Kind.ANY) {
      return column;
    }
    if (!column.isAllMissing()) {
      throw misfit(own, wanted);
    }
    return column.as(wanted.blank);
  }

  private Mistake misfit(Kind own, Kind wanted) {
    return new Mistake(
        position(), "this gives " + own.words + ", but " + wanted.words + " is needed");
  }

  /** A value, held as a column of one cell. */
  record Literal(int position, Column cell) implements Node {
    @Override
    public Kind kind() {
      return Kind.of(cell.type());
    }

    @Override
    public Column evaluate(Timetable table, IntPredicate used) {
      return cell.take(new int[table.rowCount()]);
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
    public Column evaluate(Timetable table, IntPredicate used) {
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

  /** An operator or a function, and what it is given. {@code shared} stands for its ANY. */
  record Call(int position, Operation operation, List<Node> operands, Kind shared) implements Node {
    static Call of(int position, Operation operation, List<Node> operands) {
      Kind shared = Kind.ANY;
      for (int i = 0; i < operands.size() && shared == Kind.ANY; i++) {
        if (operation.takes().get(i) == Kind.ANY) {
          shared = operands.get(i).kind();
        }
      }
      return new Call(position, operation, operands, shared);
    }

    @Override
    public Kind kind() {
      return operation.gives() == Kind.ANY ? shared : operation.gives();
    }

    @Override
    public void check(Kind wanted, Map<String, Kind> columns) {
      Node.super.check(wanted, columns);
      Kind any = kind() == Kind.ANY ? wanted : shared;
      for (int i = 0; i < operands.size(); i++) {
        operands.get(i).check(needed(i, any), columns);
      }
    }

    @Override
    public Column evaluate(Timetable table, IntPredicate used) {
      Column[] values = new Column[operands.size()];
      Kind any = shared;
      Kind ofBlank = Kind.ANY;
      for (int i = 0; i < values.length; i++) {
        int operand = i;
        Column first = values[0];
        IntPredicate counts =
            i == 0 ? used : used.and(row -> operation.uses(operand, first.get(row)));
        values[i] = operands.get(i).evaluate(table, counts);
        if (any == Kind.ANY && operation.takes().get(i) == Kind.ANY) {
          ofBlank = Kind.of(values[i].type());
          any = values[i].isAllMissing() ? Kind.ANY : ofBlank;
        }
      }
      for (int i = 0; i < values.length; i++) {
        values[i] = operands.get(i).fit(values[i], needed(i, any == Kind.ANY ? ofBlank : any));
      }
      try {
        return compute(values, used);
      } catch (ArithmeticException e) {
        throw new Mistake(
            position,
            "the result does not fit in 64 bits; multiply by 1.0 first to compute in doubles",
            e);
      }
    }

    private Column compute(Column[] values, IntPredicate used) {
      try {
        return operation.kernel().apply(values);
      } catch (ArithmeticException overflow) {
        // It may be in a row that a condition guards, as in if(n < 1000, n * n, 0).
        values[0] = Kernels.onlyWhere(values[0], used);
        return operation.kernel().apply(values);
      }
    }

    private Kind needed(int operand, Kind any) {
      Kind taken = operation.takes().get(operand);
      return taken == Kind.ANY ? any : taken;
    }
  }
}
