package dev.tidetable.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.example.Samples.all;
import static org.example.Samples.numbered;
import static org.example.Samples.sumsByKey;

import dev.tidetable.function.Result;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.loader.FunctionLoader;
import dev.tidetable.stream.FileStream;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.FlinkCluster;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.StreamKind;
import dev.tidetable.testing.TestBroker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.example.OnAFile;
import org.example.Picky;
import org.example.Recaman;
import org.example.RunningSum;
import org.example.UntilShutdown;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The processor between topics, and in programs of their own. */
@Timeout(180)
class ProcessorIT {
  private final TestBroker broker = TestBroker.shared();
  private final KafkaStream data = StreamKind.topic().rows(100);
  private final KafkaStream results = StreamKind.topic().rows(100);
  @TempDir Path dir;

  @AfterEach
  void close() {
    data.close();
    results.close();
  }

  private ProcessorBuilder between(StreamFunction<?> function) {
    return EventStreamProcessor.builder(data, function).output(results).state(dir.resolve("state"));
  }

  /** As a user starts a program: with no --add-opens. */
  private static Processes.Launch program(Class<?> main, String... args) {
    return Processes.plainJava(
        System.getProperty("java.class.path"), main.getName(), List.of(args));
  }

  private void assertTheRecamanSums() {
    Timetable sums = Timetable.empty();
    for (int window = 0; window < 10; window++) {
      sums = sums.concat(results.readTimetable());
    }
    assertThat(sums.columnNames()).containsExactlyInAnyOrder("key", "sum");
    assertThat(sums.times()).isEqualTo(Recaman.table().times());
    assertThat(sums.longs("sum").lastOr(0)).isEqualTo(837722);
    assertThat(results.readTimetable()).isEmpty();
  }

  @Test
  void theRecamanProgramPassesTwiceInARow() {
    Timetable table = Recaman.table();
    for (List<Integer> calls : List.of(List.of(10), List.of(4, 6))) {
      data.deleteTopic();
      results.deleteTopic();
      data.writeTimetable(table);
      assertThat(data.readTimetable()).isEqualTo(table.first(100));
      data.stop();
      try (var processor = between(new RunningSum("R")).name(data.name()).fresh().build()) {
        calls.forEach(
            count -> assertThat(processor.execute(count).rowsOut()).isEqualTo(100 * count));
      }
      assertTheRecamanSums();
    }
  }

  @Test
  void anotherProcessGoesOnFromTheStateFolder() {
    data.writeTimetable(Recaman.table());
    try (var processor = between(new RunningSum("R")).build()) {
      processor.execute(4);
    }
    String state = dir.resolve("state").toString();
    program(Recaman.class, broker.bootstrap(), data.name(), results.name(), state, "6")
        .run()
        .succeeded();
    assertTheRecamanSums();
  }

  @Test
  void aShutdownHookStopsARunBetweenTopicsWithASavepoint() {
    data.writeTimetable(numbered(0, 60));
    String state = dir.resolve("state").toString();
    try (CliProcess process =
        program(UntilShutdown.class, broker.bootstrap(), data.name(), results.name(), state)
            .start()) {
      process.awaitStdout("out 60").sigterm().awaitExit();
      assertThat(process.stdout()).as(process.stderr()).endsWith("closed after 60\n");
      assertThat(process.stderr()).doesNotContain("Exception");
    }
    assertThat(all(results, "key", "sum")).isEqualTo(sumsByKey(numbered(0, 60)));
    data.writeTimetable(numbered(60, 100));
    try (var processor = between(new RunningSum("x")).rows(10).groupBy("key").build()) {
      assertThat(processor.runToEnd().rowsIn()).isEqualTo(40);
    }
    assertThat(all(results, "key", "sum")).isEqualTo(sumsByKey(numbered(0, 100)));
  }

  @Test
  void aPipelinePrintsIntegersUntilAShutdownHookClosesIt() {
    String topic = broker.newTopic("int-topic", 1);
    try (CliProcess process = program(UntilShutdown.class, broker.bootstrap(), topic).start()) {
      for (int key = 1; key <= 2; key++) {
        var ints = Serdes.Integer().serializer();
        broker.produce(
            List.of(
                new ProducerRecord<>(
                    topic, ints.serialize(topic, key), ints.serialize(topic, 10 * key))));
        process.awaitStdout("key=" + key);
      }
      process.sigterm().awaitExit();
      assertThat(process.stdout().lines())
          .containsExactly("key=1, value=10", "key=2, value=20", "closed after 2");
    }
  }

  @Test
  void aFailureBetweenTopicsShowsTheUsersFrames() {
    data.writeTimetable(numbered(0, 9));
    try (var processor = between(new Picky(7)).groupBy("key").build()) {
      assertThatThrownBy(processor::runToEnd)
          .isInstanceOf(TidetableException.class)
          .hasMessageContainingAll(
              "2024-01-01T00:00:08Z of group key=k2", "too high: 8", "org.example.Picky.check(");
    }
  }

