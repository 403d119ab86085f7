package dev.tidetable.builtin;

import dev.tidetable.stream.FileStream;
import dev.tidetable.table.Row;
import dev.tidetable.table.Timetable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** A join, with the results that src/test/resources/pandas/reference.py got from merge_asof. */
enum PandasCase {
  BY_SYMBOL("asof with=quotes"),
  NO_GROUPS("asof with=quotes"),
  WITHIN_2S("asof with=quotes tolerance=2s"),
  WITHIN_0S("asof with=quotes columns=timestamp,venue tolerance=0s"),
  TWO_JOINS("asof with=quotes then asof with=fx");

  final String steps;

  PandasCase(String steps) {
    this.steps = steps;
  }

  static Path file(String name) {
    return Path.of("src/test/resources/pandas", name + ".csv");
  }

  static Timetable table(String name) {
    try (FileStream file = FileStream.of(file(name)).rows(1000)) {
      return file.readTimetable();
    }
  }

  /** The rows with their missing cells left out, by symbol and otherwise in the order given. */
  static List<Map<String, Object>> bySymbol(Timetable table) {
    List<Map<String, Object>> rows = new ArrayList<>();
    for (Row row : table) {
      Map<String, Object> cells = new HashMap<>(row.toMap());
      cells.put(Timetable.TIMESTAMP, row.time());
      cells.values().removeIf(Objects::isNull);
      rows.add(cells);
    }
    rows.sort(Comparator.comparing(row -> (String) row.get("symbol")));
    return rows;
  }

  String expected() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  List<String> inputs() {
    return this == TWO_JOINS ? List.of("trades", "quotes", "fx") : List.of("trades", "quotes");
  }

  String[] groupBy() {
    return this == NO_GROUPS ? new String[0] : new String[] {"symbol"};
  }
}
