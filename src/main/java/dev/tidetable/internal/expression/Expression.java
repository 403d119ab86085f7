package dev.tidetable.internal.expression;

import dev.tidetable.table.Column;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A parsed and checked expression. It is immutable. */
public final class Expression {
  private final String text;
  private final Kind wanted;
  private final Node root;
  private final Map<String, Kind> columns = new LinkedHashMap<>();
  private final Set<String> numbers = new HashSet<>();

  private Expression(String text, Kind wanted) {
    this.text = text;
    this.wanted = wanted;
    try {
      root = Nodes.of(Syntax.parse(text), 0);
      root.check(wanted, columns);
      columns.keySet().stream()
          .filter(name -> columns.get(name) == Kind.NUMBER)
          .forEach(numbers::add);
    } catch (Mistake mistake) {
      throw new UsageException(mistake.shownIn(text));
    }
  }

  /** An expression of any type. A mistake is a UsageException that shows its position. */
  public static Expression of(String text) {
    return new Expression(text, Kind.ANY);
  }

  /** An expression that gives a boolean column. */
  public static Expression condition(String text) {
    return new Expression(text, Kind.BOOLEAN);
  }

  /** The functions that an expression can call. */
  public static List<String> functionNames() {
    return Nodes.functionNames();
  }

  /** {@code read} with the columns that this expression names, but for those in {@code except}. */
  public Columns addColumnsTo(Columns read, Set<String> except) {
    Columns all = read;
    for (Map.Entry<String, Kind> column : columns.entrySet()) {
      String name = column.getKey();
      if (!except.contains(name)) {
        all = column.getValue() == Kind.NUMBER ? all.number(name) : all.any(name);
      }
    }
    return all;
  }

  /** Whether it can be true for a row with these cells, whatever its other columns hold. */
  public boolean canBeTrue(Timetable row) {
    return outcomes(row).contains(Outlook.Outcome.TRUE);
  }

  /** Likewise, whether it can be other than missing. */
  public boolean canHaveValue(Timetable row) {
    return !outcomes(row).equals(Set.of(Outlook.Outcome.MISSING));
  }

  private Set<Outlook.Outcome> outcomes(Timetable row) {
    return new Outlook(new Scope(row, numbers, ZoneOffset.UTC, false)).of(root);
  }

  /** The value for each row, in a run with this zone. */
  public Column evaluate(Timetable table, ZoneId zone) {
    try {
      return root.fit(root.evaluate(new Scope(table, numbers, zone, false), row -> true), wanted);
    } catch (Mistake mistake) {
      throw new TidetableException(mistake.shownIn(text), mistake);
    }
  }
}
