package dev.tidetable.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.cli.InProcess;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.FlinkCluster;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A command that names {@code .jsonl} files, run on them or on a topic in place of each. */
final class Job {
  private static final Pattern COMMAND = Pattern.compile("(?s)```sh\ntidetable (.*?)```");
  private static final Pattern WORD = Pattern.compile("'[^']*'|[^\\s\\\\]+");
  private static final Pattern FILE = Pattern.compile("(\\w+)\\.jsonl");
  private static final int PARTS = 8;

  private final KafkaFixture kafka;
  private final Path dir;
  private final Path state;
  private String command;
  private final String prefix = KafkaFixture.uniqueName("job") + "-";

  Job(KafkaFixture kafka, Path dir, String command) {
    this.kafka = kafka;
    this.dir = dir;
    this.state = dir.resolve("state");
    this.command = command;
  }

  /** The one command in docs/jobs.md that has this text. */
  static Job documented(KafkaFixture kafka, Path dir, String text) {
    List<String> commands =
        COMMAND
            .matcher(Await.result(() -> Files.readString(Path.of("docs", "jobs.md"))))
            .results()
            .map(match -> match.group(1))
            .filter(command -> command.contains(text))
            .toList();
    assertThat(commands).hasSize(1);
    return new Job(kafka, dir, commands.getFirst());
  }

  /** Changes the command for the runs that follow, on the same topics and state. */
  Job replacing(String word, String other) {
    command = command.replace(word, other);
    return this;
  }

  void assertOnFiles(List<Event> events, Expected... outputs) throws IOException {
    for (String input : inputs(events)) {
      Files.write(
          dir.resolve(input + ".jsonl"),
          events.stream().filter(event -> event.input().equals(input)).map(Event::json).toList());
    }
    Processes.cli(words().toList()).in(dir).run().succeeded();
    for (Expected expected : outputs) {
      expected.assertAll(Written.inFile(dir.resolve(expected.output + ".jsonl")));
    }
  }

  /**
   * Kills the run while rows arrive, and starts it again with more workers. Each output must have a
   * result from the first three eighths of the events.
   */
  void assertLiveThroughAKill(List<Event> events, Expected... outputs) {
    createInputs(events);
    Feed feed = new Feed(kafka, records(events), PARTS);
    feed.commit(1);
    try (CliProcess first = start(2)) {
      feed.commit(2);
      for (Expected expected : outputs) {
        await(first, expected, () -> !written(expected).isEmpty());
      }
      feed.commit(2);
      assertThat(first.isAlive()).as(first::stderr).isTrue();
      first.sigkill();
    }
    feed.commit(1);
    try (CliProcess second = start(3)) {
      assertThat(second.stderr()).contains("resuming");
      feed.commit(2);
      for (Expected expected : outputs) {
        awaitDue(second, expected);
      }
      stop(second, outputs);
    }
  }

  /** Under {@code flink run}, through a savepoint and at another parallelism. */
  void assertOnACluster(FlinkCluster cluster, List<Event> events, Expected... outputs) {
    createInputs(events);
    Feed feed = new Feed(kafka, records(events), PARTS);
    feed.commit(1);
    String first = submit(cluster, "-p", "2");
    feed.commit(3);
    for (Expected expected : outputs) {
      Await.until(() -> !written(expected).isEmpty(), "a row in " + expected.output);
    }
    submit(cluster, "-p", "3", "-s", cluster.stop(first, dir.resolve("savepoints")));
    feed.commit(4);
    for (Expected expected : outputs) {
      Await.until(() -> expected.isMetSoFar(written(expected)), "all of " + expected.output);
    }
  }

  private String submit(FlinkCluster cluster, String... flinkOptions) {
    List<String> words = new ArrayList<>(List.of(flinkOptions));
    words.add(FlinkCluster.JOB_JAR.toString());
    words.addAll(onTopics("--state=" + state.toUri()));
    return cluster.run(words.toArray(String[]::new));
  }

  void createInputs(List<Event> events) {
    inputs(events).forEach(input -> kafka.createTopic(prefix + input, 3, Map.of()));
  }

  List<ProducerRecord<byte[], byte[]>> records(List<Event> events) {
    long now = System.currentTimeMillis();
    return events.stream()
        .map(
            each -> KafkaFixture.event(prefix + each.input(), null, now, each.group(), each.json()))
        .toList();
  }

  /** A scheduled run between topics with three workers, in this JVM. */
  void runToEnd(String... more) {
    List<String> words = onTopics("--parallelism=3", "--until=end", "--state=" + state);
    words.addAll(List.of(more));
    InProcess.run(String.join(" ", Collections.nCopies(words.size(), "%s")), words.toArray())
        .succeeded();
  }

  /** A live run between topics, for the caller to close. */
  CliProcess start(int parallelism) {
    return Processes.cli(onTopics("--parallelism=" + parallelism, "--state=" + state))
        .in(dir)
        .start()
        .awaitStderr("running on");
  }

  List<Written> written(Expected expected) {
    return Written.inTopic(kafka, prefix + expected.output);
  }

  void awaitDue(CliProcess run, Expected expected) {
    await(run, expected, () -> expected.isMetSoFar(written(expected)));
  }

  /** Stops a run, which commits all that it has, and checks that none of that is wrong. */
  void stop(CliProcess run, Expected... outputs) {
    assertThat(run.sigterm().awaitExit()).as(run::stderr).isZero();
    assertThat(run.stderr()).doesNotContain("rejected");
    for (Expected expected : outputs) {
      assertThat(expected.isMetSoFar(written(expected))).isTrue();
    }
  }

  private void await(CliProcess run, Expected expected, BooleanSupplier isThere) {
    Await.until(
        () -> {
          assertThat(run.isAlive()).as(run::stderr).isTrue();
          Await.sleep(Duration.ofMillis(250));
          return isThere.getAsBoolean();
        },
        Await.PATIENCE,
        () ->
            "more than %d rows in %s:\n%s"
                .formatted(written(expected).size(), expected.output, run.stderr()));
  }

  private List<String> onTopics(String... more) {
    List<String> all = new ArrayList<>();
    words().forEach(word -> all.add(FILE.matcher(word).replaceAll(kafka.uri(prefix) + "$1")));
    all.addAll(List.of(more));
    return all;
  }

  private Stream<String> words() {
    return WORD.matcher(command).results().map(word -> word.group().replace("'", ""));
  }

  private static List<String> inputs(List<Event> events) {
    return events.stream().map(Event::input).distinct().toList();
  }
}
