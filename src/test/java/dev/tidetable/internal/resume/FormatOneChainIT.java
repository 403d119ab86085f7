package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.FillMissing;
import dev.tidetable.builtin.Length;
import dev.tidetable.builtin.Movmean;
import dev.tidetable.builtin.Output;
import dev.tidetable.builtin.Stats;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Resumes a chain of built-ins from format 1, in the middle of a day on which the clocks change,
 * and at another parallelism.
 *
 * <p>Release 0.1.0 made each fixture from the events above the blank line of events.txt, of which
 * one is broken, and the last came once its day had closed. The command was:
 *
 * <pre>
 * tidetable run fillmissing column=x then movmean column=x length=3 keep=all \\
 *     then cumsum column=mean keep=all then stats column=sum --duration 1d \\
 *     --zone Europe/Berlin --group-by key --parallelism 2 --checkpoint-every 10m --ui PORT ...
 * </pre>
 *
 * <p>One run was stopped by SIGTERM, and one by the request that {@code flink stop} sends, which
 * gives a canonical savepoint. The third had parallelism 3 and no {@code stats}, so that its rows
 * show their arrays. It was asked for a checkpoint, and then killed. Nothing was committed before
 * those moments, so each journal holds all the results so far. In each _metadata, the folder in the
 * labels of the inlined state was renamed.
 */
@Timeout(120)
class FormatOneChainIT {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
  private static final LocalDate OPEN_DAY = LocalDate.of(2024, 3, 31);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String BROKEN = "{\"x\":\"broken";
  private static final String LATE_BEFORE = "{\"x\":1000.5,\"wave\":[]}";
  private static final String LATE_AFTER = "{\"x\":2000.5,\"wave\":[]}";

  private final KafkaFixture kafka = TestBroker.shared();
  private FormatOneFixture fixture;
  private Path state;

  private record Event(int partition, long millis, String key, String body) {
    static Event parse(String line) {
      String[] parts = line.split(" ", 4);
      return new Event(Integer.parseInt(parts[0]), Long.parseLong(parts[1]), parts[2], parts[3]);
    }

    ZonedDateTime dayStart() {
      return Instant.ofEpochMilli(millis).atZone(BERLIN).truncatedTo(ChronoUnit.DAYS);
    }
  }

  /** An event with what the first three steps make of it. */
  private record Total(Event event, double x, double mean, double sum) {}

  @BeforeEach
  void nameTheFolder(@TempDir Path dir) {
    state = dir.resolve("state");
  }

  @AfterEach
  void deleteTopics() {
    fixture.deleteTopics(kafka);
  }

  @Test
  void aSavepointGivesOnlyTheDaysThatWereOpen() throws IOException {
    ProcessorBuilder run = install("stopped", /* withReceipts= */ true);
    run.then(new Stats("sum")).parallelism(3).build().runToEnd();
    // This start reads the state in the format to which the first has changed it.
    run.parallelism(2).build().drain();

    assertThat(results("count", "first", "last", "sum"))
        .containsExactlyInAnyOrderElementsOf(days(OPEN_DAY));
    assertThat(rejected()).containsExactly(LATE_AFTER);
  }

  @Test
  void aCanonicalSavepointIsRestoredByItsPath() throws IOException {
    ProcessorBuilder run = install("canonical", /* withReceipts= */ false);
    Path savepoint = FormatOneFixture.RESOURCES.resolve(fixture.name()).resolve("savepoint");
    run.then(new Stats("sum")).restore(savepoint.toUri().toString()).parallelism(1).build().drain();

    assertThat(results("count", "first", "last", "sum"))
        .containsExactlyInAnyOrderElementsOf(days(LocalDate.MIN));
    assertThat(rejected()).containsExactlyInAnyOrder(BROKEN, LATE_BEFORE, LATE_AFTER);
  }

  @Test
  void aCheckpointSendsItsUncommittedJournalAgain() throws IOException {
    install("killed", /* withReceipts= */ false).parallelism(2).build().drain();

    List<String> expected = new ArrayList<>();
    for (Total row : totals()) {
      Event event = row.event();
      // The run has stored that this column is text, as every array was then.
      JsonNode wave = TextNode.valueOf(JSON.readTree(event.body()).get("wave").toString());
      expected.add(line(event.key(), event.millis(), row.x(), row.mean(), row.sum(), wave));
    }
    assertThat(results("x", "mean", "sum", "wave")).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(rejected()).containsExactlyInAnyOrder(BROKEN, LATE_BEFORE, LATE_AFTER);
  }

