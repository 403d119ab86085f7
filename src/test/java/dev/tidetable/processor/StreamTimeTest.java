package dev.tidetable.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.builtin.Counter;
import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.Dedupe;
import dev.tidetable.builtin.Filter;
import dev.tidetable.builtin.Retime;
import dev.tidetable.builtin.Stats;
import dev.tidetable.builtin.WindowStep;
import dev.tidetable.function.Result;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.function.TimedFunction;
import dev.tidetable.function.Windows;
import dev.tidetable.options.Order;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Row;
import dev.tidetable.table.Span;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What happens with no row, driven by a test stream's clock. */
class StreamTimeTest {
  private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");
  private static final Duration MINUTE = Duration.ofMinutes(1);

  /** Gives the count of each burst a minute after its first row, and what is left at the end. */
  record Bursts() implements TimedFunction<Bursts.Open> {
    record Open(long count, Instant due) {}

    @Override
    public Open init() {
      return new Open(0, Instant.EPOCH);
    }

    @Override
    public Result<Open> apply(Window window, Open open) {
      Instant due = open.count() == 0 ? window.start().plus(MINUTE) : open.due();
      return Result.of(Timetable.empty(), new Open(open.count() + window.rowCount(), due));
    }

    @Override
    public Optional<Instant> wakeAt(Open open) {
      return open.count() == 0 ? Optional.empty() : Optional.of(open.due());
    }

    @Override
    public Result<Open> wake(Window window, Open open) {
      return Result.of(window.summary(1).with("count", LongColumn.of(open.count())), init());
    }

    @Override
    public Result<Open> lastResults(Window window, Open open) {
      return open.count() == 0 ? Result.of(Timetable.empty(), open) : wake(window, open);
    }
  }

  /** It asks for the same wake-up again. */
  record Insomniac() implements TimedFunction<Boolean> {
    @Override
    public Boolean init() {
      return true;
    }

    @Override
    public Result<Boolean> apply(Window window, Boolean state) {
      return Result.of(window, state);
    }

    @Override
    public Optional<Instant> wakeAt(Boolean state) {
      return Optional.of(START);
    }
  }

  private final TestStream in = TestStream.at(START);
  private final TestStream out = TestStream.create().rows(10_000);
  private final TestStream rejected = TestStream.create();

  @Test
  void aFunctionIsWokenBetweenItsRowsAndWhenNoneComes() {
    try (var _ = job(new Bursts()).build().start()) {
      writeAt(200, "a", 0, 30, 60, 61, 190);
      in.advanceClock(Duration.ofSeconds(50));
      assertThat(counts()).containsExactly("a 60: 3", "a 121: 1");
      in.advanceClock(Duration.ofSeconds(12));
      assertThat(counts()).containsExactly("a 250: 1");
    }
  }

  @Test
  void onAFileStreamTimeEndsAtTheNewestRowOfAnyGroup() {
    Timetable rows = rows("a", 0, 30).concat(rows("b", 70, 100)).concat(rows("c", 40));
    try (var processor =
        EventStreamProcessor.builder(InMemoryStream.of(rows), new Bursts())
            .groupBy("key")
            .output(out)
            .build()) {
      processor.runToEnd();
    }
    assertThat(counts()).containsExactlyInAnyOrder("a 60: 2", "c 100: 1", "b 100: 2");
  }

  @Test
  void aScheduledRunWakesNoOneByTheClockAndGivesNoLastResults() {
    try (var processor = job(new Bursts()).build()) {
      writeAt(3600, "a", 0, 30);
      processor.runToEnd();
      in.advanceClock(Duration.ofHours(1));
      processor.runToEnd();
      assertThat(counts()).isEmpty();
      processor.drain();
      assertThat(counts()).containsExactly("a 30: 2");
    }
  }

  @Test
  void aWakeUpThatWouldNeverEndIsRefused() {
    in.advanceClock(MINUTE);
    in.writeTimetable(rows("a", 5));
    try (var processor = job(new Insomniac()).build()) {
      assertThatThrownBy(processor::drain)
          .hasMessageContaining("Insomniac failed")
          .hasMessageContaining("no later");
    }
  }

