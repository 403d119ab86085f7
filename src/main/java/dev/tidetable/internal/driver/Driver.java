package dev.tidetable.internal.driver;

import dev.tidetable.internal.io.KafkaEndpoint;
import dev.tidetable.internal.window.Counts;
import dev.tidetable.internal.window.Goal;
import dev.tidetable.internal.window.RunObserver;
import org.jspecify.annotations.Nullable;

/** Runs a chain between two streams. Each call goes on where the last one ended. */
public interface Driver extends AutoCloseable {
  /**
   * Between two topics it is the Flink job. Any other pairing runs in the calling thread, and loads
   * no Flink class.
   */
  static Driver of(RunSettings settings) {
    return settings.input() instanceof KafkaEndpoint input
            && settings.output() instanceof KafkaEndpoint output
        ? new TopicDriver(settings, input, output)
        : new DirectDriver(settings);
  }

  /**
   * Runs to the goal or until asked to stop, and gives this call's counts; null for a detached job.
   */
  @Nullable Counts run(Goal goal, RunObserver observer);

  @Override
  void close();
}