  @Test
  void aFunctionOffTheClassPathRunsOnATestStreamAndIsRefusedBetweenTopics() {
    Path source = Path.of("examples/cluster/Odometer.java");
    try (FunctionLoader loader = new FunctionLoader(List.of())) {
      StreamFunction<?> function = loader.load(List.of(source.toString(), "column=x")).get(0);
      TestStream in = TestStream.of(numbered(0, 5));
      assertThat(EventStreamProcessor.builder(in, function).build().runToEnd().rowsOut())
          .isEqualTo(5);
      assertThatThrownBy(between(function).build()::runToEnd)
          .hasMessageContainingAll("cannot load Odometer", "jars()");
    }
  }

  private static final class First {
    record Seen(long rows) {}

    record Count() implements StreamFunction<Seen> {
      @Override
      public Seen init() {
        return new Seen(0);
      }

      @Override
      public Result<Seen> apply(Window window, Seen seen) {
        return Result.of(Timetable.empty(), new Seen(seen.rows() + window.rowCount()));
      }
    }
  }

  private static final class Wider {
    record Seen(long rows, String unit) {}

    record Count() implements StreamFunction<Seen> {
      @Override
      public Seen init() {
        return new Seen(0, "rows");
      }

      @Override
      public Result<Seen> apply(Window window, Seen seen) {
        return Result.of(window.summary(1).with("seen", TextColumn.of(seen.toString())), seen);
      }
    }
  }

  private static final class Unfit {
    record Count() implements StreamFunction<String> {
      @Override
      public String init() {
        return "";
      }

      @Override
      public Result<String> apply(Window window, String state) {
        return Result.of(window, state);
      }
    }
  }

  @Test
  void stateGainsAFieldBetweenRunsAndIsRefusedIfItNoLongerFits() {
    data.writeTimetable(numbered(0, 7));
    between(new First.Count()).build().runToEnd();
    assertThatThrownBy(between(new Unfit.Count()).build()::runToEnd)
        .hasMessageContainingAll("state of Count no longer fits", "--fresh");
    data.writeTimetable(numbered(7, 8));
    between(new Wider.Count()).build().runToEnd();
    assertThat(results.readTimetable().text("seen").toList())
        .containsExactly("Seen[rows=7, unit=rows]");
  }

  @Test
  void fromATopicToMemoryItRunsInThisThreadAndGoesOn() {
    data.writeTimetable(numbered(0, 100));
    InMemoryStream out = InMemoryStream.create();
    try (var processor =
        EventStreamProcessor.builder(data, new RunningSum("x"))
            .rows(10)
            .groupBy("key")
            .output(out)
            .build()) {
      assertThat(processor.execute(3).rowsOut()).isEqualTo(30);
      assertThat(processor.runToEnd().rowsOut()).isEqualTo(70);
    }
    assertThat(all(out, "key", "sum")).isEqualTo(sumsByKey(numbered(0, 100)));
  }

  @Test
  void aRunOnAFileLoadsNoFlinkClass() {
    FileStream.of(dir.resolve("in.csv")).writeTimetable(numbered(0, 4));
    String loaded =
        program(OnAFile.class, "in.csv", "out.csv")
            .jvmOptions("-verbose:class")
            .in(dir)
            .run()
            .succeeded()
            .stdout();
    assertThat(loaded.lines())
        .anyMatch(line -> line.contains("org.example.RunningSum"))
        .noneMatch(line -> line.contains(" org.apache.flink."));
    assertThat(dir.resolve("out.csv")).content().endsWith("k0,6\n");
  }

  @Test
  @Tag("slow")
  @Timeout(600)
  void aPackagedFunctionGivesTheSameResultsOnARealCluster() {
    data.partitions(3).writeTimetable(numbered(0, 2500));
    String jar = dir.resolve("sum.jar").toString();
    Processes.command(
            List.of(
                "bin/tidetable", "package", "src/test/java/org/example/RunningSum.java", "-o", jar))
        .run()
        .succeeded();
    try (FlinkCluster cluster = FlinkCluster.start(dir.resolve("flink"))) {
      List<String> args = new ArrayList<>(List.of("run", jar, "run", "org.example.RunningSum"));
      args.addAll(List.of("column=x", "--group-by", "key", "--rows", "7", "--until", "end"));
      args.addAll(List.of("--in", broker.uri(data.name()), "--out", broker.uri(results.name())));
      args.addAll(List.of("--state", dir.resolve("state").toUri().toString()));
      cluster.flink(args.toArray(String[]::new)).run().succeeded();
    }
    assertThat(all(results, "key", "sum")).isEqualTo(sumsByKey(numbered(0, 2500)));
  }
}