  @Test
  void aQuietGroupsWindowClosesOnceStreamTimeIsPastItsEnd() {
    try (var _ = stats().closeAfter(Duration.ZERO).build().start()) {
      writeAt(10, "a", 10);
      in.advanceClock(Duration.ofSeconds(50));
      assertThat(counts()).isEmpty();
      in.advanceClock(Duration.ofSeconds(2));
      assertThat(counts()).containsExactly("a 0: 1");
      in.writeTimetable(rows("a", 59));
      assertThat(rejected.readTimetable().rowCount()).isEqualTo(1);
    }
  }

  @Test
  void byDefaultADeviceMayBeOfflineForAWeekAndThenCatchUpSlowly() {
    long day = Duration.ofDays(1).toSeconds();
    try (var _ = stats().build().start()) {
      for (int days = 0; days <= 19; days++) {
        writeAt(days * day + 10, "online", days * day + 10);
        in.advanceClock(MINUTE);
        if (days == 0 || days == 6 || days == 12) {
          in.writeTimetable(rows("a", days));
        }
        in.advanceClock(days == 19 ? Duration.ofHours(1) : Duration.ZERO);
        assertThat(counts())
            .filteredOn(line -> line.startsWith("a"))
            .isEqualTo(days == 19 ? List.of("a 0: 3") : List.of());
      }
    }
  }

  @Test
  void emptyWindowsRunUntilTheGroupIsForgottenAndNoneRunsTwice() {
    try (var _ =
        stats()
            .windows(Windows.of(MINUTE).keepingEmpty())
            .closeAfter(Duration.ZERO)
            .forgetGroupsAfter(Duration.ofSeconds(200))
            .build()
            .start()) {
      writeAt(10, "a", 10);
      in.advanceClock(Duration.ofSeconds(600));
      assertThat(counts()).containsExactly("a 0: 1", "a 60: 0", "a 120: 0");
      in.writeTimetable(rows("a", 170, 605));
      in.advanceClock(MINUTE);
      assertThat(counts()).containsExactly("a 600: 1");
      assertThat(rejected.readTimetable().rowCount()).isEqualTo(1);
    }
  }

  @Test
  void aGroupIsForgottenAfterItsWakeUpAndGivesAllThatItsStepsHold() {
    try (var processor =
        job(new Bursts())
            .then(new Stats("count"))
            .duration(Duration.ofHours(1))
            .forgetGroupsAfter(Duration.ofSeconds(20))
            .build()
            .start()) {
      writeAt(10, "a", 5, 10);
      in.advanceClock(Duration.ofSeconds(50));
      assertThat(processor.summary().groups()).isEqualTo(1);
      in.advanceClock(Duration.ofSeconds(10));
      assertThat(out.readTimetable().longs("sum").toList()).containsExactly(2L);
      assertThat(processor.summary().groups()).isZero();
    }
  }

  @Test
  void aLaterStepsWindowWaitsForWhatTheStepBeforeMayStillGive() {
    try (var _ =
        stats()
            .duration(Duration.ofMinutes(10))
            .then(new WindowStep(Windows.of(MINUTE).keepingEmpty()))
            .then(new Stats("count"))
            .closeAfter(Duration.ZERO)
            .build()
            .start()) {
      writeAt(10, "a", 10);
      writeAt(1100, "a", 1100);
      in.advanceClock(Duration.ofSeconds(90));
      assertThat(counts()).hasSize(10).startsWith("a 0: 1").endsWith("a 540: 0");
      in.advanceClock(Duration.ofSeconds(20));
      assertThat(counts()).hasSize(10).startsWith("a 600: 1");
      assertThat(rejected.readTimetable().isEmpty()).isTrue();
    }
  }

