package dev.tidetable.internal.cli;

import static dev.tidetable.internal.cli.InProcess.words;
import static dev.tidetable.testing.KafkaFixture.text;
import static dev.tidetable.testing.KafkaFixture.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidetable.builtin.Cumsum;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.FlinkCluster;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.Processes.Finished;
import dev.tidetable.testing.SecuredBroker;
import dev.tidetable.testing.SecuredBroker.Login;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** TLS and SASL against a real broker, and that the password stays where it was put. */
@Timeout(240)
class SecuredBrokerIT {
  @TempDir static Path secrets;
  private static SecuredBroker kafka;

  private final String in = uniqueName("in");
  private final String out = uniqueName("out");
  @TempDir Path dir;

  @BeforeAll
  static void start() {
    kafka = new SecuredBroker(secrets);
  }

  @AfterAll
  static void stop() {
    kafka.close();
  }

  @ParameterizedTest
  @EnumSource(Login.class)
  void theCommandsTheLibraryAndTheJobLogIn(Login login) throws IOException {
    String config = kafka.configFile(kafka.properties(login));
    Path file = Files.writeString(dir.resolve("in.csv"), "t,x\n2024-01-01,20\n2024-01-02,22\n");
    String topic = kafka.uri(login, in);
    InProcess.run("topic create %s --kafka-config %s", topic, config).succeeded();
    InProcess.run("write %s %s --kafka-config %s", file, topic, config).succeeded();
    assertThat(InProcess.run("schema %s --kafka-config %s", topic, config).stdout())
        .contains("long");
    assertThat(InProcess.run("preview %s --kafka-config %s", topic, config).stdout())
        .contains("22");
    try (KafkaStream results = stream(login, out).rows(2);
        EventStreamProcessor processor =
            EventStreamProcessor.builder(stream(login, in), new Cumsum("x"))
                .output(results)
                .state(dir.resolve("state"))
                .build()) {
      processor.runToEnd();
      assertThat(results.readTimetable().longs("sum").lastOr(0)).isEqualTo(42);
    }
    InProcess.run("topic delete %s --kafka-config %s", topic, config).succeeded();
  }

  @Test
  void theDemoPlotAndReadLogInToo() {
    String config = kafka.configFile(kafka.properties(Login.SCRAM));
    String results = kafka.uri(Login.SCRAM, "recamanSum_results");
    InProcess.run("demo --bootstrap %s --kafka-config %s", kafka.bootstrap(Login.SCRAM), config)
        .succeeded();
    InProcess.run("plot %s -o %s --kafka-config %s", results, dir.resolve("p.svg"), config)
        .succeeded();
    List<String> read = new ArrayList<>(words("read %s --from -1 --verbose", results));
    kafka.properties(Login.SCRAM).forEach((name, value) -> read.add("-X" + name + "=" + value));
    Finished last = Processes.cli(read).run().succeeded();
    assertThat(last.stdout()).endsWith(",837722,999\n");
    assertThat(last.stderr()).contains("sasl.jaas.config").doesNotContain(kafka.password());
  }

  @Test
  void wrongCredentialsAreNamedAndNotShown() {
    String stranger = kafka.keyStore("stranger").toString();
    String jaas = "sasl.jaas.config";
    for (Login login : List.of(Login.PLAIN, Login.SCRAM)) {
      String right = kafka.properties(login).get(jaas);
      assertRefused(login, jaas, right.replace("\";", "!\";"), "refused the login");
      assertRefused(login, jaas, right.replace("password=", ""), "malformed");
    }
    assertRefused(Login.SCRAM, "sasl.mechanism", "SCRAM-SHA-256", "sasl.mechanism");
    assertRefused(Login.TLS, "ssl.truststore.location", stranger, "TLS handshake");
    assertRefused(Login.TLS, "ssl.truststore.location", stranger + "x", "stranger.p12x");
    assertRefused(Login.MUTUAL, "ssl.keystore.location", stranger, "TLS handshake");
    assertRefused(Login.MUTUAL, "ssl.keystore.password", kafka.password() + "!", "trusted.p12");
  }

  /** A plain client takes the broker's TLS alert for the size of an answer of 336 MB. */
  @Test
  @Tag("slow")
  void theWrongProtocolForAPortGetsAMessageInASmallHeap() {
    String tls = kafka.configFile(kafka.properties(Login.TLS));
    String read = "read %s --kafka-config %s";
    List<CliProcess> commands =
        Stream.of(
                words("read %s", kafka.uri(Login.TLS, in)),
                words(read, kafka.uri(in), tls),
                words(read, kafka.uri(Login.SCRAM, in), tls))
            .map(words -> Processes.cli(words).jvmOptions("-Xmx256m").start())
            .toList();
    try {
      for (CliProcess command : commands) {
        assertThat(command.awaitExit()).isEqualTo(1);
        assertThat(command.stderr()).containsAnyOf("TLS", "security.protocol").hasLineCount(1);
      }
    } finally {
      commands.forEach(CliProcess::close);
    }
  }

