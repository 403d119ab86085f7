package dev.tidetable.internal.connector.kafka;

import dev.tidetable.table.TidetableException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * Asks after a topic now and then, without waiting, and says when its broker goes and comes back.
 */
public final class BrokerWatch implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  private final Topic topic;
  private final Consumer<String> notices;
  private final Cluster cluster;
  private @Nullable KafkaFuture<TopicDescription> answer;
  private Instant askAt = Instant.now().plus(INTERVAL);
  private boolean away;
  private boolean nameless;
  private int partitions;

  public BrokerWatch(Topic topic, Consumer<String> notices) {
    this.topic = topic;
    this.notices = notices;
    this.cluster = Cluster.of(topic);
  }

  /** Call it often. It gives the topic's number of partitions as last heard, or 0. */
  public int check() {
    if (answer != null && answer.isDone()) {
      boolean wasAway = away;
      away = false;
      try {
        partitions = cluster.await(answer).partitions().size();
      } catch (TidetableException e) {
        if (KafkaErrors.find(e, UnknownTopicOrPartitionException.class) != null && !wasAway) {
          notices.accept("the topic " + topic.name() + " is gone");
        } else if (!wasAway) {
          notices.accept(BrokerWait.waitingNotice(topic, BrokerWait.SILENT));
        }
        away = true;
      }
      if (wasAway && !away) {
        notices.accept(BrokerWait.backNotice(topic));
      }
      answer = null;
      askAt = Instant.now().plus(INTERVAL);
    }
    if (answer == null && Instant.now().isAfter(askAt)) {
      answer =
          cluster
              .admin()
              .describeTopics(List.of(topic.name()), new DescribeTopicsOptions().timeoutMs(4000))
              .topicNameValues()
              .get(topic.name());
    }
    return partitions;
  }

  /** For a job that is restarting. Its new clients need the name, which this one may not. */
  public void checkName() {
    boolean wasNameless = nameless;
    nameless = !BrokerAddress.resolves(topic.bootstrap());
    if (nameless && !wasNameless) {
      notices.accept(BrokerWait.waitingNotice(topic, BrokerWait.NO_NAME));
    }
  }

  @Override
  public void close() {
    cluster.close();
  }
}
