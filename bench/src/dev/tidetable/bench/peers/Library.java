package dev.tidetable.bench.peers;

import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.Stats;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.function.Windows;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.stream.KafkaStream;
import java.time.Duration;
import java.util.List;

/**
 * The main job, or with --overlap statistics of overlapping windows, through Tidetable's library.
 */
public final class Library {
  private Library() {}

  public static void main(String[] args) {
    Job job = Job.of(args);
    boolean overlap = List.of(args).contains("--overlap");
    StreamFunction<?> function = overlap ? new Stats("R") : new Cumsum("R");
    try (var in = KafkaStream.of(job.bootstrap(), job.in());
        var out = KafkaStream.of(job.bootstrap(), job.out());
        var processor =
            EventStreamProcessor.builder(in, function)
                .output(out)
                .groupBy("key")
                .windows(
                    overlap
                        ? Windows.of(Duration.ofMinutes(30)).step(Duration.ofMinutes(1))
                        : Windows.ofRows(Job.WINDOW_ROWS))
                .parallelism(Job.THREADS)
                .state(job.state())
                .build()) {
      if (overlap) {
        processor.drain();
      } else {
        processor.runToEnd();
      }
    }
  }
}
