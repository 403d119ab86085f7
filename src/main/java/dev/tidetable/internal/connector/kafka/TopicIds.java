package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.io.Pause;
import dev.tidetable.table.TidetableException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * Tells a topic from a later one of the same name. Kafka's clients do not: they go on in the new
 * topic, at the offsets of the old.
 */
public final class TopicIds {
  /** How long a topic must be unknown to count as deleted, since a broker may lag. */
  private static final Duration DOUBT = Duration.ofSeconds(2);

  private TopicIds() {}

  /** Null for no topic. */
  public static @Nullable String of(@Nullable TopicDescription topic) {
    return topic == null ? null : topic.topicId().toString();
  }

  /** The ids of topics that should be there, by name, without those that have been deleted. */
  public static Map<String, String> now(Cluster cluster, List<String> names) {
    Instant deadline = Instant.now().plus(DOUBT);
    while (true) {
      Map<String, String> ids = new HashMap<>();
      cluster
          .admin()
          .describeTopics(names)
          .topicNameValues()
          .forEach((name, answer) -> {
            try {
              ids.put(name, cluster.await(answer).topicId().toString());
            } catch (TidetableException e) {
              if (!isUnknown(e)) {
                throw e;
              }
            }
          });
      if (ids.keySet().containsAll(names) || Instant.now().isAfter(deadline)) {
        return ids;
      }
      Pause.of(DOUBT.dividedBy(10));
    }
  }

  /** How to say that an input has another id {@code now}, or none. */
  public static String inputDeleted(String name, @Nullable String now) {
    return "the input topic "
        + name
        + (now == null ? " was deleted" : " was deleted and made again")
        + ", so the rows that had not been read are missing";
  }

  static boolean isUnknown(Throwable error) {
    return KafkaErrors.find(error, UnknownTopicOrPartitionException.class) != null;
  }
}
