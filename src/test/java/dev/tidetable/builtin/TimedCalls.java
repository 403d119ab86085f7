package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.TimedFunction;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.table.Column;
import dev.tidetable.table.Row;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Calls a timed function as a run may, with its state stored and loaded after each call. It fails
 * if results go back in time, or are earlier than the function has said.
 */
final class TimedCalls<S> implements Window.Listener {
  final List<String> notices = new ArrayList<>();
  final List<String> rejected = new ArrayList<>();
  final TimedFunction<S> function;
  S state;

  private final Chain codec;
  private final List<Timetable> results = new ArrayList<>();
  private Instant given = Instant.MIN;
  private Instant newest = Instant.EPOCH;

  private TimedCalls(TimedFunction<S> function) {
    this.function = function;
    codec = new Chain(List.of(function));
    state = function.init();
  }

  static TimedCalls<?> of(String words) {
    return of(words, StepContext.CLOSE_AFTER, ZoneOffset.UTC);
  }

  static TimedCalls<?> of(String words, Duration closeAfter, ZoneId zone) {
    StepContext context =
        new StepContext(
            Map.of(),
            Set.of(),
            Optional.empty(),
            List.of(),
            zone,
            closeAfter,
            false,
            List.of(),
            List.of());
    return new TimedCalls<>((TimedFunction<?>) Runs.function(words).prepare(context));
  }

  /** Passes rows, at most so many in a call, with the wake-ups that are due between them. */
  TimedCalls<S> feed(Timetable rows, int most) {
    for (Timetable left = rows; !left.isEmpty(); ) {
      Instant first = left.times().instant(0);
      until(first.minusNanos(1));
      Instant due = function.wakeAt(state).orElse(Instant.MAX);
      Timetable offered = left.first(most).where(row -> !row.time().isAfter(due));
      Window window = Window.of(offered.first(function.rowsPerCall(offered, state)));
      take(first, function.apply(window.withListener(this), state));
      newest = window.end();
      left = left.slice(window.rowCount(), left.rowCount());
    }
    return this;
  }

  TimedCalls<S> feed(Timetable rows) {
    return feed(rows, Integer.MAX_VALUE);
  }

  /** Moves the stream time. */
  TimedCalls<S> until(Instant time) {
    while (function.wakeAt(state).filter(due -> !due.isAfter(time)).isPresent()) {
      Instant due = function.wakeAt(state).orElseThrow();
      take(due, function.wake(noRows(due), state));
      assertThat(function.wakeAt(state).orElse(Instant.MAX)).isAfter(due);
    }
    return this;
  }

  /** Ends the input. */
  TimedCalls<S> end() {
    take(newest, function.lastResults(noRows(newest), state));
    return this;
  }

  /** The results since this was last called. */
  Timetable results() {
    Timetable all = Timetable.concat(List.copyOf(results));
    results.clear();
    return all;
  }

  /** As {@link #results}, each as its seconds since 1970 and its cells. */
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (Row row : results()) {
      StringJoiner line = new StringJoiner(" ").add(number(row.time().toEpochMilli() / 1000.0));
      row.toMap().values().forEach(cell -> line.add(cell == null ? "-" : cell.toString()));
      lines.add(line.toString());
    }
    return lines;
  }

  /**
   * Rows from a header and lines, with seconds since 1970 first and {@code -} for a missing cell.
   */
  static Timetable rows(String header, String... lines) {
    List<String[]> cells = Stream.of(lines).map(line -> line.split(" ")).toList();
    Timetable rows =
        Timetable.builder()
            .times(cells.stream().map(line -> second(Long.parseLong(line[0]))).toList())
            .build();
    String[] names = header.split(" ");
    for (int i = 0; i < names.length; i++) {
      int field = i + 1;
      rows = rows.with(names[i], Column.of(cells.stream().map(line -> cell(line[field])).toList()));
    }
    return rows;
  }

  static Instant second(long count) {
    return Instant.ofEpochSecond(count);
  }

  @Override
  public void notice(String message) {
    notices.add(message);
  }

  @Override
  public void reject(Timetable rows, String reason) {
    rows.forEach(row -> rejected.add(row.toMap().values() + " " + reason));
  }

  @SuppressWarnings("unchecked") // The codec gives back the type that it was given.
  private void take(Instant callTime, Result<S> result) {
    Instant floor = function.holdsFrom(state).filter(callTime::isAfter).orElse(callTime);
    if (!result.table().isEmpty()) {
      TimeColumn times = result.table().times();
      assertThat(times.instant(0)).isAfterOrEqualTo(floor).isAfterOrEqualTo(given);
      given = times.instant(times.size() - 1);
      results.add(result.table());
    }
    state = (S) codec.decode(codec.encode(new Object[] {result.state()}))[0];
  }

  private Window noRows(Instant time) {
    return Window.of(Timetable.builder().times(time).build())
        .withRows(Timetable.empty())
        .withListener(this);
  }

  private static String number(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }

  private static Object cell(String text) {
    if (text.equals("-")) {
      return null;
    } else if (text.matches("-?\\d+")) {
      return Long.valueOf(text);
    } else if (text.matches("-?\\d+\\.\\d+(e\\d+)?|NaN|Infinity")) {
      return Double.valueOf(text);
    } else if (text.startsWith("[")) {
      return Stream.of(text.split("[\\[\\],]"))
          .filter(part -> !part.isEmpty())
          .mapToDouble(Double::parseDouble)
          .toArray();
    }
    return text.replace("'", "");
  }
}
