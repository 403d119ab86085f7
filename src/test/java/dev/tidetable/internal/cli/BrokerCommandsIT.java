package dev.tidetable.internal.cli;

import static dev.tidetable.internal.cli.InProcess.words;
import static dev.tidetable.testing.KafkaFixture.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.Await;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.Processes.Finished;
import dev.tidetable.testing.TestBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that a newcomer meets first. */
class BrokerCommandsIT {
  private static final String DEMO =
      """
      Success writing data to topic recamanSum_data.
      Computing cumulative sum of Recaman sequence.
      Reading results from recamanSum_results.
      Cumulative sum computed successfully: 837722.
      """;

  private final TestBroker kafka = TestBroker.shared();
  @TempDir Path dir;

  @Test
  void theDemoRunsOnItsOwnBrokerAndLeavesNothing() {
    Finished demo = Processes.cli("demo").jvmOptions("-Djava.io.tmpdir=" + dir).in(dir).run();
    assertThat(demo).isEqualTo(new Finished(0, DEMO, ""));
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void theDemoRunsTwiceOnAGivenBroker() {
    for (String broker : List.of(kafka.bootstrap(), "kafka://" + kafka.bootstrap())) {
      assertThat(InProcess.run("demo --bootstrap %s", broker).succeeded().stdout()).isEqualTo(DEMO);
      assertThat(kafka.readCommitted("recamanSum_results")).hasSize(1000);
    }
  }

  @Test
  void aBrokerStopsOnASignalAndKeepsItsTopicsInItsFolder() {
    int port = Processes.freePort();
    String address = "kafka://127.0.0.1:" + port;
    Processes.Launch launch = Processes.cli(words("broker --port %s --dir %s", port, dir));
    try (CliProcess broker = launch.start().awaitStderr("ready at " + address)) {
      InProcess.run("topic create %s/kept", address).succeeded();
      assertThat(broker.sigterm().awaitExit()).isZero();
    }
    try (CliProcess broker = launch.start().awaitStderr("ready")) {
      assertThat(InProcess.run("topic list %s", address).stdout()).isEqualTo("kept\n");
      assertThat(broker.stdout()).isEmpty();
    }
  }

  @Test
  void topicsAreCreatedListedAndDeleted() {
    String topic = uniqueName("topic");
    InProcess.run("topic create %s --partitions 3", kafka.uri(topic)).succeeded();
    assertThat(partitions(topic)).isEqualTo(3);
    assertThat(InProcess.run("topic create %s", kafka.uri(topic)).stderr()).contains("exists");
    assertThat(InProcess.run("topic list %s", kafka.uri("")).stdout().lines()).contains(topic);
    InProcess.run("topic delete %s", kafka.uri(topic)).succeeded();
    assertThat(kafka.topics()).doesNotContain(topic);
    assertThat(InProcess.run("topic delete %s", kafka.uri(topic)).status()).isEqualTo(1);
  }

  @Test
  void aFileIsWrittenSummedBetweenTopicsAndRead() {
    String in = kafka.uri(uniqueName("in"));
    String out = uniqueName("out");
    Processes.cli(words("write - %s --key site --partitions 3", in))
        .stdin("when,site,x\n2024-01-02,b,20\n2024-01-01 00:00:00.25,a,1\n2024-01-03,c,300\n")
        .run()
        .succeeded();
    assertThat(InProcess.run("schema %s", in).stdout())
        .isEqualToIgnoringWhitespace("{\"site\": \"text\", \"x\": \"long\", \"key\": \"text\"}");
    assertThat(InProcess.run("preview %s", in).stdout().lines())
        .hasSize(5)
        .element(1)
        .asString()
        .isEqualToNormalizingWhitespace("time text long text");

    String line = "run cumsum column=x --until end --out-time at --in %s --out %s";
    Finished run = Processes.cli(words(line, in, kafka.uri(out))).in(dir).run();
    assertThat(run).isEqualTo(new Finished(0, "", "tidetable: 3 rows in, 3 out, 1 window\n"));
    assertThat(partitions(out)).isEqualTo(3);
    assertThat(dir.resolve(".tidetable")).isNotEmptyDirectory();
    assertThat(Processes.cli(words("read %s --time at", kafka.uri(out))).run().stdout())
        .isEqualTo(
            """
            timestamp,sum,key
            2024-01-01T00:00:00.250Z,1,a
            2024-01-02T00:00:00Z,21,b
            2024-01-03T00:00:00Z,321,c
            """);
  }

  @Test
  void aRunThatCannotStartLeavesNoTopicAndNoState() {
    String in = kafka.newTopic("in", 1);
    kafka.produce(List.of(KafkaFixture.event(in, 0, 0, null, "{\"x\":1}")));
    String out = uniqueName("never");
    String line = "run cumsum column=%s --in %s --out %s";
    Map.of(
            "no column \"y\"", words(line, "y", kafka.uri(in), kafka.uri(out)),
            "no topic", words(line, "x", kafka.uri(out + "-in"), kafka.uri(out)))
        .forEach((message, words) -> {
          Finished run = Processes.cli(words).in(dir).run();
          assertThat(run.stderr()).contains(message).hasLineCount(1);
          assertThat(run.status()).isEqualTo(1);
        });
    assertThat(dir).isEmptyDirectory();
    assertThat(kafka.topics()).noneMatch(topic -> topic.contains(out));
  }

  private int partitions(String topic) {
    return Await.result(() -> kafka.admin().describeTopics(List.of(topic)).allTopicNames().get())
        .get(topic)
        .partitions()
        .size();
  }
}