  private ProcessorBuilder install(String kind, boolean withReceipts) throws IOException {
    fixture = new FormatOneFixture("format-1-chain/" + kind, "chain-" + kind);
    kafka.createTopic(fixture.in(), 3, Map.of());
    kafka.createTopic(fixture.out(), 1, Map.of());
    kafka.produce(
        events().stream()
            .map(event ->
                KafkaFixture.event(
                    fixture.in(), event.partition(), event.millis(), event.key(), event.body()))
            .toList());
    fixture.install(kafka, state, withReceipts);
    Output all = Output.DEFAULT.keepingAll();
    return EventStreamProcessor.builder(
            KafkaStream.of(kafka.bootstrap(), fixture.in())
                .options(ReadOptions.DEFAULTS.withZone(BERLIN)),
            new FillMissing("x"))
        .then(new Movmean("x", Length.of(3), all))
        .then(new Cumsum("mean", all))
        .output(KafkaStream.of(kafka.bootstrap(), fixture.out()))
        .duration(Duration.ofDays(1))
        .groupBy("key")
        .name(fixture.run())
        .state(state);
  }

  private static List<Event> events() throws IOException {
    return Files.readAllLines(FormatOneFixture.RESOURCES.resolve("format-1-chain/events.txt"))
        .stream()
        .filter(line -> !line.isEmpty())
        .map(Event::parse)
        .toList();
  }

  private static List<Total> totals() throws IOException {
    List<Event> good = new ArrayList<>(events());
    good.removeIf(event -> List.of(BROKEN, LATE_BEFORE, LATE_AFTER).contains(event.body()));
    good.sort(Comparator.comparingLong(Event::millis));
    List<Total> totals = new ArrayList<>();
    for (Event event : good) {
      List<Total> before =
          totals.stream().filter(row -> row.event().key().equals(event.key())).toList().reversed();
      JsonNode given = JSON.readTree(event.body()).get("x");
      double x = given.isNull() ? before.getFirst().x() : given.asDouble();
      double mean =
          (x + before.stream().limit(2).mapToDouble(Total::x).sum())
              / Math.min(3, before.size() + 1);
      totals.add(new Total(event, x, mean, mean + before.stream().mapToDouble(Total::mean).sum()));
    }
    return totals;
  }

  private static List<String> days(LocalDate from) throws IOException {
    Map<String, List<Total>> windows =
        totals().stream()
            .filter(row -> !row.event().dayStart().toLocalDate().isBefore(from))
            .collect(Collectors.groupingBy(row -> row.event().key() + row.event().dayStart()));
    return windows.values().stream()
        .map(rows ->
            line(
                rows.getFirst().event().key(),
                rows.getFirst().event().dayStart().toInstant().toEpochMilli(),
                rows.size(),
                rows.getFirst().sum(),
                rows.getLast().sum(),
                rows.stream().mapToDouble(Total::sum).sum()))
        .toList();
  }

  private List<String> results(String... fields) throws IOException {
    List<String> lines = new ArrayList<>();
    for (var result : kafka.readCommitted(fixture.out())) {
      JsonNode body = JSON.readTree(result.value());
      Object[] cells =
          Stream.of(fields)
              .map(body::required)
              .map(cell -> cell.isNumber() ? cell.numberValue() : cell)
              .toArray();
      lines.add(line(KafkaFixture.text(result.key()), result.timestamp(), cells));
    }
    return lines;
  }

  private List<String> rejected() {
    return kafka.readCommitted(fixture.out() + ".rejected").stream()
        .map(event -> KafkaFixture.text(event.value()))
        .toList();
  }

  private static String line(String key, long millis, Object... cells) {
    return key
        + " "
        + Instant.ofEpochMilli(millis)
        + " "
        + Stream.of(cells)
            .map(cell ->
                cell instanceof Number number ? "%.6f".formatted(number.doubleValue()) : cell)
            .toList();
  }
}
