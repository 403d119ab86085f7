package dev.tidetable.builtin;

import dev.tidetable.function.Result;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.Column;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A row-wise built-in with several columns, which runs as one function for each.
 *
 * <p>Each built-in declares a record of this type inside itself. Only so do messages have its name,
 * and the stored state its full type.
 *
 * @param <S> the state of one column
 */
interface EachColumn<S> extends Builtin<EachColumn.States<S>> {
  /** By name, so that a run which goes on with other columns gives none another's state. */
  record States<S>(Map<String, S> byColumn) {}

  /** The function as it was given. */
  StreamFunction<S> whole();

  /** The function for each column, in order. */
  Map<String, StreamFunction<S>> parts();

  /** What is returned for these results, which have their names. */
  default Timetable table(Window window, Map<String, Column> results) {
    return ((ColumnFunction<S>) whole()).output().table(window, results);
  }

  /** {@code whole} itself if it has one column; else {@code several} of it and its parts. */
  static <S> StreamFunction<?> prepare(
      ColumnFunction<S> whole,
      BiFunction<String, Output, StreamFunction<S>> part,
      BiFunction<StreamFunction<S>, Map<String, StreamFunction<S>>, EachColumn<S>> several) {
    Output alone = new Output(List.of(), whole.output().as());
    Map<String, StreamFunction<S>> parts = parts(whole.column(), name -> part.apply(name, alone));
    return parts.size() == 1 ? whole : several.apply(whole, parts);
  }

  /** By each name in {@code column}, the function that {@code part} makes of its parameter. */
  static <S> Map<String, StreamFunction<S>> parts(
      String column, Function<String, StreamFunction<S>> part) {
    Map<String, StreamFunction<S>> parts = new LinkedHashMap<>();
    for (String name : ColumnList.names(column)) {
      parts.put(name, part.apply(ColumnList.escape(name)));
    }
    return parts;
  }

  @Override
  default States<S> init() {
    return new States<>(Map.of());
  }

  @Override
  default Result<States<S>> apply(Window window, States<S> state) {
    Map<String, Column> results = new LinkedHashMap<>();
    Map<String, S> next = new LinkedHashMap<>();
    parts()
        .forEach((name, part) -> {
          S before = state.byColumn().get(name);
          Result<S> result = part.apply(window, before == null ? part.init() : before);
          put(results, name, result.table());
          next.put(name, result.state());
        });
    return Result.of(table(window, results), new States<>(next));
  }

  /** Adds the result for one column, which is the last that its function has returned. */
  default void put(Map<String, Column> results, String name, Timetable own) {
    int last = own.columnCount() - 1;
    results.put(ColumnList.prefixed(name, own.schema().name(last)), own.column(last));
  }

  @Override
  default boolean rowWise() {
    return true;
  }

  @Override
  default boolean takesLateRows() {
    return whole().takesLateRows();
  }

  @Override
  default Columns columns() {
    return whole().columns();
  }
}