  @Test
  void aGroupsLaterRowClosesALaterStepsWindowToo() {
    try (var _ =
        stats()
            .then(new WindowStep(Windows.of(Duration.ofHours(1))))
            .then(new Stats("count"))
            .build()
            .start()) {
      writeAt(3601, "a", 10, 70, 3601);
      in.advanceClock(Duration.ofSeconds(2));
      assertThat(counts()).containsExactly("a 0: 2");
    }
  }

  @Test
  void aGapOfOverAMillionEmptyWindowsIsSkippedWithANotice() {
    List<String> notices = new ArrayList<>();
    RunListener listener =
        new RunListener() {
          @Override
          public void notice(String message) {
            notices.add(message);
          }
        };
    try (var processor =
        stats()
            .windows(Windows.of(Duration.ofSeconds(1)).keepingEmpty())
            .listener(listener)
            .build()) {
      writeAt(2_000_010, "a", 0, 2_000_000, 2_000_002);
      processor.drain();
    }
    assertThat(counts()).containsExactly("a 0: 1", "a 2000000: 1", "a 2000001: 0", "a 2000002: 1");
    assertThat(notices).singleElement().asString().contains("over a million empty windows");
  }

  @Test
  void aLateRowIsSortedIntoAnOpenWindowThatHoldsNoRows() {
    try (var processor =
        job(new Filter("x >= 0"))
            .then(new Stats("x"))
            .duration(Duration.ofHours(1))
            .build()
            .start()) {
      writeAt(1000, "a", LongStream.range(100, 1000).toArray());
      in.advanceClock(Duration.ofSeconds(2));
      in.writeTimetable(rows("a", 1001));
      assertThat(processor.summary().waiting()).isLessThan(64);
      writeAt(3700, "a", 7, 3700);
      in.advanceClock(Duration.ofSeconds(2));
      Row result = out.readTimetable().row(0);
      assertThat(List.of(result.getLong("count"), result.getLong("first"), result.getLong("last")))
          .containsExactly(902L, 7L, 1001L);
      assertThat(processor.summary().late()).isZero();
    }
  }

  @Test
  void aLateRepeatIsDroppedAndAnyOtherLateRowIsRejected() {
    try (var processor = job(new Dedupe()).then(new Stats("x")).duration(MINUTE).build().start()) {
      writeAt(70, "a", 10, 70);
      in.advanceClock(Duration.ofSeconds(2));
      in.writeTimetable(rows("a", 10));
      assertThat(processor.summary().rejected()).isZero();
      in.writeTimetable(rows("a", 11));
      assertThat(processor.summary().rejected()).isEqualTo(1);
    }
  }

  @Test
  void inArrivalOrderAStepThatGoesByTimeStillGetsNoRowOutOfOrder() {
    in.options(ReadOptions.DEFAULTS.withOrder(Order.ARRIVAL));
    try (var _ = job(new Counter("x")).build().start()) {
      writeAt(100, "a", 10, 30);
      in.writeTimetable(rows("a", 20));
      in.writeTimetable(rows("a", 45));
      assertThat(out.readTimetable().longs("delta").toList()).containsExactly(null, 20L, 15L);
      assertThat(rejected.readTimetable().rowCount()).isEqualTo(1);
    }
  }

  @Test
  void aRowForAClosedWindowIsRejectedBeforeItMovesACounter() {
    try (var _ =
        job(new Counter("x"))
            .then(new Stats("delta"))
            .windows(Windows.of(MINUTE).keepingEmpty())
            .closeAfter(Duration.ZERO)
            .build()
            .start()) {
      writeAt(20, "a", 10, 20);
      in.advanceClock(Duration.ofSeconds(230));
      in.writeTimetable(rows("a", 100));
      in.writeTimetable(rows("a", 250));
      in.advanceClock(MINUTE);
      assertThat(out.readTimetable().longs("sum").toList())
          .containsExactly(10L, null, null, null, 230L);
      assertThat(rejected.readTimetable().rowCount()).isEqualTo(1);
    }
  }

