package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.plan.Merge;
import dev.tidetable.internal.resume.InputStart;
import dev.tidetable.internal.resume.RunLock;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the job reads.
 *
 * @param inputs in the order of their ranks
 * @param merge null if there is one
 */
public record SourceSpec(
    String startId, RunLock.Claim claim, Goal goal, List<InputStart> inputs, @Nullable Merge merge)
    implements Serializable {
  Topic topic(int rank) {
    return inputs.get(rank).input().topic();
  }
}
