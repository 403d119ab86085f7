package dev.tidetable.builtin;

import dev.tidetable.builtin.Asof.State;
import dev.tidetable.builtin.AsofLayout.Part;
import dev.tidetable.function.Result;
import dev.tidetable.internal.builtin.Memo;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.CommonSchema;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs an {@link Asof} on windows of a merged table. */
final class AsofJoin {
  private record Shape(Schema merged, Schema claimed) {}

  private record Heading(List<String> names, List<ColumnType> types) {
    Schema schema() {
      Checks.distinct(names, "give the input another name, as --in NAME=STREAM");
      return Schema.of(names, types);
    }
  }

  private final Asof asof;
  private final AsofSides sides;
  private final long tolerance;
  private final Memo<Shape, AsofLayout> layouts;

  /** So that all groups' states share one. */
  private final Memo<Heading, Schema> schemas = new Memo<>(Heading::schema);

  AsofJoin(Asof asof, AsofSides sides) {
    this.asof = asof;
    this.sides = sides;
    tolerance =
        asof.tolerance() == null ? Long.MAX_VALUE : TimeUnit.NANOSECONDS.convert(asof.tolerance());
    layouts = new Memo<>(shape -> new AsofLayout(asof, sides, shape.merged(), shape.claimed()));
  }

  Result<State> apply(Timetable window, State state) {
    Timetable rows = withAbsent(window, state.latest());
    Timetable claimed = state.claimed() == null ? Timetable.empty() : state.claimed();
    AsofLayout layout = layouts.get(new Shape(rows.schema(), claimed.schema()));
    Matches matches = new Matches(rows, state.latest());
    int claim = matches.firstWithValue(layout.unclaimed());
    if (claim < 0) {
      return Result.of(
          join(layout, matches),
          matches.last < 0
              ? state
              : new State(remember(layout, rows, matches.last), state.claimed()));
    }
    // The layout changes at that very row, so that it does not matter where windows are cut.
    Result<State> before = apply(rows.slice(0, claim), state);
    for (int column : layout.unclaimed()) {
      claimed =
          rows.column(column).isMissing(claim)
              ? claimed
              : claimed.with(rows.schema().name(column), TextColumn.of());
    }
    Result<State> after =
        apply(rows.slice(claim, rows.rowCount()), new State(before.state().latest(), claimed));
    return before.table().isEmpty()
        ? after
        : Result.of(before.table().concat(after.table()), after.state());
  }

  /** A column that came late is not in every window. */
  private Timetable withAbsent(Timetable window, @Nullable Timetable latest) {
    Timetable rows = window;
    for (int i = 0; latest != null && i < latest.columnCount(); i++) {
      rows = withAbsent(rows, latest.schema().name(i), latest.schema().type(i));
    }
    for (String name : asof.names()) {
      rows = name.equals(Timetable.TIMESTAMP) ? rows : withAbsent(rows, name, ColumnType.TEXT);
    }
    return rows;
  }

  private static Timetable withAbsent(Timetable rows, String name, ColumnType type) {
    return rows.schema().has(name)
        ? rows
        : rows.with(name, Column.repeat(type, null, rows.rowCount()));
  }

  private Timetable join(AsofLayout layout, Matches matches) {
    List<String> names = new ArrayList<>(layout.parts().size());
    List<Column> columns = new ArrayList<>(layout.parts().size());
    for (Part part : layout.parts()) {
      if (part.always() || matches.hasValue(part)) {
        Column cells = matches.cells(part);
        names.add(part.name());
        columns.add(part.type() == null ? cells : part.type().apply(cells));
      }
    }
    return table(matches.rows.times().take(matches.kept), names, columns);
  }

