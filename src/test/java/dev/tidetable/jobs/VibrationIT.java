package dev.tidetable.jobs;

import static dev.tidetable.jobs.Plain.SECOND;
import static dev.tidetable.jobs.Plain.millis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Overlapping RMS and alarms, from events of 256 samples. */
@Timeout(300)
class VibrationIT {
  private record Machine(String name, long start, double high, double low) {}

  private static final long START = millis("2024-05-06T08:00:00Z");

  /**
   * The RMS in each second, where the limits are 4 and 6: spikes too short for the hold, and dips
   * too shallow to clear an alarm.
   */
  private static final String LEVELS = "2272228888855588522255572258888555585555888552222788882222";

  private final Random random = new Random(2);
  private final List<Event> events = new ArrayList<>();
  private final Expected features = new Expected("features", "machine", "rms");
  private final Expected alarms = new Expected("alarms", "machine", "alarm", "rms", "high");

  @Test
  void onAFileAndLiveThroughAKill(@TempDir Path dir) throws IOException {
    StringBuilder limits = new StringBuilder("machine,high,low\n");
    for (Machine machine :
        List.of(
            new Machine("press", START, 6, 4),
            new Machine("fan", START + 77, 0.6, 0.4),
            new Machine("pump", START + 3100, 15, 10))) {
      limits.append(machine.name + "," + machine.high + "," + machine.low + "\n");
      expect(machine, simulate(machine));
    }
    Files.writeString(dir.resolve("limits.csv"), limits);
    assertThat(alarms.column("alarm")).as("three alarms for each machine").hasSize(3 * 3 * 2);

    Job job = Job.documented(TestBroker.shared(), dir, "alarms.jsonl");
    job.assertOnFiles(Event.inTimeOrder(events), features, alarms);
    job.assertLiveThroughAKill(Event.inTimeOrder(events), features, alarms);
  }

  /** Sends a sample for each millisecond, and returns them all. */
  private double[] simulate(Machine machine) {
    double[] samples = new double[LEVELS.length() * 1000 / 256 * 256];
    for (int i = 0; i < samples.length; i++) {
      double rms = (LEVELS.charAt(i / 1000) - '0') * machine.high / 6;
      samples[i] = Math.round(1000 * rms * random.nextGaussian()) / 1000.0;
    }
    for (int i = 0; i < samples.length; i += 256) {
      String array = Arrays.toString(Arrays.copyOfRange(samples, i, i + 256));
      String fields = "'machine':'%s','samples':%s";
      events.add(
          Event.of("vibration", machine.name, machine.start + i, fields, machine.name, array));
    }
    return samples;
  }

  private void expect(Machine machine, double[] samples) {
    boolean alarm = false;
    Long highSince = null;
    for (int end = 1024; end <= samples.length; end += 512) {
      long time = machine.start + end - 1;
      double rms = Math.sqrt(Arrays.stream(samples, end - 1024, end).map(x -> x * x).sum() / 1024);
      features.add(machine.name, time, rms);
      if (rms <= machine.high) {
        highSince = null;
      } else if (highSince == null) {
        highSince = time;
      }
      if (alarm ? rms < machine.low : highSince != null && time - highSince >= 2 * SECOND) {
        alarm = !alarm;
        alarms.add(machine.name, time, alarm, rms, machine.high);
      }
    }
  }
}
