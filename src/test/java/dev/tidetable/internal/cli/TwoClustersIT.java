package dev.tidetable.internal.cli;

import static dev.tidetable.internal.cli.InProcess.words;
import static dev.tidetable.testing.KafkaFixture.event;
import static dev.tidetable.testing.KafkaFixture.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.stream.EventStream;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.Processes.Finished;
import dev.tidetable.testing.SecuredBroker;
import dev.tidetable.testing.SecuredBroker.Login;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each cluster has its own password and certificate, so the other's properties never work. */
@Timeout(180)
class TwoClustersIT {
  @Test
  void eachStreamLogsInWithItsOwnProperties(
      @TempDir Path dir, @TempDir Path first, @TempDir Path second) throws IOException {
    try (SecuredBroker plant = new SecuredBroker(first);
        SecuredBroker office = new SecuredBroker(second)) {
      plant.createTopic("meters", 1, Map.of());
      plant.produce(
          List.of(
              event("meters", 0, 1000, null, "{\"x\":20}"),
              event("meters", 0, 2000, null, "{broken"),
              event("meters", 0, 3000, null, "{\"x\":22}")));
      String meters = plant.uri(Login.SCRAM, "meters");
      String plantFile = plant.configFile(plant.properties(Login.SCRAM));
      String officeFile = office.configFile(office.properties(Login.PLAIN));
      Path job =
          Files.write(
              dir.resolve("job.args"),
              List.of(
                  "cumsum column=x --until end",
                  "--in %s --kafka-config '%s' -X sasl.mechanism=SCRAM-SHA-512"
                      .formatted(meters, plantFile),
                  "--out %s --kafka-config 'out=%s'"
                      .formatted(office.uri(Login.PLAIN, "sums"), officeFile),
                  "--out-time out=at"));

      Finished run = Processes.cli("run", "@" + job).in(dir).run();
      assertThat(run.stderr()).contains("1 event that cannot be read, in sums.rejected");
      assertThat(run.status()).isEqualTo(3);
      assertThat(office.readCommitted("sums"))
          .map(record -> text(record.value()))
          .containsExactly(
              "{\"at\":\"1970-01-01T00:00:01Z\",\"sum\":20}",
              "{\"at\":\"1970-01-01T00:00:03Z\",\"sum\":42}");
      assertThat(plant.topics()).doesNotContain("sums");

      Processes.cli(
              words(
                  "write %s %s --rejected %s --kafka-config %s --kafka-config meters=%s",
                  meters,
                  office.uri(Login.PLAIN, "copy"),
                  office.uri(Login.PLAIN, "bad"),
                  officeFile,
                  plantFile))
          .run()
          .succeeded();
      assertThat(office.readCommitted("bad"))
          .map(record -> text(record.value()))
          .containsExactly("{broken");
      try (EventStream copy =
          EventStream.of(office.uri(Login.PLAIN, "copy"), office.properties(Login.PLAIN)).rows(2)) {
        assertThat(copy.readTimetable().longs("x").lastOr(0)).isEqualTo(22);
      }
    }
  }
}
