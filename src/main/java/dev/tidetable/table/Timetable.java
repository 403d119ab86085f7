package dev.tidetable.table;

import dev.tidetable.internal.sort.StableOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable table in which every row has a time. Each operation gives a new table and shares the
 * columns that it can.
 */
public sealed class Timetable implements Iterable<Row> permits Window {
  /** The name under which the rows' times are printed. No column can have it. */
  public static final String TIMESTAMP = "timestamp";

  /** The column that is a Kafka record's key. */
  public static final String KEY = "key";

  /** The column that names each row's input, in a run that has several. */
  public static final String SOURCE = "source";

  private static final Timetable EMPTY =
      new Timetable(TimeColumn.ofNanos(), Schema.EMPTY, new Column[0]);

  private final TimeColumn times;
  private final Schema schema;
  private final Column[] columns;

  private Timetable(TimeColumn times, Schema schema, Column[] columns) {
    this.times = times;
    this.schema = schema;
    this.columns = columns;
  }

  Timetable(Timetable other) {
    this(other.times, other.schema, other.columns);
  }

  /** Builds a table column by column, or row by row. */
  public static TimetableBuilder builder() {
    return new TimetableBuilder();
  }

  /** No rows and no columns. It can be joined to any table. */
  public static Timetable empty() {
    return EMPTY;
  }

  /** A table of columns that match {@code schema} and are as long as {@code times}. */
  public static Timetable of(TimeColumn times, Schema schema, List<? extends Column> columns) {
    if (times.mayHaveMissing() && times.toList().contains(null)) {
      throw new TidetableException("every row needs a time");
    }
    if (columns.size() != schema.size()) {
      throw new IllegalArgumentException(columns.size() + " columns for the schema " + schema);
    }
    Column[] checked = new Column[columns.size()];
    for (int i = 0; i < checked.length; i++) {
      checked[i] =
          convert(schema.name(i), sized(schema.name(i), columns.get(i), times), schema.type(i));
    }
    return new Timetable(times, schema, checked);
  }

  /** The rows of all the tables in turn, with the columns of {@link CommonSchema}. */
  public static Timetable concat(List<? extends Timetable> tables) {
    if (tables.size() == 1) {
      return tables.get(0);
    }
    CommonSchema common = new CommonSchema();
    int rowCount = 0;
    for (Timetable table : tables) {
      common.add(table);
      rowCount = Math.addExact(rowCount, table.rowCount());
    }
    Schema all = common.schema();
    ColumnBuilder times = new ColumnBuilder(ColumnType.TIME, rowCount);
    ColumnBuilder[] builders = new ColumnBuilder[all.size()];
    for (int i = 0; i < builders.length; i++) {
      builders[i] = new ColumnBuilder(all.type(i), rowCount);
    }
    for (Timetable table : tables) {
      Timetable part = table.conform(all);
      times.addAll(part.times);
      for (int i = 0; i < builders.length; i++) {
        builders[i].addAll(part.columns[i]);
      }
    }
    Column[] columns = new Column[builders.length];
    Arrays.setAll(columns, i -> builders[i].build());
    return new Timetable((TimeColumn) times.build(), all, columns);
  }

  /** These rows, then those of {@code other}. */
  public final Timetable concat(Timetable other) {
    return concat(List.of(this, other));
  }

  /** The number of rows. */
  public final int rowCount() {
    return times.size();
  }

  /** The number of columns, without the times. */
  public final int columnCount() {
    return columns.length;
  }

  /** Whether there are no rows. */
  public final boolean isEmpty() {
    return rowCount() == 0;
  }

  /** The columns' names and types. */
  public final Schema schema() {
    return schema;
  }

  /** The columns' names, in order. */
  public final List<String> columnNames() {
    return schema.names();
  }

  /** The rows' times. None is missing. */
  public final TimeColumn times() {
    return times;
  }

  /** The column at a position. */
  public final Column column(int position) {
    return columns[position];
  }

  /** A column of any type. If there is none, the error lists the columns that there are. */
  public final Column column(String name) {
    return columns[schema.require(name)];
  }

  /** A column of numbers, or of text that spells them, that are all whole. */
  public final LongColumn longs(String name) {
    return (LongColumn)
        read(
            name,
            cells ->
                (cells instanceof TextColumn ? cells.toDecimals() : cells).as(ColumnType.LONG));
  }

  /** A column of numbers as doubles; see {@link Column#toDoubles}. */
  public final DoubleColumn doubles(String name) {
    return read(name, Column::toDoubles);
  }

  /** A column of numbers as exact decimals; see {@link Column#toDecimals}. */
  public final DecimalColumn decimals(String name) {
    return read(name, Column::toDecimals);
  }

  /** A column of arrays of doubles. */
  public final DoubleArrayColumn doubleArrays(String name) {
    return (DoubleArrayColumn) convert(name, column(name), ColumnType.DOUBLE_ARRAY);
  }

  /** A column of booleans. */
  public final BooleanColumn booleans(String name) {
    return (BooleanColumn) convert(name, column(name), ColumnType.BOOLEAN);
  }

  /** A column of text. */
  public final TextColumn text(String name) {
    return (TextColumn) convert(name, column(name), ColumnType.TEXT);
  }

  /** A column of times other than the rows' own. */
  public final TimeColumn times(String name) {
    return (TimeColumn) convert(name, column(name), ColumnType.TIME);
  }