  /**
   * A copy of the cells that a match can give, so that the state does not hold on to the window.
   */
  private Timetable remember(AsofLayout layout, Timetable rows, int row) {
    int[] only = {row};
    List<String> names = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (Part part : layout.parts()) {
      if (part.matched() && part.from() >= 0 && !rows.column(part.from()).isMissing(row)) {
        names.add(rows.schema().name(part.from()));
        columns.add(rows.column(part.from()).take(only));
      }
    }
    return table(rows.times().take(only), names, columns);
  }

  private Timetable table(TimeColumn times, List<String> names, List<Column> columns) {
    List<ColumnType> types = new ArrayList<>(columns.size());
    columns.forEach(column -> types.add(column.type()));
    return Timetable.of(times, schemas.get(new Heading(names, types)), columns);
  }

  /** The rows of a window that are kept, each with its match. */
  private final class Matches {
    private final Timetable rows;
    private final @Nullable Timetable latest;
    private final int[] kept;

    /** A row of the window; its row count for {@link #latest}, and one more for none. */
    private final int[] matched;

    /** The last row of the joined input, or -1. */
    private int last = -1;

    Matches(Timetable rows, @Nullable Timetable latest) {
      this.rows = rows;
      this.latest = latest;
      TextColumn sources = rows.text(Timetable.SOURCE);
      TimeColumn times = rows.times();
      int size = rows.rowCount();
      int none = size + 1;
      int[] own = new int[size];
      int[] other = new int[size];
      int count = 0;
      int match = latest == null ? none : size;
      long matchTime = latest == null ? 0 : latest.times().bits(0);
      for (int row = 0; row < size; row++) {
        String source = sources.get(row);
        if (asof.with().equals(source)) {
          match = row;
          matchTime = times.bits(row);
          last = row;
        } else {
          boolean fits =
              asof.tolerance() == null
                  || Long.compareUnsigned(times.bits(row) - matchTime, tolerance) <= 0;
          own[count] = row;
          other[count++] =
              fits && (source == null || !sides.passing().contains(source)) ? match : none;
        }
      }
      kept = Arrays.copyOf(own, count);
      matched = Arrays.copyOf(other, count);
    }

    /** The first kept row with a value in one of these columns, or -1. */
    int firstWithValue(List<Integer> columns) {
      for (int i = 0; i < kept.length && !columns.isEmpty(); i++) {
        for (int column : columns) {
          if (!rows.column(column).isMissing(kept[i])) {
            return kept[i];
          }
        }
      }
      return -1;
    }

    boolean hasValue(Part part) {
      Column column = rows.column(part.from());
      boolean isRemembered = part.matched() && remembered(part) != null;
      for (int row : part.matched() ? matched : kept) {
        if (row < column.size() ? !column.isMissing(row) : row == column.size() && isRemembered) {
          return true;
        }
      }
      return false;
    }

    Column cells(Part part) {
      if (part.from() == AsofLayout.NOWHERE) {
        return Column.repeat(ColumnType.TEXT, null, kept.length);
      }
      Column column = part.from() == AsofLayout.TIME ? rows.times() : rows.column(part.from());
      if (!part.matched() || kept.length == 0) {
        return column.take(kept);
      }
      Column old = remembered(part);
      ColumnBuilder pool =
          new ColumnBuilder(typeOfBoth(part, column, old), column.size() + 2).addAll(column);
      return (old == null ? pool.addMissing() : pool.addAll(old))
          .addMissing()
          .build()
          .take(matched);
    }

    private @Nullable Column remembered(Part part) {
      if (latest == null || part.from() == AsofLayout.TIME) {
        return latest == null ? null : latest.times();
      }
      int position = latest.schema().indexOf(rows.schema().name(part.from()));
      return position < 0 ? null : latest.column(position);
    }

    private ColumnType typeOfBoth(Part part, Column column, @Nullable Column old) {
      if (old == null || old.type() == column.type()) {
        return column.type();
      }
      return new CommonSchema(Schema.EMPTY.with(part.name(), old.type()))
          .add(rows.withOnly(part.name(), column))
          .schema()
          .type(part.name());
    }
  }
}
