package dev.tidetable.internal.expression;

import dev.tidetable.internal.table.Kernels;
import dev.tidetable.internal.table.Operands;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.Column;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TidetableException;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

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
  public boolean canBeExact(Scope scope) {
    return operation.isExact()
        ? operands.stream().skip(operation.firstValue()).allMatch(one -> one.canBeExact(scope))
        : Node.super.canBeExact(scope);
  }

  @Override
  public Column evaluate(Scope scope, IntPredicate used) {
    int first = operation.firstValue();
    Column[] values = new Column[operands.size()];
    for (int i = 0; i < values.length; i++) {
      Scope own = scope.withExact(scope.exact() && operation.isExact() && i >= first);
      values[i] = operands.get(i).evaluate(own, counts(i, values[0], used));
    }
    Kind any = sharedKind(values, scope);
    boolean digits = false;
    for (int i = 0; i < values.length; i++) {
      values[i] = operands.get(i).fit(values[i], needed(i, any));
      digits |= needed(i, any) == Kind.NUMBER && Operands.hasDigits(values[i]);
    }
    for (int i = first; digits && operation.isExact() && i < values.length; i++) {
      if (values[i] instanceof DoubleColumn && operands.get(i).canBeExact(scope)) {
        values[i] = operands.get(i).evaluate(scope.withExact(true), counts(i, values[0], used));
      }
    }
    try {
      return compute(values, digits, scope, used);
    } catch (ArithmeticException e) {
      throw new Mistake(
          position,
          "the result does not fit in 64 bits; multiply by 1.0 first to compute in doubles",
          e);
    } catch (TidetableException e) {
      throw explained(e, values, digits);
    }
  }

  /** The rows in which an operand's value counts. */
  private IntPredicate counts(int operand, Column first, IntPredicate used) {
    return operand == 0 ? used : used.and(row -> operation.uses(operand, first.get(row)));
  }

  /** What ANY stands for. A column with no value has no say, since its type may be a guess. */
  private Kind sharedKind(Column[] values, Scope scope) {
    if (shared != Kind.ANY) {
      return shared;
    }
    Kind any = Kind.ANY;
    Kind ofBlank = Kind.ANY;
    for (int i = 0; i < values.length; i++) {
      if (operation.takes().get(i) != Kind.ANY) {
        continue;
      }
      boolean quoted =
          values[i] instanceof TextColumn
              && operands.get(i) instanceof Reference column
              && scope.numbers().contains(column.name());
      if (quoted) {
        return Kind.NUMBER;
      }
      ofBlank = Kind.of(values[i].type());
      if (!values[i].isAllMissing()) {
        any = any == Kind.ANY ? ofBlank : beside(any, ofBlank, i);
      }
    }
    return any == Kind.ANY ? ofBlank : any;
  }

  /** Text may be compared with a number. A choice between the two would have no one type. */
  private Kind beside(Kind earlier, Kind own, int operand) {
    boolean mixed =
        (earlier == Kind.TEXT && own == Kind.NUMBER)
            || (earlier == Kind.NUMBER && own == Kind.TEXT);
    if (mixed && operation.gives() == Kind.ANY) {
      throw operands.get(operand).misfit(own, earlier);
    }
    return mixed ? Kind.NUMBER : earlier;
  }

  private Column compute(Column[] values, boolean digits, Scope scope, IntPredicate used) {
    try {
      return apply(values, digits, scope);
    } catch (ArithmeticException | TidetableException overflow) {
      // It may be in a row that a condition guards, as in if(n < 1000, n * n, 0).
      values[0] = Kernels.onlyWhere(values[0], used);
      return apply(values, digits, scope);
    }
  }

  private Column apply(Column[] values, boolean digits, Scope scope) {
    return operation
        .kernel()
        .apply(
            digits
                ? Operands.prepare(operation.decimals(), values, operation.firstValue())
                : values,
            scope.zone());
  }

  private Mistake explained(TidetableException e, Column[] values, boolean digits) {
    if (e.getCause() instanceof ArithmeticException) {
      return new Mistake(position, e.getMessage() + "; divide by 1 first to compute in doubles", e);
    }
    for (int i = 0; digits && i < values.length; i++) {
      for (int row = 0; values[i] instanceof TextColumn texts && row < texts.size(); row++) {
        String text = texts.get(row);
        if (text != null && !text.isBlank() && texts.getNumber(row) == null) {
          return new Mistake(
              operands.get(i).position(),
              "this gives text, but a number is needed, and " + Grid.quoted(text) + " is none");
        }
      }
    }
    return new Mistake(position, String.valueOf(e.getMessage()), e);
  }

  private Kind needed(int operand, Kind any) {
    Kind taken = operation.takes().get(operand);
    return switch (taken) {
      case ANY -> any;
      case EACH -> Kind.ANY;
      default -> taken;
    };
  }
}
