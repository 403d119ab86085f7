package dev.tidetable.internal.resume;

import dev.tidetable.internal.connector.kafka.Backlog;
import dev.tidetable.internal.connector.kafka.TopicInput;
import java.io.Serializable;
import java.util.Map;

/**
 * Where one start finds an input.
 *
 * @param input with the run's column types
 * @param starts where a job with no state starts
 */
public record InputStart(TopicInput input, Map<Integer, Long> starts, Backlog backlog)
    implements Serializable {
  /** How many partitions the topic had. */
  public int partitions() {
    return backlog.ends().size();
  }
}
