package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.connector.kafka.Backlog;
import dev.tidetable.internal.connector.kafka.RecordFormat;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.resume.RunLock;
import dev.tidetable.internal.spi.FeedRequest;
import java.io.Serializable;
import java.util.Map;

/**
 * What the job reads.
 *
 * @param starts where a job with no state starts
 */
public record SourceSpec(
    String startId,
    RunLock.Claim claim,
    RecordFormat format,
    FeedRequest request,
    Goal goal,
    Map<Integer, Long> starts,
    Backlog backlog)
    implements Serializable {
  /** How many partitions the topic had at the start. */
  int partitions() {
    return backlog.ends().size();
  }

  Topic topic() {
    return claim.input();
  }
}
