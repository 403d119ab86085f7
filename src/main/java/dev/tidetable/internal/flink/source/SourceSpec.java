package dev.tidetable.internal.flink.source;

import dev.tidetable.internal.kafka.Backlog;
import dev.tidetable.internal.kafka.RecordFormat;
import dev.tidetable.internal.kafka.Topic;
import dev.tidetable.internal.resume.RunLock;
import dev.tidetable.internal.window.FeedRequest;
import dev.tidetable.internal.window.Goal;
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