  @Test
  void aScheduledRunLeavesItsNewestTimeOpenForMoreRows() {
    try (var processor = job(new Retime(Span.of(MINUTE), Retime.Method.PREVIOUS)).build()) {
      writeAt(1000, "a", 0, 60);
      in.advanceClock(MINUTE);
      processor.runToEnd();
      in.writeTimetable(rows("a", 60).with("x", LongColumn.of(7)));
      processor.drain();
      assertThat(out.readTimetable().longs("x").toList()).containsExactly(0L, 7L);
    }
  }

  @Test
  void aResultThatCannotJoinALaterWindowIsSetAside() {
    StatelessFunction changesType =
        window ->
            window
                .summary(1)
                .with(
                    "x",
                    window.longs("x").getLong(0) == 70
                        ? DoubleColumn.of(0.5)
                        : LongColumn.of((1L << 53) + 1));
    writeAt(1000, "a", 10, 70, 130);
    try (var processor =
        job(changesType)
            .then(new WindowStep(Windows.ofRows(5)))
            .then(new Stats("x"))
            .duration(MINUTE)
            .build()) {
      assertThat(processor.drain().rejectedBySteps()).isEqualTo(1);
    }
    assertThat(counts()).containsExactly("a 120: 2");
  }

  @Test
  void aCountOfWindowsIsOfTheFirstThatAreCut() {
    try (var processor =
        job(new Cumsum("x"))
            .then(new Stats("sum"))
            .windows(Windows.of(Duration.ofMinutes(2)).step(MINUTE))
            .build()) {
      writeAt(1000, "a", 10, 70, 500, 900);
      processor.executeAvailable(2);
      assertThat(counts()).containsExactly("a -60: 1", "a 0: 2");
      processor.executeAvailable(1);
      assertThat(counts()).containsExactly("a 60: 1");
      processor.drain();
      assertThat(counts()).containsExactly("a 420: 1", "a 480: 1", "a 840: 1", "a 900: 1");
    }
  }

  @Test
  void rowsThatAStepMovesOutOfTheirWindowNeedTheStepWindow() {
    StatelessFunction earlier =
        window ->
            window.withTimes(
                TimeColumn.ofNanos(
                    IntStream.range(0, window.rowCount())
                        .mapToLong(row -> window.times().nanos(row) - 30_000_000_000L)
                        .toArray()));
    writeAt(1000, "a", 40, 70, 100, 130);
    try (var processor = job(earlier).then(new Stats("x")).duration(MINUTE).build()) {
      assertThatThrownBy(processor::drain)
          .hasMessageContaining("stats got a row of")
          .hasMessageContaining("then window duration=");
    }
    try (var processor =
        job(earlier).then(new WindowStep(Windows.of(MINUTE))).then(new Stats("x")).build()) {
      processor.drain();
    }
    assertThat(counts()).containsExactly("a 0: 2", "a 60: 2");
  }

  private ProcessorBuilder job(StreamFunction<?> first) {
    return EventStreamProcessor.builder(in, first).groupBy("key").output(out).rejected(rejected);
  }

  private ProcessorBuilder stats() {
    return job(new Stats("x")).duration(MINUTE);
  }

  /** Writes rows once the clock shows so many seconds. */
  private void writeAt(long clock, String key, long... seconds) {
    in.advanceClock(Duration.between(in.now(), START.plusSeconds(clock)));
    in.writeTimetable(rows(key, seconds));
  }

  private static Timetable rows(String key, long... seconds) {
    return Timetable.builder()
        .times(Arrays.stream(seconds).mapToObj(START::plusSeconds).toList())
        .longs("x", seconds)
        .column("key", Column.repeat(ColumnType.TEXT, key, seconds.length))
        .build();
  }

  /** The results since the last look, as "key second: count". */
  private List<String> counts() {
    List<String> lines = new ArrayList<>();
    for (Row row : out.readTimetable()) {
      lines.add(
          "%s %d: %d"
              .formatted(
                  row.getText("key"),
                  Duration.between(START, row.time()).toSeconds(),
                  row.getLong("count")));
    }
    return lines;
  }
}
