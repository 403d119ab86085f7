package dev.tidetable.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.function.StatelessFunction;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.engine.Counts.Figure;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.progress.Control;
import dev.tidetable.internal.progress.Hold;
import dev.tidetable.internal.progress.InputProgress;
import dev.tidetable.internal.progress.LookAhead;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.GroupId;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Options;
import dev.tidetable.options.Late;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WindowEngineTest implements EngineOutput, InstantSource {
  private static final long SECOND = 1_000_000_000L;

  private final List<List<Object>> windows = new ArrayList<>();
  private final List<String> rejected = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();
  private Instant now = Instant.parse("2024-01-01T00:00:00Z");
  private Duration delay = Duration.ofSeconds(1);
  private long place;
  private WindowEngine engine;

  @Test
  void aRowIsLateOnlyOnceTheFunctionHasALaterOneOfItsGroup() {
    start(2, null, null, Late.KEEP, null);
    add("a", 5, 9);
    add("b", 5);
    engine.advance(9 * SECOND);
    add("b", 3);
    assertThat(notices).isEmpty();

    add("a", 10, 7);
    engine.advance(10 * SECOND);
    assertThat(windows).containsExactly(List.of(5L, 9L), List.of(3L, 5L), List.of(7L, 10L));
    assertThat(notices)
        .singleElement()
        .asString()
        .contains("00:00:07Z of group a is late", "joins the next window");
    assertThat(engine.counts().get(Figure.LATE)).isEqualTo(1);
    assertThat(engine.counts().get(Figure.ENOUGH_DELAY_MILLIS)).isEqualTo(3000);
  }

  @Test
  void lateRowsCanBeRejectedOrFailTheRun() {
    start(1, null, null, Late.REJECT, null);
    add("a", 5);
    engine.advance(9 * SECOND);
    add("a", 4, 6);
    assertThat(windows).containsExactly(List.of(5L), List.of(6L));
    assertThat(rejected).singleElement().asString().startsWith("[4] late");

    start(1, null, null, Late.FAIL, null);
    add("a", 5);
    engine.advance(9 * SECOND);
    assertThatThrownBy(() -> add("a", 1))
        .hasMessageContaining("is late")
        .hasMessageContaining("--max-delay 10s");
  }

  @Test
  void aTimeWindowClosesOnlyOnALaterRowOfItsOwnGroup() {
    start(1, Duration.ofSeconds(10), null, Late.KEEP, null);
    add("a", 1, 2);
    add("b", 3, 45);
    engine.advance(Watermarks.END);
    pass(Duration.ofDays(1));
    assertThat(windows).containsExactly(List.of(3L));
    assertThat(engine.counts().get(Figure.OPEN_WINDOWS)).isEqualTo(2);

    add("b", 4);
    assertThat(rejected).singleElement().asString().contains("its time window has closed");
    engine.advance(Watermarks.FINAL);
    assertThat(windows).containsExactly(List.of(3L), List.of(1L, 2L), List.of(45L));
  }

  @Test
  void theEndOfARunLeavesATimeWindowOpenForRowsWithinALongDelay() {
    delay = Duration.ofSeconds(20);
    start(1, Duration.ofSeconds(10), null, Late.KEEP, null);
    runToEnd("a", 1, 12, 25, 31);
    assertThat(windows).containsExactly(List.of(1L));
    runToEnd("a", 15);
    assertThat(rejected).isEmpty();
    now = now.plus(delay);
    runToEnd("b", 32);
    assertThat(windows).containsExactly(List.of(1L), List.of(12L, 15L), List.of(25L));
  }

  @Test
  void theEndOfARunReleasesNoRowThatIsAheadOfTheClock() {
    start(1, Duration.ofSeconds(10), null, Late.KEEP, null);
    long present = now.getEpochSecond();
    runToEnd("a", 1, 10, present + 1, present + 1800);
    assertThat(windows).containsExactly(List.of(1L));
  }

  @Test
  void theAdvisedDelayCoversTheTimeSinceALaterRowWasReleased() {
    start(1, null, null, Late.FAIL, null);
    add("a", 5);
    engine.advance(5 * SECOND);
    for (int second = 0; second < 100; second++) {
      pass(Duration.ofSeconds(1));
      add("a", 5);
      engine.advance(5 * SECOND + second);
    }
    assertThatThrownBy(() -> add("a", 4)).hasMessageContaining("--max-delay 2m");
  }

  @Test
  void aForgottenGroupNeverHasAWindowTwice() {
    start(1, Duration.ofSeconds(10), null, Late.KEEP, Duration.ofMinutes(1));
    add("a", 1);
    engine.advance(5 * SECOND);
    pass(Duration.ofMinutes(1));
    assertThat(engine.counts().get(Figure.GROUPS)).isZero();
    add("a", 2);
    engine.advance(Watermarks.FINAL);
    assertThat(windows).containsExactly(List.of(1L));
    assertThat(rejected).singleElement().asString().startsWith("[2] late");
  }

  @Test
  void neitherABacklogNorAnOutageCountsAsSilence() {
    start(1, Duration.ofHours(1), Duration.ofSeconds(5), Late.KEEP, null);
    engine.hear(new Control.CaughtUp(0, 2, Control.CaughtUp.NEVER));
    engine.advance(100 * SECOND);
    add("a", 1);
    long began = now.toEpochMilli();
    pass(Duration.ofMinutes(1));
    engine.hear(new Control.CaughtUp(0, 2, now.toEpochMilli()));
    pass(Duration.ZERO);
    assertThat(windows).as("while one reader is behind").isEmpty();

    for (int reader = 0; reader < 2; reader++) {
      engine.hear(new Control.Outage(began + 4000, now.toEpochMilli()));
      engine.hear(new Control.CaughtUp(reader, 2, now.toEpochMilli()));
    }
    pass(Duration.ofSeconds(1));
    assertThat(windows).as("after four seconds in which the broker answered").isEmpty();
    for (int reader = 0; reader < 2; reader++) {
      engine.hear(new Control.CaughtUp(reader, 2, now.toEpochMilli()));
    }
    pass(Duration.ZERO);
    assertThat(windows).containsExactly(List.of(1L));
  }

  @Test
  void aGroupThatIsInOrderIsNotHeldBackByItsStragglers() {
    start(1, null, null, Late.FAIL, null);
    Batch backlog =
        Batch.numbered(rows("a", 100).concat(rows("b", 1, 2, 3)).concat(rows("c", 7, 5)), 0);
    LookAhead look = new LookAhead(LookAhead.Mark.NONE, 0, 0, List.of("key"), delay, 100);
    look.see(backlog, backlog.size());
    look.take().forEach(engine::hear);
    engine.advance(200 * SECOND);
    for (int row = 0; row < backlog.size(); row++) {
      engine.add(GroupedBatch.of(backlog.slice(row, row + 1), List.of("key")));
      assertThat(engine.counts().get(Figure.WAITING)).isLessThanOrEqualTo(1);
    }
    assertThat(windows.stream().map(window -> window.get(0)))
        .containsExactly(100L, 1L, 2L, 3L, 5L, 7L);
  }

  @Test
  void anEventWithRowsBeforeItsFirstStragglerKeepsTheHold() {
    start(1, null, null, Late.FAIL, null);
    Batch backlog = new Batch(rows("a", 50, 60, 10, 20), new long[] {0, 1, 1, 2});
    LookAhead look = new LookAhead(LookAhead.Mark.NONE, 0, 0, List.of("key"), delay, 100);
    look.see(backlog, 3);
    look.take().forEach(engine::hear);
    engine.advance(58 * SECOND);
    engine.add(GroupedBatch.of(backlog.slice(0, 3), List.of("key")));
    engine.add(GroupedBatch.of(backlog.slice(3, 4), List.of("key")));
    assertThat(windows.stream().map(window -> window.get(0))).containsExactly(10L, 20L, 50L);
  }

  private void runToEnd(String key, long... seconds) {
    engine.advance(Watermarks.NONE);
    InputProgress reader = new InputProgress(delay, true, 1000, 1000, this);
    reader.assign(0, 0, 1);
    reader.stopAt(0, 1L);
    reader.stopsAsOf(now.toEpochMilli(), /* holdsMerge= */ false);
    reader.fetched(0, rows(key, seconds).times(), 1);
    add(key, seconds);
    engine.hear(reader.takePresentEnd());
    engine.advance(reader.watermark());
  }

  @Test
  void anExplicitWaitClosesATimeWindowAfterSilenceInItsGroup() {
    start(1, Duration.ofHours(1), Duration.ofSeconds(5), Late.KEEP, null);
    engine.advance(100 * SECOND);
    for (int second = 1; second <= 3; second++) {
      add("a", second);
      pass(Duration.ofSeconds(4));
    }
    assertThat(windows).isEmpty();
    pass(Duration.ofSeconds(1));
    assertThat(windows).containsExactly(List.of(1L, 2L, 3L));
  }

  @Test
  void aShortRowWindowRunsOnceItsFirstRowHasWaitedButTakesNoUnreleasedRow() {
    start(100, null, Duration.ofSeconds(5), Late.KEEP, null);
    add("a", 1, 2, 50);
    pass(Duration.ofSeconds(60));
    engine.advance(10 * SECOND);
    pass(Duration.ofSeconds(4));
    add("a", 3);
    assertThat(windows).isEmpty();
    pass(Duration.ofSeconds(1));
    assertThat(windows).containsExactly(List.of(1L, 2L, 3L));
  }

  @Test
  void aSilentGroupIsForgottenAfterItsRowsHaveRun() {
    start(100, null, null, Late.KEEP, Duration.ofMinutes(1));
    add("a", 1);
    engine.advance(10 * SECOND);
    pass(Duration.ofSeconds(30));
    add("b", 2);
    pass(Duration.ofSeconds(30));
    assertThat(windows).containsExactly(List.of(1L));
    assertThat(engine.counts().get(Figure.GROUPS)).isEqualTo(1);
  }

  @Test
  void countedWindowsAreTheEarliestOfAllGroups() {
    start(2, null, null, Late.KEEP, null);
    engine.allow(2, Watermarks.NONE);
    add("a", 1, 2, 7, 8);
    add("b", 3, 4, 5, 6);
    engine.advance(Watermarks.END);
    assertThat(windows).containsExactly(List.of(1L, 2L), List.of(3L, 4L));
    engine.allow(1, engine.heldBack());
    assertThat(windows).hasSize(3).last().isEqualTo(List.of(5L, 6L));
  }

  @Test
  void waitingRowsGainNewColumnsAndWidenButNeverChangeAValue() {
    start(3, null, null, Late.KEEP, null);
    add(rows("a", 1));
    add(rows("a", 3).with("value", DoubleColumn.of(3.5)).with("note", TextColumn.of("new")));
    add(rows("a", 2).with("value", LongColumn.of((1L << 53) + 1)));
    engine.advance(Watermarks.END);
    assertThat(windows).containsExactly(List.of(1.0, 3.5));
    assertThat(rejected).singleElement().asString().contains("would change");
  }

  @Test
  void noTimerClosesAWindowThatAStragglerIsKnownToBelongTo() {
    start(50, Duration.ofMinutes(1), null, Late.REJECT, null);
    engine.hear(
        new Control.Held(
            GroupId.of("a"), new Hold(1, 1, 2, Duration.ofSeconds(20).toNanos(), new long[0])));
    add("a", 10);
    engine.advance(Duration.ofDays(8).toNanos());
    assertThat(windows).isEmpty();
    add("a", 20);
    assertThat(windows).containsExactly(List.of(10L, 20L));
  }

  @Test
  void wholeAndFloatingNumbersAreOneGroupAndMissingIsItsOwn() {
    assertThat(GroupId.of(1.0)).isEqualTo(GroupId.of(1L));
    assertThat(Stream.of(null, "", "\\N", "null").map(GroupId::of)).doesNotHaveDuplicates();
    assertThat(GroupId.of(List.of("a,b", "c"))).isNotEqualTo(GroupId.of(List.of("a", "b,c")));
    assertThat(GroupId.toKey(GroupId.of("a\\,N"))).isEqualTo("a\\,N");
    assertThat(GroupId.toKey(GroupId.of(null))).isNull();
  }

  private void start(
      int rows, Duration duration, Duration maxWait, Late late, Duration forgetAfter) {
    StatelessFunction unchanged = window -> window;
    engine =
        new WindowEngine(
            WindowSpec.of(
                Options.NONE
                    .with(WindowSpec.WINDOWS, WindowSpec.rowsOr(rows, duration))
                    .with(WindowSpec.GROUP_BY, List.of("key"))
                    .with(FeedRequest.MAX_DELAY, delay)
                    .with(WindowSpec.MAX_WAIT, maxWait)
                    .with(WindowSpec.LATE, late)
                    .with(WindowSpec.FORGET_AFTER, forgetAfter),
                /* takesLateRows= */ false),
            new Chain(List.of(unchanged)),
            new HeapStore(),
            this,
            this);
  }

  /** Each row's value is its time in seconds. */
  private static Timetable rows(String key, long... seconds) {
    return Timetable.builder()
        .times(Arrays.stream(seconds).mapToObj(Instant::ofEpochSecond).toList())
        .longs("value", seconds)
        .column("key", Column.repeat(ColumnType.TEXT, key, seconds.length))
        .build();
  }

  private void add(String key, long... seconds) {
    add(rows(key, seconds));
  }

  private void add(Timetable rows) {
    engine.add(GroupedBatch.of(Batch.numbered(rows, place), List.of("key")));
    place += rows.rowCount();
  }

  private void pass(Duration time) {
    now = now.plus(time);
    engine.tick();
  }

  @Override
  public Instant instant() {
    return now;
  }

  @Override
  public void rejectedByStep(String step, String groupId, Timetable rows, String reason) {
    throw new AssertionError(reason);
  }

  @Override
  public void results(String output, String groupId, Timetable results, Batch window) {
    windows.add(new ArrayList<>(results.column("value").toList()));
  }

  @Override
  public void rejected(String groupId, Batch rows, String reason) {
    rejected.add(rows.rows().column("value").toList() + " " + reason);
  }

  @Override
  public void notice(String message) {
    notices.add(message);
  }
}
