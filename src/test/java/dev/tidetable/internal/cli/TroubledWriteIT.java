package dev.tidetable.internal.cli;

import static dev.tidetable.internal.cli.InProcess.words;
import static dev.tidetable.testing.KafkaFixture.uniqueName;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.Timetable;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.Processes.Finished;
import dev.tidetable.testing.ProxiedBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A write says truly whether its rows are in the topic, whatever the broker does meanwhile. */
class TroubledWriteIT {
  private static final ProxiedBroker KAFKA = new ProxiedBroker();
  private static final Timetable ONE_ROW =
      Timetable.builder().row(Instant.parse("2024-01-01T00:00:00Z"), Map.of("x", 1)).build();

  private final String topic = uniqueName("write");
  @TempDir Path dir;
  private Path file;

  @BeforeEach
  void writeFile() throws IOException {
    file = Files.writeString(dir.resolve("in.csv"), "t,x\n2024-01-01,1\n2024-01-02,2\n");
  }

  @AfterEach
  void heal() {
    KAFKA.heal();
  }

  @AfterAll
  static void stopBroker() throws IOException {
    KAFKA.close();
  }

  @Test
  void aBrokerBeforeKafka3IsRefusedBeforeAnythingIsMade() {
    String in = KAFKA.newTopic("in", 1);
    Set<String> before = KAFKA.topics();
    KAFKA.forget(ApiKeys.LIST_TRANSACTIONS);
    Path state = dir.resolve("state");
    String run = "run cumsum column=x --until end --in %s --out %s --state %s";
    for (Finished refused :
        new Finished[] {
          InProcess.run("write %s %s", file, KAFKA.uri(topic)),
          Processes.cli(words(run, KAFKA.uri(in), KAFKA.uri(topic), state)).run()
        }) {
      assertThat(refused.stderr()).contains("needs Kafka 3.0 or later").hasLineCount(1);
      assertThat(refused.status()).isEqualTo(1);
    }
    assertThat(KAFKA.topics()).isEqualTo(before);
    assertThat(state).doesNotExist();
  }

  @Test
  void aBrokerThatFailsAfterTheCommitDoesNotFailTheWrite() throws IOException {
    KAFKA.createTopic(topic, 1, Map.of());
    String write = "write - %s --order arrival -X default.api.timeout.ms=3000";
    try (CliProcess process = Processes.cli(words(write, KAFKA.uri(topic))).openStdin().start()) {
      KAFKA.holdAnswersFrom(ApiKeys.PRODUCE);
      process.stdin().write("{\"time\":\"2024-01-01T00:00:00Z\",\"x\":1}\n".getBytes(UTF_8));
      process.stdin().flush();
      KAFKA.awaitHolding();
      KAFKA.heal();
      KAFKA.holdAnswersFrom(ApiKeys.LIST_TRANSACTIONS);
      process.stdin().close();
      KAFKA.awaitHolding();
      assertThat(process.awaitExit()).as(process.stderr()).isZero();
      assertThat(process.stderr()).contains("wrote 1 row", "endless pipe give --no-transaction");
    }
    KAFKA.heal();
    assertThat(KAFKA.readCommitted(topic)).hasSize(1);
  }

  @Test
  @Tag("slow")
  void aCommitIsWaitedForEvenAfterASignal() {
    KAFKA.holdAnswersFrom(ApiKeys.END_TXN);
    try (CliProcess write = startWrite(" -X max.block.ms=3000")) {
      KAFKA.awaitHolding();
      write.sigterm().awaitStderr("finishing the commit").awaitStderr("waiting for the broker");
      KAFKA.heal();
      assertThat(write.awaitExit()).as(write.stderr()).isZero();
    }
    assertThat(KAFKA.readCommitted(topic)).hasSize(2);
  }

  @Test
  @Tag("slow")
  void aCommitThatIsCutShortSaysThatItsOutcomeIsUnknown() {
    KAFKA.holdAnswersFrom(ApiKeys.END_TXN);
    try (CliProcess write = startWrite("")) {
      KAFKA.awaitHolding();
      write.sigterm().awaitStderr("finishing the commit");
      write.sigterm().awaitStderr("it is not known whether the rows are in " + topic);
      assertThat(write.awaitExit()).isEqualTo(143);
    }
    KAFKA.heal();
    assertThat(KAFKA.readCommitted(topic)).hasSize(2);
  }

  @Test
  void theLibrarySaysWhenTheOutcomeOfACommitIsUnknown() {
    KAFKA.holdAnswersFrom(ApiKeys.END_TXN);
    try (KafkaStream stream =
        KafkaStream.of(KAFKA.bootstrap(), topic).properties(Map.of("max.block.ms", "3000"))) {
      assertThatThrownBy(() -> stream.writeTimetable(ONE_ROW))
          .hasMessageContaining("it is not known whether the rows are in " + topic)
          .hasNoSuppressedExceptions();
    }
    KAFKA.heal();
    assertThat(KAFKA.readCommitted(topic)).hasSize(1);
  }

  @Test
  @Tag("slow")
  void aWriteBehindAnOpenTransactionSaysThatItsRowsAreHidden() {
    KAFKA.createTopic(topic, 1, Map.of());
    assertThat(InProcess.run("write %s %s", file, KAFKA.uri(topic)).succeeded().stderr())
        .hasLineCount(1);
    KAFKA.holdAnswersFrom(ApiKeys.PRODUCE);
    try (CliProcess killed = startWrite("")) {
      KAFKA.awaitHolding();
      killed.sigkill();
    }
    KAFKA.heal();
    assertThat(InProcess.run("write %s %s", file, KAFKA.uri(topic)).succeeded().stderr())
        .contains("an open transaction on " + topic + " hides", "wrote 2 rows");
  }

  @Test
  @Timeout(60)
  void aWebServersPortIsNotTakenForABusyBroker() throws IOException {
    HttpServer web =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    web.setExecutor(task -> Thread.startVirtualThread(task));
    web.start();
    try {
      String write = "write %s kafka://127.0.0.1:%s/t -X request.timeout.ms=300";
      Finished refused = InProcess.run(write, file, web.getAddress().getPort());
      assertThat(refused.stderr()).contains("no Kafka broker answers");
      assertThat(refused.status()).isEqualTo(1);
    } finally {
      web.stop(0);
    }
  }

  private CliProcess startWrite(String options) {
    return Processes.cli(words("write %s %s" + options, file, KAFKA.uri(topic))).start();
  }
}
