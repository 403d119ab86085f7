package dev.tidetable.jobs;

import static dev.tidetable.jobs.Plain.MINUTE;
import static dev.tidetable.jobs.Plain.multiples;
import static dev.tidetable.jobs.Plain.silences;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs with {@code --until end} in a row, and then {@code --drain}, give a file's rows. */
@Timeout(300)
class ScheduledJobsIT {
  private final KafkaFixture kafka = TestBroker.shared();
  private final Outages outages = new Outages();

  @TempDir Path dir;

  @Test
  void emptyWindowsGoUpToTheNewestRowOfAnyMachine() throws IOException {
    Expected minutes = new Expected("results", "machine", "count", "sum");
    outages.values.forEach((machine, values) -> {
      for (long start : multiples(MINUTE, values.firstKey() - MINUTE + 1, outages.newest())) {
        Collection<Long> those = values.subMap(start, start + MINUTE).values();
        minutes.add(machine, start, those.size(), those.stream().reduce(Long::sum).orElse(null));
      }
    });
    check("stats column=x --duration 1m --empty keep --close-after 5m", minutes);
  }

  @Test
  void aSilenceSpansSeveralRuns() throws IOException {
    Expected changes = new Expected("results", "machine", "silent");
    outages.values.forEach((machine, values) ->
        silences(
            values.navigableKeySet(),
            5 * MINUTE,
            outages.newest(),
            (time, silent) -> changes.add(machine, time, silent)));
    check("silence after=5m", changes);
  }

  private void check(String steps, Expected expected) throws IOException {
    List<Event> all = new ArrayList<>();
    outages.values.forEach((machine, values) ->
        values.forEach((time, x) ->
            all.add(Event.of("in", machine, time, "'machine':'%s','x':%d", machine, x))));
    List<Event> events = Event.inTimeOrder(all);
    String streams = " --time time --group-by machine --in in.jsonl --out results.jsonl";
    Job job = new Job(kafka, dir, "run " + steps + streams);
    job.assertOnFiles(events, expected);

    job.createInputs(events);
    int third = events.size() / 3;
    for (List<Event> part : List.of(events.subList(0, third), events.subList(third, 2 * third))) {
      kafka.produce(job.records(part));
      job.runToEnd();
      // Silent machines' results come too, and do not wait for the drain.
      expected.dueBefore(part.getLast().millis() - 6 * MINUTE);
      assertThat(expected.isMetSoFar(job.written(expected))).as("all that is due").isTrue();
    }
    kafka.produce(job.records(events.subList(2 * third, events.size())));
    job.runToEnd("--drain");
    expected.assertAll(job.written(expected));
  }
}
