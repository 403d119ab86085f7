package dev.tidetable.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.example.Samples.START;
import static org.example.Samples.all;
import static org.example.Samples.numbered;
import static org.example.Samples.sumsByKey;

import dev.tidetable.function.StatelessFunction;
import dev.tidetable.stream.EventStream;
import dev.tidetable.stream.FileStream;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.StreamKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.example.Picky;
import org.example.RunningSum;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The processor on streams that need no broker. */
@Timeout(60)
class ProcessorTest {
  @TempDir Path dir;
  private final InMemoryStream out = InMemoryStream.create();

  private ProcessorBuilder sums(EventStream in) {
    return EventStreamProcessor.builder(in, new RunningSum("x")).groupBy("key").output(out);
  }

  @ParameterizedTest
  @EnumSource(names = {"MEMORY", "TEST", "FILE"})
  void eachCallGoesOnAndTheStreamKeepsItsOwnPosition(StreamKind kind) {
    EventStream in = kind.of(numbered(0, 100), dir).rows(10);
    assertThat(in.readTimetable()).isEqualTo(numbered(0, 10));
    try (EventStreamProcessor processor = sums(in).build()) {
      assertThat(processor.execute(3).rowsOut()).isEqualTo(30);
      assertThat(all(out, "key", "sum")).isEqualTo(sumsByKey(numbered(0, 30)));
      assertThat(processor.runToEnd().rowsOut()).isEqualTo(70);
      in.writeTimetable(numbered(100, 105));
      assertThat(processor.executeAvailable(50).rowsOut()).isEqualTo(5);
    }
    assertThat(all(out, "key", "sum")).isEqualTo(sumsByKey(numbered(0, 105)));
    assertThat(in.readTimetable()).isEqualTo(numbered(10, 20));
    in.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 1000})
  void sumsAreTheSameForEveryWindowSizeAndOrderOfWriting(int rows) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, 2500).boxed().toList());
    Collections.shuffle(order, new Random(rows));
    Timetable shuffled = numbered(0, 2500).take(order.stream().mapToInt(i -> i).toArray());
    for (StreamKind kind : List.of(StreamKind.MEMORY, StreamKind.TEST, StreamKind.FILE)) {
      InMemoryStream results = InMemoryStream.create();
      try (var processor = sums(kind.of(shuffled, dir)).rows(rows).output(results).build()) {
        processor.runToEnd();
      }
      assertThat(results.rows(2500).readTimetable()).isEqualTo(sumsByKey(numbered(0, 2500)));
    }
  }

  @Test
  void runsInTheBackgroundUntilStoppedAndCanStartAgain() {
    InMemoryStream in = InMemoryStream.create().rows(10);
    EventStreamProcessor processor = sums(in).build().start();
    assertThatThrownBy(processor::runToEnd).hasMessageContaining("stop() it first");
    in.writeTimetable(numbered(0, 35));
    Await.until(() -> processor.summary().rowsOut() == 30, "three windows");
    assertThat(processor.stop().rowsOut()).isEqualTo(35);
    processor.start();
    in.writeTimetable(numbered(35, 65));
    Await.until(() -> processor.summary().rowsOut() == 30, "three more windows");
    processor.close();
    processor.close();
    assertThat(all(out, "key", "sum")).isEqualTo(sumsByKey(numbered(0, 65)));
    assertThatThrownBy(processor::start).hasMessage("the processor is closed");
  }

  @Test
  void anErrorInTheBackgroundReachesWhoeverWaits() {
    InMemoryStream in = InMemoryStream.create().rows(1);
    StatelessFunction failing =
        window -> {
          throw new InternalError("no way");
        };
    try (var processor = EventStreamProcessor.builder(in, failing).build().start()) {
      in.writeTimetable(numbered(0, 1));
      assertThatThrownBy(processor::await).hasMessage("no way");
    }
  }

  @Test
  void aFailureNamesTheGroupTheWindowAndTheUsersFramesAndWritesNothing() {
    Path file = dir.resolve("out.csv");
    try (var processor =
        EventStreamProcessor.builder(InMemoryStream.of(numbered(0, 9)), new Picky(7))
            .groupBy("key")
            .output(FileStream.of(file))
            .build()) {
      assertThatThrownBy(processor::runToEnd)
          .hasCauseInstanceOf(IllegalStateException.class)
          .message()
          .matches(
              """
              Picky failed on the window 2024-01-01T00:00:02Z to 2024-01-01T00:00:08Z of group \
              key=k2: java.lang.IllegalStateException: too high: 8
                at org.example.Picky.check\\(Picky.java:\\d+\\)
                at org.example.Picky.apply\\(Picky.java:\\d+\\)\
              """);
    }
    assertThat(file).doesNotExist();
  }

  @Test
  void aTestStreamsClockReleasesRowsAndShortWindows() {
    TestStream in = TestStream.at(START.plusSeconds(4));
    try (var processor = sums(in).maxWait(Duration.ofMinutes(1)).build().start()) {
      in.writeTimetable(numbered(0, 5));
      in.advanceClock(Duration.ofSeconds(59));
      assertThat(out.preview()).isEmpty();
      in.advanceClock(Duration.ofSeconds(3));
      assertThat(all(out, "key", "sum")).isEqualTo(sumsByKey(numbered(0, 5)));
      in.writeTimetable(numbered(1, 2).concat(numbered(7200, 7201)));
      assertThat(processor.summary().late()).isOne();
      assertThat(processor.summary().rejectedLate()).isOne();
      assertThat(processor.summary().unreadable()).isOne();
    }
  }

  @Test
  void aTestStreamLeavesATimeWindowOpenAsATopicDoes() {
    TestStream in = TestStream.of(numbered(0, 90)).duration(Duration.ofMinutes(1));
    try (var processor = sums(in).build()) {
      assertThat(processor.runToEnd().openWindows()).isEqualTo(3);
      assertThat(processor.drain().rowsOut()).isEqualTo(30);
    }
  }

  @Test
  void aTestStreamRefusesAFunctionThatCouldNotBeSentToFlink() {
    Object held = new Object();
    StatelessFunction holding = window -> held.hashCode() == 0 ? window : window.first(1);
    assertThatThrownBy(() -> EventStreamProcessor.builder(TestStream.create(), holding).build())
        .hasMessageContaining("java.lang.Object, which is not Serializable");
  }

  private record Declaring(Columns columns) implements StatelessFunction {
    @Override
    public Timetable apply(Window window) {
      return window;
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MEMORY", "TEST", "FILE"})
  void aFunctionGetsTheColumnsThatItDeclares(StreamKind kind) {
    EventStream in = kind.of(numbered(0, 2).with("unread", LongColumn.of(1, 2)), dir);
    Pipeline.from(in)
        .apply(new Declaring(Columns.only().typed("x", ColumnType.DOUBLE)))
        .untilEnd()
        .to(out);
    assertThat(out.preview()).isEqualTo(numbered(0, 2).with("x", DoubleColumn.of(0, 1)));
    assertThatThrownBy(() ->
            Pipeline.from(in).apply(new Declaring(Columns.only().number("xx"))).untilEnd().to(out))
        .hasMessageContaining("\"xx\"");
  }

  @Test
  void onlyARunBetweenTopicsTakesAStateFolder() {
    assertThatThrownBy(sums(InMemoryStream.create()).state(dir)::build)
        .isInstanceOf(UsageException.class)
        .hasMessageContaining("from one Kafka topic to another");
  }
}
