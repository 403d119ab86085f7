package dev.tidetable.jobs;

import static dev.tidetable.jobs.Plain.HOUR;
import static dev.tidetable.jobs.Plain.MINUTE;
import static dev.tidetable.jobs.Plain.SECOND;
import static dev.tidetable.jobs.Plain.millis;
import static dev.tidetable.jobs.Plain.multiples;
import static dev.tidetable.jobs.Plain.silences;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.Await;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.ProxiedBroker;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a live run takes for silence, and what it does not. */
@Timeout(300)
class SilenceIT {
  private static final long START = millis("2024-05-06T08:00:00Z");
  private static final String REST =
      "--time time --group-by machine --in vibration.jsonl --out silences.jsonl";

  private final Random random = new Random(5);
  private final Expected silences = new Expected("silences", "machine", "silent");

  @TempDir Path dir;

  @Test
  void oneMachineAndThenAllFallSilentAcrossAKill() throws IOException {
    long end = START + MINUTE;
    List<Event> events = new ArrayList<>();
    events.addAll(running("press", START, START + 10 * SECOND));
    events.addAll(running("press", START + 20 * SECOND, end));
    events.addAll(running("fan", START, START + 30 * SECOND));
    events.addAll(running("pump", START, end - 4 * SECOND));
    events = Event.inTimeOrder(events);
    silences.add("press", START + 15 * SECOND, true);
    silences.add("press", START + 20 * SECOND, false);
    silences.add("fan", START + 35 * SECOND, true);
    KafkaFixture kafka = TestBroker.shared();
    Job job = Job.documented(kafka, dir, "silences.jsonl");
    job.assertOnFiles(events, silences);

    // These are dated after the feed's last row, so only the clock brings them.
    silences.add("pump", end + SECOND, true);
    silences.add("press", end + 5 * SECOND, true);
    job.createInputs(events);
    kafka.produce(job.records(events));
    try (CliProcess first = job.start(2)) {
      job.awaitDue(first, silences.dueBefore(end + 2 * SECOND));
      first.sigkill();
    }

    try (CliProcess second = job.start(3)) {
      job.awaitDue(second, silences.dueBefore(end + HOUR + 1));

      kafka.produce(job.records(List.of(event("fan", end + HOUR))));
      silences.add("fan", end + HOUR, false);
      silences.add("fan", end + HOUR + 5 * SECOND, true);
      job.awaitDue(second, silences);
      job.stop(second, silences);
    }
  }

  @Test
  void streamTimeOutlivesAKill() {
    List<Event> events = List.of(event("fan", START - HOUR + SECOND), event("press", START));
    KafkaFixture kafka = TestBroker.shared();
    Job job = new Job(kafka, dir, "run silence after=1h " + REST);
    job.createInputs(events);
    kafka.produce(job.records(events));
    silences.add("fan", START + SECOND, true);
    try (CliProcess run = job.start(1)) {
      job.awaitDue(run, silences);
      run.sigkill();
    }

    // A scheduled run adds no time, so only the stored stream time can reach this silence.
    job.replacing("after=1h", "after=900ms").runToEnd("--restore=latest");

    silences.add("press", START + 900, true);
    silences.assertAll(job.written(silences));
  }

  @Test
  void anOpenTransactionAndABrokerThatIsAwayAreNoSilence() throws IOException {
    Duration after = Duration.ofSeconds(3);
    // The first two machines' silences show how far the run has read.
    List<Event> before =
        List.of(event("fan", START - MINUTE), event("pump", START - 2500), event("press", START));
    silences.add("fan", START - MINUTE + 3 * SECOND, true);
    silences.add("pump", START + 500, true);
    silences.add("press", START + 4 * SECOND, true);
    try (ProxiedBroker kafka = new ProxiedBroker()) {
      Job job =
          new Job(
              kafka, dir, "run silence after=3s --max-delay 0s --checkpoint-every 200ms " + REST);
      job.createInputs(before);
      try (CliProcess run = job.start(2);
          var first = kafka.produceOpen(job.records(before));
          var hidden = kafka.produceOpen(job.records(List.of(event("press", START + SECOND))))) {
        first.commit();
        job.awaitDue(run, silences.dueBefore(START));
        Await.sleep(after.plusMillis(500));
        assertThat(job.written(silences)).hasSize(1);

        long committed = System.nanoTime();
        hidden.commit();
        job.awaitDue(run, silences.dueBefore(START + SECOND));
        kafka.holdAnswersFrom(ApiKeys.FETCH);
        kafka.awaitHolding();
        long gone = System.nanoTime();
        Await.sleep(after.plusMillis(500));
        long away = System.nanoTime() - gone;
        kafka.heal();
        job.awaitDue(run, silences.dueBefore(Long.MAX_VALUE));

        // A slow machine only makes this longer.
        assertThat(Duration.ofNanos(System.nanoTime() - committed - away))
            .as("from the last row to its silence, while the broker answered")
            .isGreaterThan(after.minusMillis(200));
      }
    }
  }

  private List<Event> running(String machine, long first, long last) {
    return Arrays.stream(multiples(250, first, last)).mapToObj(at -> event(machine, at)).toList();
  }

  private Event event(String machine, long time) {
    String samples = Arrays.toString(random.ints(256, -99, 99).toArray());
    return Event.of("vibration", machine, time, "'machine':'%s','samples':%s", machine, samples);
  }
}