  @Test
  void thePasswordIsInNoLogStateTopicOrWebPage() throws IOException {
    List<String> run = new ArrayList<>(runBetweenTopics(dir.resolve("state").toString()));
    int port = Processes.freePort();
    run.addAll(words("--verbose --ui %s", port));
    try (CliProcess job = Processes.cli(run).start().awaitStderr("running on")) {
      kafka.awaitCommitted(out, 1);
      assertPagesKeepThePassword(path -> page(port, path));
      assertFilesKeepThePassword(dir);
      assertThat(job.sigterm().awaitExit()).isZero();
      assertThat(job.stderr()).contains("sasl.jaas.config").doesNotContain(kafka.password());
    }
    assertFilesKeepThePassword(dir);
    assertThat(Processes.cli(words("state %s", dir.resolve("state"))).run().succeeded().stdout())
        .doesNotContain(kafka.password());
    assertThat(kafka.readCommitted("_tidetable-run-" + in + "-to-" + out))
        .isNotEmpty()
        .noneMatch(
            record -> (text(record.key()) + text(record.value())).contains(kafka.password()));
  }

  /** There the Kafka client and its login modules are in the job's jar, not Flink's. */
  @Test
  @Tag("slow")
  void aJobOnAClusterLogsIn(@TempDir Path clusterDir) throws IOException {
    try (FlinkCluster cluster = FlinkCluster.start(clusterDir)) {
      List<String> run = new ArrayList<>(runBetweenTopics(dir.toUri().toString()));
      run.add(0, FlinkCluster.JOB_JAR.toString());
      String job = cluster.run(run.toArray(new String[0]));
      assertThat(text(kafka.awaitCommitted(out, 1).get(0).value())).isEqualTo("{\"sum\":1}");
      assertPagesKeepThePassword(cluster::get);
      cluster.stop(job, dir.resolve("savepoints"));
      assertFilesKeepThePassword(dir);
      for (String process : cluster.processes().keySet()) {
        assertThat(cluster.log(process)).doesNotContain(kafka.password());
      }
    }
  }

  private List<String> runBetweenTopics(String state) {
    kafka.createTopic(in, 1, Map.of());
    kafka.produce(List.of(KafkaFixture.event(in, 0, 0, null, "{\"x\":1}")));
    return words(
        "run cumsum column=x --in %s --out %s --state %s --kafka-config %s",
        kafka.uri(Login.SCRAM, in),
        kafka.uri(Login.SCRAM, out),
        state,
        kafka.configFile(kafka.properties(Login.SCRAM)));
  }

  private static void assertPagesKeepThePassword(Function<String, JsonNode> pages) {
    String job = "/jobs/" + pages.apply("/jobs").at("/jobs/0/id").asText();
    List<String> paths = new ArrayList<>(List.of("/jobmanager/config", "/jobmanager/environment"));
    Stream.of(
            "",
            "/config",
            "/plan",
            "/exceptions",
            "/accumulators",
            "/checkpoints",
            "/checkpoints/config",
            "/jobmanager/config",
            "/jobmanager/environment")
        .forEach(page -> paths.add(job + page));
    pages
        .apply(job)
        .path("vertices")
        .forEach(vertex -> paths.add(job + "/vertices/" + vertex.path("id").asText()));
    for (String path : paths) {
      assertThat(pages.apply(path).toString()).as(path).doesNotContain(kafka.password());
    }
  }

  private static JsonNode page(int port, String path) {
    return Await.result(() -> {
      URI uri = URI.create("http://127.0.0.1:" + port + path);
      try (InputStream page = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
        return new ObjectMapper().readTree(page);
      }
    });
  }

  /** A running job deletes old checkpoints meanwhile, which find and grep go on past. */
  private static void assertFilesKeepThePassword(Path folder) {
    Await.until(
        () -> !Processes.command(words("find %s -name _metadata", folder)).run().stdout().isEmpty(),
        "a checkpoint");
    assertThat(
            Processes.command(words("grep -rlF -f - %s", folder))
                .stdin(kafka.password())
                .run()
                .stdout())
        .isEmpty();
  }

  private void assertRefused(Login login, String property, String value, String message) {
    Map<String, String> properties = kafka.properties(login);
    properties.put(property, value);
    Finished refused =
        InProcess.run(
            "topic create %s --verbose --kafka-config %s",
            kafka.uri(login, in), kafka.configFile(properties));
    assertThat(refused.stderr().lines().findFirst().orElseThrow()).contains(message);
    assertThat(refused.stderr()).doesNotContain(kafka.password());
    assertThat(refused.status()).isEqualTo(1);
    assertThat(kafka.topics()).doesNotContain(in);
  }

  private static KafkaStream stream(Login login, String topic) {
    return KafkaStream.of(kafka.bootstrap(login), topic).properties(kafka.properties(login));
  }
}
