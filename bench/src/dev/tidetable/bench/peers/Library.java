package dev.tidetable.bench.peers;

import dev.tidetable.builtin.Cumsum;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.stream.KafkaStream;

/** The main job through Tidetable's library. */
public final class Library {
  private Library() {}

  public static void main(String[] args) {
    Job job = Job.of(args);
    try (var in = KafkaStream.of(job.bootstrap(), job.in());
        var out = KafkaStream.of(job.bootstrap(), job.out());
        var processor =
            EventStreamProcessor.builder(in, new Cumsum("R"))
                .output(out)
                .groupBy("key")
                .rows(Job.WINDOW_ROWS)
                .parallelism(Job.THREADS)
                .state(job.state())
                .build()) {
      processor.runToEnd();
    }
  }
}
