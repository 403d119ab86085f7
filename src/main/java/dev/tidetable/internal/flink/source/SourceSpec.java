package dev.tidetable.internal.flink.source;

import dev.tidetable.internal.kafka.RecordFormat;
import dev.tidetable.internal.kafka.Topic;
import dev.tidetable.internal.resume.RunLock;
import dev.tidetable.internal.window.FeedRequest;
import dev.tidetable.internal.window.Goal;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What the job reads.
 *
 * @param starts where a job with no state starts
 * @param ends the committed end at the moment of starting
 */
public record SourceSpec(
    String startId,
    RunLock.Claim claim,
    RecordFormat format,
    FeedRequest request,
    List<String> groupBy,
    Goal goal,
    Map<Integer, Long> starts,
    Map<Integer, Long> ends)
    implements Serializable {
  Topic topic() {
    return claim.input();
  }
}
