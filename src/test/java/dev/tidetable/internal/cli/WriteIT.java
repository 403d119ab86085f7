package dev.tidetable.internal.cli;

import static dev.tidetable.internal.cli.InProcess.words;
import static dev.tidetable.testing.KafkaFixture.text;
import static dev.tidetable.testing.KafkaFixture.uniqueName;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.Await;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.Processes.Finished;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What reaches a topic, and what is refused. */
class WriteIT {
  private static final String ODD_TIMES =
      """
      timestamp,x,key
      1969-07-20T20:17:40Z,1,a
      2015-01-01T00:00:00Z,2,a
      2015-01-01T00:00:00.000250Z,3,a
      2240-01-01T00:00:00Z,4,a
      """;

  private final TestBroker kafka = TestBroker.shared();
  private final String topic = uniqueName("write");
  private final String uri = kafka.uri(topic);
  @TempDir Path dir;

  @Test
  void rowsOfAnyDateReadBackEqualFromATopicThatKeepsThem() throws Exception {
    write(ODD_TIMES, "").succeeded();
    assertThat(readBack()).isEqualTo(ODD_TIMES);
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    assertThat(
            kafka
                .admin()
                .describeConfigs(List.of(resource))
                .all()
                .get()
                .get(resource)
                .get("retention.ms")
                .value())
        .isEqualTo("-1");
  }

  @Test
  void partitionsThatAnExistingTopicDoesNotHaveGetANotice() throws IOException {
    assertThat(write(ODD_TIMES, " --partitions 2").succeeded().stderr()).hasLineCount(1);
    assertThat(write(ODD_TIMES, " --partitions 4").succeeded().stderr())
        .contains("keeps its 2 partitions");
  }

  @Test
  void aTopicOnTheBrokersClockStillGivesTheRowsTimes() throws IOException {
    kafka.createTopic(
        topic, 1, Map.of("message.timestamp.type", "LogAppendTime", "retention.ms", "86400000"));
    write(ODD_TIMES, "").succeeded();
    assertThat(readBack()).isEqualTo(ODD_TIMES);
  }

  @Test
  void rowsThatATopicWouldDeleteAtOnceAreRefused() throws IOException {
    kafka.createTopic(topic, 1, Map.of("retention.ms", "604800000"));
    assertRefused(write(ODD_TIMES, ""), "row of 2015-01-01T00:00:00Z", "7d", "retention.ms");
    assertThat(kafka.readCommitted(topic)).isEmpty();
  }

  @Test
  void aRowTooLargeForTheTopicIsNamedAndTakesTheOthersBack() throws IOException {
    kafka.createTopic(topic, 1, Map.of("max.message.bytes", "2000"));
    Finished write = write("t,note\n2024-01-01,a\n2024-01-02," + "b".repeat(3000), "");
    assertRefused(write, "row of 2024-01-02T00:00:00Z", "max.message.bytes is 2000");
    assertThat(kafka.readCommitted(topic)).isEmpty();
  }

  @Test
  void aWriteThatIsRefusedCreatesNoTopic() throws IOException {
    assertRefused(write("t,x\n2024-01-01,1\n2024-01-02,2\n2024-01-03,oops\n", ""), "line 4");
    assertRefused(write("t,x\n2024-01-01,1.5\n", " --value-type int"), "does not fit");
    assertRefused(write("t,x\n2024-01-01,1\n", " --missing-topic fail"), "no topic");
    assertThat(kafka.topics()).doesNotContain(topic);
  }

  @Test
  void aKeyColumnStaysInTheBodyAndTheSchemaAndTimeAreObeyed() throws IOException {
    Path schema = Files.writeString(dir.resolve("schema.json"), "{\"x\": \"double\"}");
    Path file =
        Files.writeString(
            dir.resolve("in.csv"), "made,sent,id,x,key\n2020-01-01,2024-01-01,7,36,k");
    InProcess.run("write %s %s --key id --time sent --schema %s", file, uri, schema).succeeded();
    ConsumerRecord<byte[], byte[]> record = kafka.readCommitted(topic).get(0);
    assertThat(record.timestamp()).isEqualTo(Instant.parse("2024-01-01T00:00:00Z").toEpochMilli());
    assertThat(text(record.key())).isEqualTo("7");
    assertThat(text(record.value()))
        .isEqualTo("{\"made\":\"2020-01-01T00:00:00Z\",\"id\":7,\"x\":36.0,\"key\":\"k\"}");
  }

