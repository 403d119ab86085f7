package dev.tidetable.internal.driver;

import dev.tidetable.internal.io.Destination;
import dev.tidetable.internal.io.Endpoint;
import dev.tidetable.internal.io.KafkaEndpoint;
import dev.tidetable.internal.window.Counts;
import dev.tidetable.internal.window.Goal;
import dev.tidetable.internal.window.RunObserver;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a chain between two streams. Each call goes on where the last one ended. */
public interface Driver extends AutoCloseable {
  /**
   * Between two topics it is the Flink job. Any other pairing runs in the calling thread, and loads
   * no Flink class.
   */
  static Driver of(RunSettings settings) {
    return resumes(settings.input(), settings.output())
        ? new TopicDriver(
            settings,
            (KafkaEndpoint) settings.input(),
            (KafkaEndpoint) Objects.requireNonNull(settings.output()))
        : new DirectDriver(settings);
  }

  /** Whether a later process can go on where a run between these streams has stopped. */
  static boolean resumes(Endpoint input, @Nullable Destination output) {
    return input instanceof KafkaEndpoint && output instanceof KafkaEndpoint;
  }

  /**
   * Runs to the goal or until asked to stop, and gives this call's counts; null for a detached job.
   */
  @Nullable Counts run(Goal goal, RunObserver observer);

  @Override
  void close();
}
