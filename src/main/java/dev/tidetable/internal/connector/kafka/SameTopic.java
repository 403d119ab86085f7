package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.table.TidetableException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a reader with no Flink to the topic that it began with. Fetched records are passed on only
 * once the broker has said, after the fetch, that the name still means that topic.
 */
final class SameTopic {
  private static final Duration WAIT = Duration.ofMillis(200);
  private static final Duration WHILE_IDLE = Duration.ofSeconds(1);

  private final Cluster cluster;
  private final String name;
  private final String id;
  private TopicFetcher.@Nullable Fetched held;
  private @Nullable Future<TopicDescription> answer;
  private Instant askedAt = Instant.now();
  private long watermark = Watermarks.NONE;

  SameTopic(Cluster cluster, String name) {
    this.cluster = cluster;
    this.name = name;
    this.id = cluster.require(name).topicId().toString();
  }

  /** The next fetch; or null while it waits for a broker that is slow or away. */
  TopicFetcher.@Nullable Fetched next(Supplier<TopicFetcher.Fetched> fetcher) {
    if (held == null) {
      TopicFetcher.Fetched fetched = fetch(fetcher);
      if (fetched.positions().isEmpty()) {
        if (answer != null || Instant.now().isAfter(askedAt.plus(WHILE_IDLE))) {
          isConfirmed(Duration.ZERO);
        }
        return pass(fetched);
      }
      held = fetched;
      // An earlier question says nothing of these records.
      answer = null;
    }
    if (!isConfirmed(WAIT)) {
      return null;
    }
    return pass(held);
  }

  /** Forgets a fetch that was not passed on, since its records will be read again. */
  void rewind() {
    held = null;
    watermark = Watermarks.NONE;
  }

  /** How far the records that were passed on have got, short of any end that they reached. */
  long watermark() {
    return watermark;
  }

  private TopicFetcher.Fetched pass(TopicFetcher.Fetched fetched) {
    held = null;
    watermark = fetched.watermark() < Watermarks.END ? fetched.watermark() : watermark;
    return fetched;
  }

  private TopicFetcher.Fetched fetch(Supplier<TopicFetcher.Fetched> fetcher) {
    try {
      return fetcher.get();
    } catch (TidetableException e) {
      // A new, shorter topic shows as rows that have expired.
      answer = null;
      isConfirmed(Clients.PATIENCE);
      throw e;
    }
  }

  /** False if the broker has not said yet. It throws if the topic is gone, or is another. */
  private boolean isConfirmed(Duration wait) {
    Future<TopicDescription> asked = answer == null ? ask() : answer;
    answer = null;
    String now;
    try {
      now = TopicIds.of(asked.get(wait.toMillis(), TimeUnit.MILLISECONDS));
    } catch (TimeoutException notYet) {
      answer = asked;
      return false;
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      if (!TopicIds.isUnknown(e) && KafkaErrors.isPassing(e)) {
        return false;
      }
      now = TopicIds.now(cluster, List.of(name)).get(name);
    }
    if (!id.equals(now)) {
      throw new TidetableException(
          TopicIds.inputDeleted(name, now) + "; start again to read a new topic of that name");
    }
    return true;
  }

  private Future<TopicDescription> ask() {
    askedAt = Instant.now();
    return cluster
        .admin()
        .describeTopics(List.of(name))
        .allTopicNames()
        .thenApply(topics -> topics.get(name));
  }
}