  @Test
  void kafkasOwnSerializersAreWrittenAndRead() throws IOException {
    write("t,key,value\n2024-01-01,5,20\n2024-01-02,6,22\n", " --key-type long --value-type int")
        .succeeded();
    ConsumerRecord<byte[], byte[]> first = kafka.readCommitted(topic).get(0);
    assertThat(first.key()).containsExactly(0, 0, 0, 0, 0, 0, 0, 5);
    assertThat(first.value()).containsExactly(0, 0, 0, 20);

    String out = uniqueName("sums");
    String run = "run cumsum column=value --until end --in %s --out %s --key-type long";
    Processes.cli(words(run + " --value-type int --out-value-type double", uri, kafka.uri(out)))
        .in(dir)
        .run()
        .succeeded();
    ConsumerRecord<byte[], byte[]> last = kafka.readCommitted(out).get(1);
    assertThat(ByteBuffer.wrap(last.key()).getLong()).isEqualTo(6);
    assertThat(ByteBuffer.wrap(last.value()).getDouble()).isEqualTo(42.0);
  }

  @Test
  void aWriteThatIsStoppedHidesNoLaterRows() throws Exception {
    kafka.createTopic(topic, 1, Map.of());
    try (CliProcess write = writeFirstRow("")) {
      assertThat(write.sigterm().awaitExit()).isNotZero();
    }
    kafka.produce(List.of(KafkaFixture.event(topic, 0, 0, "later", "{}")));
    assertThat(kafka.readCommitted(topic))
        .map(record -> text(record.key()))
        .containsExactly("later");
  }

  @Test
  void theLimitOfATransactionIsNamedAndNoTransactionHasNone() throws Exception {
    kafka.createTopic(topic, 1, Map.of());
    String brief = " -X transaction.timeout.ms=500";
    try (CliProcess write = writeFirstRow(brief)) {
      // The second offset is the marker of the broker's abort.
      Await.until(() -> end() == 2, "the transaction to time out");
      write.stdin().close();
      assertThat(write.awaitExit()).isEqualTo(1);
      assertThat(write.stderr()).contains("limit of one transaction (500ms", "--no-transaction");
    }
    assertThat(kafka.readCommitted(topic)).isEmpty();
    try (CliProcess write = writeFirstRow(brief + " --no-transaction")) {
      assertThat(kafka.readCommitted(topic)).hasSize(1);
      write.stdin().close();
      assertThat(write.awaitExit()).isZero();
    }
  }

  /** A write from a pipe that stays open, once its one row has reached the broker. */
  private CliProcess writeFirstRow(String options) throws Exception {
    long before = end();
    CliProcess write =
        Processes.cli(words("write - %s --order arrival" + options, uri)).openStdin().start();
    write.stdin().write("{\"time\":\"2024-01-01T00:00:00Z\",\"x\":1}\n".getBytes(UTF_8));
    write.stdin().flush();
    Await.until(() -> end() > before, Await.PATIENCE, write::stderr);
    return write;
  }

  private long end() throws Exception {
    TopicPartition partition = new TopicPartition(topic, 0);
    return kafka
        .admin()
        .listOffsets(Map.of(partition, OffsetSpec.latest()))
        .partitionResult(partition)
        .get()
        .offset();
  }

  private Finished write(String csv, String options) throws IOException {
    return InProcess.run(
        "write %s %s" + options, Files.writeString(dir.resolve("in.csv"), csv), uri);
  }

  private String readBack() throws IOException {
    InProcess.run("write %s %s", uri, dir.resolve("back.csv")).succeeded();
    return Files.readString(dir.resolve("back.csv"));
  }

  private static void assertRefused(Finished command, String... words) {
    assertThat(command.stderr()).contains(words).hasLineCount(1);
    assertThat(command.status()).isEqualTo(1);
  }
}
