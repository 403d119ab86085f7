package dev.tidetable.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that an output must have, in order within each group. */
final class Expected {
  private record Row(long millis, List<@Nullable Object> cells) {}

  final String output;
  private final String groupColumn;
  private final List<String> columns;
  private final Map<String, List<Row>> groups = new TreeMap<>();
  private long dueBefore = Long.MAX_VALUE;

  Expected(String output, String groupColumn, String... columns) {
    this.output = output;
    this.groupColumn = groupColumn;
    this.columns = List.of(columns);
  }

  /** A double may be off by rounding, and any other cell is exact. Null is a missing cell. */
  void add(String group, long millis, @Nullable Object... cells) {
    groups
        .computeIfAbsent(group, name -> new ArrayList<>())
        .add(new Row(millis, Arrays.asList(cells)));
  }

  /** Later rows may wait for the input's end, which a live run does not reach. */
  Expected dueBefore(long millis) {
    dueBefore = millis;
    return this;
  }

  /** All the cells of one column. */
  List<@Nullable Object> column(String name) {
    int index = columns.indexOf(name);
    return groups.values().stream().flatMap(List::stream).map(row -> row.cells.get(index)).toList();
  }

  void assertAll(List<Written> written) {
    assertThat(matchInOrder(written)).as("rows that %s lacks", output).isEmpty();
  }

  /** Whether all rows are there that are due. It fails at one that is wrong or repeated. */
  boolean isMetSoFar(List<Written> written) {
    return matchInOrder(written).stream().allMatch(row -> row.millis >= dueBefore);
  }

  /** Returns the rows that are still to come. */
  private List<Row> matchInOrder(List<Written> written) {
    Map<String, Deque<Row>> toCome = new TreeMap<>();
    groups.forEach((group, rows) -> toCome.put(group, new ArrayDeque<>(rows)));
    for (Written row : written) {
      String group = row.cells().path(groupColumn).asText();
      Row next = toCome.getOrDefault(group, new ArrayDeque<>()).poll();
      if (next == null || !matches(next, row)) {
        throw new AssertionError(
            "%s has %s where %s should be %s".formatted(output, row, columns, describe(next)));
      }
    }
    return toCome.values().stream().flatMap(Deque::stream).toList();
  }

  private static String describe(@Nullable Row row) {
    return row == null ? "at an end" : row.cells + " at " + Instant.ofEpochMilli(row.millis);
  }

  private boolean matches(Row row, Written written) {
    return written.time().equals(Instant.ofEpochMilli(row.millis))
        && IntStream.range(0, columns.size())
            .allMatch(i -> matches(row.cells.get(i), written.cells().path(columns.get(i))));
  }

  private static boolean matches(@Nullable Object expected, JsonNode cell) {
    return switch (expected) {
      case null -> cell.isNull();
      case Double number ->
          cell.isNumber()
              && Math.abs(cell.doubleValue() - number) <= 1e-10 * (1 + Math.abs(number));
      case BigDecimal exact -> cell.isNumber() && cell.decimalValue().compareTo(exact) == 0;
      default -> cell.toString().equals(expected.toString());
    };
  }
}
