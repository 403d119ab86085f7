package dev.tidetable.builtin;

import dev.tidetable.internal.builtin.Memo;
import dev.tidetable.internal.format.cells.NameMatch;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Lookup} on windows. */
final class LookupJoin {
  /** The results' columns, each with its position among the window's and then the table's. */
  private record Layout(Schema schema, List<Integer> from) {}

  private final LookupFile file;
  private final List<String> on;
  private final @Nullable Schema atStart;

  /** The table without its keys, and with a last row of missing cells. */
  private final Timetable added;

  private final Memo<List<ColumnType>, LookupKeys> indexes;
  private final Memo<Schema, Layout> layouts = new Memo<>(this::layout);

  /** {@code atStart} has the input's columns, if they were known before the first row. */
  LookupJoin(LookupFile file, List<String> on, @Nullable Schema atStart) {
    this.file = file;
    this.on = on;
    this.atStart = atStart;
    Timetable table = file.rows();
    Timetable others =
        table.select(
            table.columnNames().stream().filter(name -> !file.keys().contains(name)).toList());
    added =
        others.concat(Timetable.builder().times(Instant.EPOCH).build().conform(others.schema()));
    indexes = new Memo<>(types -> new LookupKeys(file, table, types));
  }

  /** Refuses now what the first row would. Text matches the most, so it stands for the unknown. */
  void requireMatchable() {
    indexes.get(
        on.stream().map(name -> atStart == null ? ColumnType.TEXT : atStart.type(name)).toList());
  }

  Timetable apply(Timetable window) {
    int[] rows = find(window);
    Layout layout = layouts.get(window.schema());
    List<Column> columns = new ArrayList<>(layout.from().size());
    for (int from : layout.from()) {
      columns.add(
          from < window.columnCount()
              ? window.column(from)
              : added.column(from - window.columnCount()).take(rows));
    }
    return Timetable.of(window.times(), layout.schema(), columns);
  }

  private int[] find(Timetable window) {
    List<Column> keys = new ArrayList<>(on.size());
    List<ColumnType> types = new ArrayList<>(on.size());
    for (String name : on) {
      Column key = window.column(name);
      if (key.isAllMissing()) { // Its type may be a guess.
        int[] none = new int[window.rowCount()];
        Arrays.fill(none, added.rowCount() - 1);
        return none;
      }
      keys.add(key);
      types.add(key.type());
    }
    return indexes.get(types).find(keys);
  }

  private Layout layout(Schema input) {
    Schema known = atStart == null ? input : atStart;
    List<String> theirs = added.columnNames().stream().map(name -> nameOf(name, known)).toList();
    // A name that was the table's at the start stays so, if the input gains it later.
    List<String> names = new ArrayList<>(input.names());
    names.replaceAll(name -> theirs.contains(name) && !known.has(name) ? "body." + name : name);
    names.addAll(theirs);
    Checks.distinct(names, "rename it in " + file.name());
    List<Integer> from =
        IntStream.range(0, names.size())
            .boxed()
            .sorted(Comparator.comparing(i -> names.get(i).equals(Timetable.KEY)))
            .toList();
    return new Layout(
        Schema.of(
            from.stream().map(names::get).toList(),
            from.stream()
                .map(i -> i < input.size() ? input.type(i) : added.schema().type(i - input.size()))
                .toList()),
        from);
  }

  private String nameOf(String column, Schema input) {
    if (column.equals(NameMatch.OTHER_TIMESTAMP)) {
      return file.prefix() + Timetable.TIMESTAMP;
    }
    // As key, it would decide the results' partitions.
    return input.has(column) || column.equals(Timetable.KEY) ? file.prefix() + column : column;
  }
}
