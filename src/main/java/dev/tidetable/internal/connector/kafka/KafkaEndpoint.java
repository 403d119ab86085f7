package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.rows.Place;
import dev.tidetable.internal.spi.Feed;
import dev.tidetable.internal.spi.FeedListener;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Origin;
import dev.tidetable.internal.spi.Receipt;
import dev.tidetable.internal.spi.ReceiptWriter;
import dev.tidetable.internal.spi.ResumableSink;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.options.MissingTopic;
import dev.tidetable.options.ReadOptions;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka topic.
 *
 * @param partitions for a topic that a write has to create
 */
public record KafkaEndpoint(
    Topic topic, RecordFormat format, MissingTopic missing, int partitions, boolean transactional)
    implements Source, ResumableSink {
  @Override
  public String name() {
    return topic.name();
  }

  @Override
  public ReadOptions readOptions() {
    return format.read();
  }

  @Override
  public boolean waitsForRows() {
    return true;
  }

  public TopicInput asInput(FeedRequest request) {
    return new TopicInput(topic, format, request);
  }

  @Override
  public boolean canResume() {
    return true;
  }

  @Override
  public boolean isChangedBy(Sink sink) {
    return isSameAs(sink);
  }

  @Override
  public boolean isSameAs(Sink other) {
    return other instanceof KafkaEndpoint that && topic.toString().equals(that.topic.toString());
  }

  @Override
  public Origin origin(long place) {
    return new Origin(name(), Place.partition(place), Place.offset(place));
  }

  @Override
  public Feed read(FeedRequest request, FeedListener listener) {
    return new TopicFeed(topic, format, request, listener);
  }

  @Override
  public SinkWriter write() {
    return new TopicWriter(this, new TopicWriter.SharedProducer(null));
  }

  @Override
  public ReceiptWriter write(String log, String writer) {
    return new TopicReceiptWriter(
        this, new TopicWriter.SharedProducer(writer), ReceiptTopic.named(log, topic).name());
  }

  @Override
  public SinkWriter writeWith(Collection<SinkWriter> open) {
    return open.stream()
        .flatMap(other ->
            other instanceof TopicWriter writer ? writer.join(this).stream() : Stream.empty())
        .findFirst()
        .orElseGet(this::write);
  }

  @Override
  public boolean commitsWith(ResumableSink other) {
    return other instanceof KafkaEndpoint that && topic.hasClientOf(that.topic);
  }

  @Override
  public @Nullable String id() {
    try (Cluster cluster = Cluster.of(topic)) {
      return TopicIds.of(
          missing == MissingTopic.FAIL ? cluster.require(name()) : cluster.find(name()));
    }
  }

  @Override
  public @Nullable String idOf(String log) {
    try (Cluster cluster = Cluster.of(topic)) {
      return TopicIds.of(cluster.find(ReceiptTopic.named(log, topic).name()));
    }
  }

  @Override
  public void create(String log, int inputPartitions) {
    try (Cluster cluster = Cluster.of(topic)) {
      cluster.transactionLimit();
      cluster.create(name(), inputPartitions);
      RunTopics.createLedger(cluster, ReceiptTopic.named(log, topic).name(), name());
    }
  }

  @Override
  public void abortOpen(String writerPrefix) {
    try (Cluster cluster = Cluster.of(topic)) {
      Transactions.abortOpen(cluster, writerPrefix);
    }
  }

  @Override
  public List<Receipt> receipts(String log) {
    Topic receipts = ReceiptTopic.named(log, topic);
    try (Cluster cluster = Cluster.of(topic)) {
      return ReceiptTopic.receipts(ReceiptTopic.read(cluster, receipts), receipts);
    }
  }
}
