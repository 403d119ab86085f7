package dev.tidetable.builtin;

import static dev.tidetable.builtin.TimedCalls.rows;
import static dev.tidetable.builtin.TimedCalls.second;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidetable.function.StepContext;
import dev.tidetable.table.Row;
import dev.tidetable.table.Span;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RetimeTest {
  @Test
  void aPointWaitsForFurtherRowsOfItsTime() {
    TimedCalls<?> calls = TimedCalls.of("retime every=10s").feed(rows("x", "10 1"));
    assertThat(calls.lines()).isEmpty();
    assertThat(calls.feed(rows("x", "10 2", "10 -")).until(second(10)).lines())
        .containsExactly("10 2");
    assertThat(calls.until(second(99)).end().lines()).isEmpty();
  }

  @Test
  void aColumnIsWaitedForUntilMaxgap() {
    TimedCalls<?> calls =
        TimedCalls.of("retime every=10s method=linear maxgap=30s")
            .feed(rows("a b", "0 0 7", "20 4 -"));
    assertThat(calls.until(second(29)).lines()).containsExactly("0 0.0 7.0");
    assertThat(calls.until(second(30)).lines()).containsExactly("10 2.0 -", "20 4.0 -");
  }

  @Test
  void pointsThatARowBringsAreFilledAfterAnySilence() {
    TimedCalls<?> calls =
        TimedCalls.of("retime every=10s method=linear", Duration.ZERO, ZoneOffset.UTC)
            .feed(rows("a b", "0 0 0", "10 1 -", "30 3 6"));
    assertThat(calls.end().lines())
        .containsExactly("0 0.0 0.0", "10 1.0 -", "20 2.0 4.0", "30 3.0 6.0");
  }

  @Test
  void previousCarriesAValueForMaxgap() {
    assertThat(
            TimedCalls.of("retime every=10s maxgap=20s")
                .feed(rows("x", "0 1.5", "10 NaN", "20 Infinity", "40 2.5"))
                .end()
                .lines())
        .containsExactly("0 1.5", "10 1.5", "20 1.5", "30 -", "40 2.5");
  }

  @Test
  void exactNumbersStayExactAndTheKeyIsThatOfTheLatestRow() {
    Timetable input =
        rows("key n price", "0 a 9007199254740993 '0.10'", "14 b 2 '0.250'", "20 c - -");
    assertThat(
            TimedCalls.of("retime every=10s method=nearest column=n,price")
                .feed(input)
                .end()
                .lines())
        .containsExactly("0 9007199254740993 0.10 a", "10 2 0.250 a", "20 2 0.250 c");
    TimedCalls<?> byDefault = TimedCalls.of("retime every=10s").feed(input).end();
    assertThat(byDefault.results().columnNames()).containsExactly("n", "key");
    assertThat(byDefault.notices).singleElement().asString().contains("\"price\" is text");
  }

  @Test
  void aColumnMayComeLaterOrChangeItsType() {
    TimedCalls<?> calls =
        TimedCalls.of("retime every=10s")
            .feed(rows("a key", "0 1 k"))
            .feed(rows("a b key", "15 - 5 k"))
            .feed(rows("a key", "25 2.5 k", "30 - k"));
    assertThat(calls.end().lines())
        .containsExactly("0 1.0 - k", "10 1.0 - k", "20 1.0 5 k", "30 2.5 5 k");
  }

  @Test
  void aLineBetweenTheLargestNumbersDoesNotOverflow() {
    assertThat(
            TimedCalls.of("retime every=1s method=linear")
                .feed(rows("x", "0 -1.5e308", "2 1.5e308"))
                .end()
                .lines())
        .containsExactly("0 -1.5E308", "1 0.0", "2 1.5E308");
  }

  @Test
  void aLateRowCountsOnlyForPointsThatAreStillToCome() {
    TimedCalls<?> calls =
        TimedCalls.of("retime every=10s").feed(rows("a b", "0 1 1", "22 2 -")).until(second(99));
    assertThat(calls.lines()).containsExactly("0 1 1", "10 1 1", "20 1 1");
    assertThat(calls.feed(rows("a b", "5 8 9", "30 - -")).end().lines()).containsExactly("30 2 9");
  }

  @Test
  void monthsFollowTheZone() {
    Timetable input =
        Timetable.builder()
            .times(Instant.parse("2024-02-10T00:00:00Z"), Instant.parse("2024-04-30T22:00:00Z"))
            .longs("x", 1, 2)
            .build();
    TimedCalls<?> calls =
        TimedCalls.of("retime every=1mo", StepContext.CLOSE_AFTER, ZoneId.of("Europe/Berlin"));
    assertThat(calls.feed(input).end().results().times().toList())
        .map(String::valueOf)
        .containsExactly("2024-02-29T23:00:00Z", "2024-03-31T22:00:00Z", "2024-04-30T22:00:00Z");
  }

  @Test
  void aGapOfOverAMillionPointsIsSkipped() {
    TimedCalls<?> calls = TimedCalls.of("retime every=1s");
    assertThat(calls.feed(rows("x", "0 1", "1000002 2", "1000003 3")).end().lines())
        .containsExactly("0 1", "1000002 2", "1000003 3");
    assertThat(calls.notices).first().asString().contains("over a million points");
    assertThat(calls.feed(rows("x", "2000004 4")).end().results().rowCount()).isEqualTo(1_000_001);
  }

  @Test
  void aCallGetsTheRowsOfAboutSixtyFiveThousandPoints() {
    Retime retime = new Retime(Span.parse("1s"), Retime.Method.LINEAR);
    assertThat(retime.rowsPerCall(rows("x", "0 1", "60000 1", "70000 1"), retime.init()))
        .isEqualTo(2);
  }

  @Test
  void whatWaitsDoesNotGrowWithTheRowsBetweenPoints() {
    long[] values = new long[3_000];
    Timetable dense =
        Timetable.builder().every(Duration.ofSeconds(1), second(1)).longs("a", values).build();
    TimedCalls<?> calls =
        TimedCalls.of("retime every=10m method=linear").feed(rows("a b", "0 1 1")).feed(dense, 50);
    assertThat(calls.lines()).hasSize(1);
    assertThat(((Retime.State) calls.state).held().rowCount()).isLessThan(20);
  }

  @Property(seed = "1", tries = 150)
  void anyCutsGiveWhatAPlainSimulationGives(@ForAll long seed) {
    Random random = new Random(seed);
    Simulation expected =
        new Simulation(
            List.of("previous", "linear", "nearest").get(random.nextInt(3)),
            1 + random.nextInt(6),
            random.nextBoolean() ? Long.MAX_VALUE : random.nextInt(20),
            random.nextInt(3) == 0 ? 1000 : random.nextInt(20));
    String[] lines = new String[1 + random.nextInt(70)];
    int rarity = random.nextBoolean() ? 5 : 30;
    long time = random.nextInt(-30, 5);
    for (int row = 0; row < lines.length; row++) {
      time += random.nextInt(random.nextInt(8) == 0 ? 25 : 3);
      lines[row] =
          "%d %s %s"
              .formatted(
                  time,
                  random.nextInt(4) == 0 ? "-" : random.nextInt(99) + ".5",
                  row > 0 && random.nextInt(rarity) > 0 ? "-" : random.nextInt(99) + ".5");
    }
    Timetable input = rows("a b", lines);
    String words =
        "retime column=a,b every=%ds method=%s%s"
            .formatted(
                expected.every,
                expected.method,
                expected.maxgap == Long.MAX_VALUE ? "" : " maxgap=" + expected.maxgap + "s");
    for (int most : new int[] {1, 2 + random.nextInt(6), lines.length}) {
      Timetable actual =
          TimedCalls.of(words, Duration.ofSeconds(expected.closeAfter), ZoneOffset.UTC)
              .feed(input, most)
              .end()
              .results();
      for (String name : input.columnNames()) {
        Map<Long, Double> cells = expected.run(input, name);
        assertThat(actual.times().toList())
            .isEqualTo(cells.keySet().stream().map(TimedCalls::second).toList());
        if (cells.isEmpty()) {
          continue;
        }
        assertThat(actual.doubles(name).toArray())
            .as("%s of %s in calls of %d", name, expected, most)
            .containsExactly(
                cells.values().stream().mapToDouble(cell -> cell).toArray(), within(1e-9));
      }
    }
  }

  /** One column, second by second, with a list of the points that wait. Missing is NaN. */
  private record Simulation(String method, long every, long maxgap, long closeAfter) {
    Map<Long, Double> run(Timetable input, String name) {
      TreeMap<Long, Double> byTime = new TreeMap<>();
      for (Row row : input) {
        byTime.merge(row.time().getEpochSecond(), row.getDouble(name), (a, b) -> b.isNaN() ? a : b);
      }
      Map<Long, Double> cells = new LinkedHashMap<>();
      List<Long> coming = new ArrayList<>();
      List<Long> waiting = new ArrayList<>();
      Map.Entry<Long, Double> last = null;
      for (long now = byTime.firstKey(); now <= byTime.lastKey(); now++) {
        if (now % every == 0) {
          coming.add(now);
        }
        if (byTime.containsKey(now)) {
          waiting.addAll(coming);
          coming.clear();
        }
        Map.Entry<Long, Double> next =
            byTime.getOrDefault(now, Double.NaN).isNaN() ? null : byTime.floorEntry(now);
        boolean over = last != null && now - last.getKey() >= Math.min(maxgap, closeAfter);
        if (next != null || last == null || over || now == byTime.lastKey()) {
          for (long point : waiting) {
            cells.put(point, cell(point, last, next, over && maxgap <= closeAfter));
          }
          waiting.clear();
        }
        last = next == null ? last : next;
      }
      return cells;
    }

    private double cell(
        long point, Map.Entry<Long, Double> last, Map.Entry<Long, Double> next, boolean tooLong) {
      if (next != null && next.getKey() == point) {
        return next.getValue();
      } else if (last == null) {
        return Double.NaN;
      }
      long age = point - last.getKey();
      if (method.equals("previous") || (method.equals("nearest") && next == null && !tooLong)) {
        return age <= maxgap ? last.getValue() : Double.NaN;
      } else if (next == null || next.getKey() - last.getKey() > maxgap) {
        return Double.NaN;
      }
      double share = (double) age / (next.getKey() - last.getKey());
      share = method.equals("nearest") ? Math.round(share) : share;
      return last.getValue() * (1 - share) + next.getValue() * share;
    }
  }
}
