package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.function.Result;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Row;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.Window;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Resumes from state folders of format version 1: one with a savepoint, and one with the checkpoint
 * that a killed run left, whose state is in files of its own. The same events are written again.
 *
 * <p>Release 0.1.0 made both, by running {@link #processor} on the stored events. The killed run
 * had {@code execution.checkpointing.data-inline-threshold: 0}, and ended after one checkpoint.
 */
@Timeout(120)
class FormatOneIT {

  private static final String STOPPED = "format-1";
  private static final String KILLED = "format-1-killed";
  private static final String RUN = "format-one";
  private static final String IN = RUN + "-in";
  private static final String OUT = RUN + "-out";

  private static final long FIRST_MILLIS = 1_700_000_000_000L;

  /** Two groups, each with a window of four that has run and one row that waits. */
  private static final int STORED_EVENTS = 10;

  private static final int STORED_RESULTS = 8;
  private static final int ALL_EVENTS = 16;

  private final KafkaFixture kafka = TestBroker.shared();
  private Path state;

  /** A group's state. */
  public record Seen(long rows, double total, List<String> labels) {}

  /** Passes rows on, with what their group had seen before their window. */
  public record Recall() implements StreamFunction<Seen> {
    @Override
    public Seen init() {
      return new Seen(0, 0, List.of());
    }

    @Override
    public Result<Seen> apply(Window window, Seen seen) {
      String[] before = new String[window.rowCount()];
      Arrays.fill(before, seen.rows() + " " + seen.total() + " " + seen.labels());
      List<String> labels = new ArrayList<>(seen.labels());
      double total = seen.total();
      for (Row row : window) {
        labels.add(row.getText("label"));
        total += row.getDouble("level");
      }
      return Result.of(
          window.with("before", TextColumn.of(before)),
          new Seen(seen.rows() + window.rowCount(), total, labels));
    }

    @Override
    public Columns columns() {
      return Columns.all().typed("due", ColumnType.TIME);
    }
  }

  @BeforeEach
  void writeTheStoredEvents(@TempDir Path dir) {
    state = dir.resolve("state");
    kafka.createTopic(IN, 1, Map.of());
    kafka.createTopic(OUT, 1, Map.of());
    write(0, STORED_EVENTS);
  }

  @AfterEach
  void deleteTopics() {
    new FormatOneFixture(STOPPED, RUN).deleteTopics(kafka);
  }

  @ParameterizedTest
  @ValueSource(strings = {STOPPED, KILLED})
  void goesOnFromCommittedResults(String fixture) throws IOException {
    install(fixture, /* withReceipts= */ true);
    assertThat(resume()).isEqualTo(expected(STORED_RESULTS));
  }

  @ParameterizedTest
  @ValueSource(strings = {STOPPED, KILLED})
  void sendsTheJournalAgainIfItsReceiptWasNeverCommitted(String fixture) throws IOException {
    install(fixture, /* withReceipts= */ false);
    assertThat(resume()).isEqualTo(expected(0));
  }

  @Test
  void aFileThatIsCutShortIsNamedEvenWithNoChecksum() throws IOException {
    install(KILLED, /* withReceipts= */ true);
    List<Path> files;
    try (Stream<Path> all = Files.walk(state.resolve("start-1"))) {
      files = all.filter(Files::isRegularFile).toList();
    }
    assertThat(files).hasSizeGreaterThan(1);
    for (Path file : files) {
      byte[] intact = Files.readAllBytes(file);
      Files.write(file, Arrays.copyOf(intact, intact.length / 2));
      assertThatThrownBy(() -> processor().runToEnd()).hasMessageStartingWith(file + " is damaged");
      Files.write(file, intact);
    }
  }

  private void install(String fixture, boolean withReceipts) throws IOException {
    new FormatOneFixture(fixture, RUN).install(kafka, state, withReceipts);
    write(STORED_EVENTS, ALL_EVENTS);
  }

  private List<String> resume() {
    assertThat(processor().runToEnd().rowsIn()).isEqualTo(ALL_EVENTS - STORED_EVENTS);
    return kafka.readCommitted(OUT).stream()
        .map(row -> row.timestamp() + KafkaFixture.text(row.key()) + KafkaFixture.text(row.value()))
        .sorted()
        .toList();
  }

  private static List<String> expected(int from) {
    List<String> before = List.of("4 14.0 [é0, é2, é4, é6]", "4 18.0 [é1, é3, é5, é7]");
    return IntStream.range(from, ALL_EVENTS)
        .mapToObj(i ->
            "%dk%d{%s,\"before\":\"%s\"}"
                .formatted(
                    FIRST_MILLIS + i,
                    i % 2,
                    fields(i),
                    i < STORED_RESULTS ? "0 0.0 []" : before.get(i % 2)))
        .toList();
  }

  private static String fields(int i) {
    return "\"count\":%s,\"level\":%d.5,\"ok\":%b,\"label\":\"é%d\",\"due\":\"2024-01-01T00:00:%02d.000000001Z\""
        .formatted(i % 3 == 2 ? null : i, i, i % 3 == 0, i, i);
  }

  private void write(int from, int to) {
    kafka.produce(
        IntStream.range(from, to)
            .mapToObj(i ->
                KafkaFixture.event(IN, 0, FIRST_MILLIS + i, "k" + i % 2, "{" + fields(i) + "}"))
            .toList());
  }

  private EventStreamProcessor processor() {
    return EventStreamProcessor.builder(KafkaStream.of(kafka.bootstrap(), IN), new Recall())
        .output(KafkaStream.of(kafka.bootstrap(), OUT))
        .name(RUN)
        .groupBy("key")
        .rows(4)
        .checkpointEvery(Duration.ofMinutes(10))
        .state(state)
        .build();
  }
}