  /** A view of one row. */
  public final Row row(int index) {
    return new Row(this, Objects.checkIndex(index, rowCount()));
  }

  @Override
  public final Iterator<Row> iterator() {
    return IntStream.range(0, rowCount()).mapToObj(this::row).iterator();
  }

  /** A view of the rows from {@code from} up to, but not including, {@code to}. */
  public final Timetable slice(int from, int to) {
    Column[] views = new Column[columns.length];
    for (int i = 0; i < views.length; i++) {
      views[i] = columns[i].slice(from, to);
    }
    return new Timetable(times.slice(from, to), schema, views);
  }

  /** A view of the first {@code count} rows, or of all if there are fewer. */
  public final Timetable first(int count) {
    return slice(0, Math.min(count, rowCount()));
  }

  /** A view of the last {@code count} rows, or of all if there are fewer. */
  public final Timetable last(int count) {
    return slice(Math.max(0, rowCount() - count), rowCount());
  }

  /** A copy of the given rows, in the given order. */
  public final Timetable take(int[] rows) {
    Column[] copies = new Column[columns.length];
    for (int i = 0; i < copies.length; i++) {
      copies[i] = columns[i].take(rows);
    }
    return new Timetable(times.take(rows), schema, copies);
  }

  /** The rows that pass a test. */
  public final Timetable where(Predicate<Row> test) {
    return take(IntStream.range(0, rowCount()).filter(i -> test.test(row(i))).toArray());
  }

  /** The rows in which {@code mask} is true. */
  public final Timetable where(BooleanColumn mask) {
    sized("the mask", mask, times);
    int[] kept = new int[rowCount()];
    int count = 0;
    for (int row = 0; row < kept.length; row++) {
      if (mask.isTrue(row)) {
        kept[count++] = row;
      }
    }
    return count == kept.length ? this : take(Arrays.copyOf(kept, count));
  }

  /** The rows in time order. Those with the same time keep their order. */
  public final Timetable sortByTime() {
    long[] nanos = new long[rowCount()];
    Arrays.setAll(nanos, times::bits);
    return take(StableOrder.of(nanos, new long[nanos.length]));
  }

  /** The named columns, in that order. */
  public final Timetable select(String... names) {
    return select(Arrays.asList(names));
  }

  /** The named columns, in that order. */
  public final Timetable select(List<String> names) {
    List<ColumnType> types = new ArrayList<>(names.size());
    names.forEach(name -> types.add(schema.type(name)));
    return conform(Schema.of(names, types));
  }

  /** This table with one more column, last, or with new cells for one that it has. */
  public final Timetable with(String name, Column column) {
    Schema wider = schema.with(name, column.type());
    Column[] all = Arrays.copyOf(columns, wider.size());
    all[wider.indexOf(name)] = sized(name, column, times);
    return new Timetable(times, wider, all);
  }

  /** The rows' times, their {@code key} if they have one, and {@code column}. */
  public final Timetable withOnly(String name, Column column) {
    Timetable kept = new Timetable(times, Schema.EMPTY, EMPTY.columns);
    return (schema.has(KEY) ? kept.with(KEY, column(KEY)) : kept).with(name, column);
  }

  /** The same cells with other times. */
  public final Timetable withTimes(TimeColumn newTimes) {
    return of(newTimes, schema, Arrays.asList(columns));
  }

  /**
   * Exactly the columns of {@code wanted}: converted as by {@link Column#as}, and missing where
   * absent.
   */
  public final Timetable conform(Schema wanted) {
    if (schema.equals(wanted)) {
      return this;
    }
    Column[] all = new Column[wanted.size()];
    for (int i = 0; i < all.length; i++) {
      int own = schema.indexOf(wanted.name(i));
      all[i] =
          own < 0
              ? Column.repeat(wanted.type(i), null, rowCount())
              : convert(wanted.name(i), columns[own], wanted.type(i));
    }
    return new Timetable(times, wanted, all);
  }

  final Timetable withFirst(String name, Column column) {
    List<String> order = new ArrayList<>(columnNames());
    order.add(0, name);
    return with(name, column).select(order);
  }

  private static Column sized(String name, Column column, TimeColumn times) {
    if (column.size() != times.size()) {
      throw new TidetableException(
          "\""
              + name
              + "\" has "
              + column.size()
              + " cells, but the table has "
              + times.size()
              + " rows");
    }
    return column;
  }

  private static Column convert(String name, Column column, ColumnType type) {
    try {
      return column.as(type);
    } catch (TidetableException e) {
      throw inColumn(name, e);
    }
  }

  private <C extends Column> C read(String name, Function<Column, C> conversion) {
    Column column = column(name);
    try {
      return conversion.apply(column);
    } catch (TidetableException e) {
      throw inColumn(name, e);
    }
  }

  static TidetableException inColumn(String name, TidetableException e) {
    return new TidetableException("column \"" + name + "\": " + e.getMessage(), e);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Timetable that
        && schema.equals(that.schema)
        && times.equals(that.times)
        && Arrays.equals(columns, that.columns);
  }

  @Override
  public final int hashCode() {
    return 31 * times.hashCode() + Arrays.hashCode(columns);
  }

  /** The table with its columns lined up; of a long one, the first and last rows. */
  @Override
  public final String toString() {
    return TableText.of(this);
  }
}
