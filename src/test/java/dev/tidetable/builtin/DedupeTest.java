package dev.tidetable.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.function.Result;
import dev.tidetable.internal.builtin.Repeats;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Row;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DedupeTest {
  private static final Dedupe BY_X = new Dedupe("x").within(Duration.ofSeconds(10));

  @Property(seed = "1", tries = 40)
  void keepsWhatAMapWouldForAnyCutsAndThroughJson(
      @ForAll long seed,
      @ForAll boolean byTime,
      @ForAll @IntRange(min = 0, max = 400) int withinTicks,
      @ForAll @IntRange(min = 1, max = 300) int longestCall) {
    Random random = new Random(seed);
    long tick = List.of(1L, 7_000L, 1_000_000L, 1_000_000_000L).get(random.nextInt(4));
    long[] times = random.longs(1500, 0, 1000).map(at -> (at - 500) * tick).sorted().toArray();
    long[] ids = random.longs(times.length, 0, byTime ? 3 : 300).toArray();
    Map<List<Long>, Long> keptAt = new HashMap<>();
    IntStream.Builder expected = IntStream.builder();
    for (int row = 0; row < times.length; row++) {
      List<Long> key = List.of(ids[row], byTime ? times[row] : 0);
      if (!keptAt.containsKey(key) || times[row] - keptAt.get(key) > withinTicks * tick) {
        keptAt.put(key, times[row]);
        expected.add(row);
      }
    }

    Timetable input = Runs.x(LongColumn.of(ids)).withTimes(TimeColumn.ofNanos(times));
    Dedupe dedupe = (byTime ? new Dedupe() : BY_X).within(Duration.ofNanos(withinTicks * tick));
    Chain chain = new Chain(List.of(dedupe));
    Repeats.State state = dedupe.init();
    List<Timetable> results = new ArrayList<>();
    for (Timetable rows : Runs.windows(input, longestCall)) {
      Result<Repeats.State> result = dedupe.apply(Window.of(rows), state);
      results.add(result.table());
      state = result.state();
      if (random.nextInt(4) == 0) {
        state = (Repeats.State) chain.decode(chain.encode(new Object[] {state}))[0];
      }
    }
    assertThat(Timetable.concat(results)).isEqualTo(input.take(expected.build().toArray()));
  }

  @Test
  void aNumberIsTheSameInAnyType() {
    List<List<Object>> sameInEachLine =
        List.of(
            List.of(3L, 3.0, new BigDecimal("3.00")),
            List.of(0L, -0.0, new BigDecimal("0.0")),
            List.of(0.1, new BigDecimal("0.10"), new BigDecimal("0.10000000000000000000000")),
            List.of(new BigDecimal("0.10000000000000000000001")),
            List.of(0.1 + 0.2, new BigDecimal("0.30000000000000004")),
            List.of(1L << 53, 0x1p53, new BigDecimal("9007199254740992")),
            List.of((1L << 53) + 1, new BigDecimal("9007199254740993.0")),
            List.of(Long.MAX_VALUE, new BigDecimal(Long.MAX_VALUE)),
            List.of(0x1p63),
            List.of(1e20, new BigDecimal("100000000000000000000")),
            List.of(Double.NaN, Double.longBitsToDouble(-1)),
            List.of("3"),
            List.of(""),
            List.of("?"),
            List.of("\ud800"),
            List.of("\ud801"),
            List.of(false),
            List.of(Instant.EPOCH),
            List.of(new double[] {3}, new double[] {3}),
            List.of(new double[] {3, 0}),
            List.of("long".repeat(200) + "a", "long".repeat(200) + "a"),
            List.of("long".repeat(200) + "b"));
    Repeats.State state = BY_X.init();
    for (List<Object> same : sameInEachLine) {
      for (int i = 0; i < same.size(); i++) {
        Window row = Window.of(Runs.x(Column.of(List.of(same.get(i)))));
        Result<Repeats.State> result = BY_X.apply(row, state);
        assertThat(result.table().rowCount()).as("%s", same.get(i)).isEqualTo(i == 0 ? 1 : 0);
        state = result.state();
      }
    }
  }

  @Test
  void anAbsentColumnIsAMissingCellAndTheOrderOfColumnsDoesNotCount() {
    Timetable first =
        Timetable.builder().times(Instant.EPOCH).text("a", "1").text("b", "2").build();
    Dedupe all = new Dedupe();
    Repeats.State state = all.apply(Window.of(first), all.init()).state();
    Timetable wider =
        first.with("c", Column.repeat(ColumnType.LONG, null, 1)).select("c", "b", "a");
    assertThat(all.apply(Window.of(wider), state).table().isEmpty()).isTrue();

    Timetable moved = first.select("a").with("c", TextColumn.of("2"));
    Timetable joined = first.with("a", TextColumn.of("12")).with("b", TextColumn.of(""));
    for (Timetable other : List.of(moved, joined)) {
      assertThat(all.apply(Window.of(other), state).table().rowCount()).isOne();
    }
  }

  @Test
  void rowsWithNoIdAreAllKept() {
    List<String> notices = new ArrayList<>();
    Window rows = Window.of(Runs.x(ColumnType.LONG, null, 1, null, 1)).withListener(notices::add);
    assertThat(Runs.lastColumn(BY_X.apply(rows, BY_X.init()).table()))
        .containsExactly(null, 1L, null);
    assertThat(notices).containsExactly("rows with no x are all kept");
  }

  @Test
  void aLateRowIsDroppedOnlyIfItIsKnownAndNear() {
    Timetable rows = Runs.x(LongColumn.of(LongStream.range(0, 31).toArray()));
    for (Dedupe dedupe : List.of(BY_X, new Dedupe().within(BY_X.within()))) {
      Repeats.State state = dedupe.init();
      for (Timetable window : Runs.windows(rows, 3)) {
        state = dedupe.apply(Window.of(window), state).state();
      }
      for (Row row : rows) {
        assertThat(dedupe.dropsLateRow(row, state)).isEqualTo(row.index() >= 20);
      }
      assertThat(dedupe.dropsLateRow(row(25, 99), state)).isFalse();
      assertThat(dedupe.dropsLateRow(row(15, 25), state)).isEqualTo(dedupe.equals(BY_X));
      assertThat(dedupe.dropsLateRow(row(14, 25), state)).isFalse();
    }
  }

  @Test
  void aRunDropsALateRepeatAndRejectsAnyOtherLateRow() {
    TestStream in = TestStream.at(Instant.ofEpochSecond(10));
    InMemoryStream out = InMemoryStream.create();
    try (var processor =
        EventStreamProcessor.builder(in, new Dedupe())
            .maxDelay(Duration.ZERO)
            .output(out)
            .build()) {
      processor.start();
      for (Row row : List.of(row(1, 1), row(5, 2), row(1, 1), row(1, 3), row(6, 4))) {
        in.writeTimetable(row.table());
        in.advanceClock(Duration.ofSeconds(5));
      }
      assertThat(processor.stop().rejected()).isOne();
    }
    assertThat(out.readTimetable().longs("x").toList()).containsExactly(1L, 2L, 4L);
  }

  @Test
  void theStateIsSmallAndCanBeSharedWithACheckpoint() {
    Dedupe dedupe = BY_X.within(Duration.ofSeconds(1000));
    Chain chain = new Chain(List.of(dedupe));
    assertThat(chain.hasImmutableStates()).isTrue();
    Repeats.State state = dedupe.init();
    for (Timetable rows :
        Runs.windows(Runs.x(LongColumn.of(LongStream.range(0, 20_000).toArray())), 90)) {
      state = dedupe.apply(Window.of(rows), state).state();
      assertThat(chain.encode(new Object[] {state}).length).isLessThan(1000 * 32);
    }
  }

  /** The fingerprint is that of Python's hashlib for the bytes 04 78 ff 01 and 7 as a long. */
  @Test
  void aStoredStateStillKnowsItsRow() {
    String stored =
        """
        [{"now":0,"kept":{"run":{"newest":0,"unit":1,"width":0,"parts":["%s"]},"older":null}}]\
        """
            .formatted("ODTT4djq5ci+yF+44IpS/Q==");
    Object state = new Chain(List.of(BY_X)).decode(stored.getBytes(UTF_8))[0];
    assertThat(BY_X.dropsLateRow(row(0, 7), (Repeats.State) state)).isTrue();
  }

  @Test
  void refusesAMisspeltColumnAndANegativeLength(@TempDir Path dir) {
    Jobs jobs = new Jobs(dir);
    Path input = jobs.file("in.csv", "timestamp,id", "T1,1");
    assertThatThrownBy(() -> jobs.run(jobs.of("dedupe by=idd", input)))
        .hasMessageContaining("did you mean \"id\"");
    assertThatThrownBy(() -> BY_X.within(Duration.ofSeconds(-1))).hasMessageStartingWith("within");
  }

  private static Row row(long second, long x) {
    return Timetable.builder().times(Instant.ofEpochSecond(second)).longs("x", x).build().row(0);
  }
}
