package dev.tidetable.builtin;

import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.loader.FunctionLoader;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs one function over a table, window by window. */
final class Runs {
  private Runs() {}

  static StreamFunction<?> function(String words) {
    try (FunctionLoader loader = new FunctionLoader(List.of())) {
      return loader.load(List.of(words.split(" "))).get(0);
    }
  }

  /** A column x, a second a row. Null is missing. */
  static Timetable x(ColumnType type, Object... cells) {
    return x(Column.of(type, Arrays.asList(cells)));
  }

  static Timetable x(Column cells) {
    return Timetable.builder()
        .every(Duration.ofSeconds(1), Instant.EPOCH)
        .column("x", cells)
        .build();
  }

  static List<Timetable> windows(Timetable input, int rows) {
    List<Timetable> windows = new ArrayList<>();
    for (int from = 0; from < input.rowCount(); from += rows) {
      windows.add(input.slice(from, Math.min(from + rows, input.rowCount())));
    }
    return windows;
  }

  static Timetable run(StreamFunction<?> function, Timetable input, int rows) {
    return run(function, windows(input, rows));
  }

  static <S> Timetable run(StreamFunction<S> function, List<Timetable> windows) {
    S state = function.init();
    List<Timetable> results = new ArrayList<>();
    for (Timetable window : windows) {
      Result<S> result = function.apply(Window.of(window), state);
      results.add(result.table());
      state = result.state();
    }
    return Timetable.concat(results);
  }

  static List<Object> lastColumn(Timetable table) {
    return table.column(table.columnCount() - 1).toList();
  }

  /** The function as a run with no groups prepares it. */
  static StreamFunction<?> prepared(String words) {
    return function(words)
        .prepare(new StepContext(Map.of(), Optional.empty(), List.of(), ZoneOffset.UTC));
  }
}
