package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.connector.kafka.Clients;
import dev.tidetable.internal.runtime.flink.data.Parcel;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.common.TopicPartition;

/**
 * A KafkaSource with another reader. The connector finds partitions, shares them out and stores
 * their offsets. Its own reader hides the consumer, so it could not tell a quiet partition from a
 * slow one.
 */
public final class TopicSource
    implements Source<Parcel, KafkaPartitionSplit, KafkaSourceEnumState> {
  private static final long serialVersionUID = 1;

  private final SourceSpec spec;
  private final KafkaSource<String> kafka;

  public TopicSource(SourceSpec spec) {
    this.spec = spec;
    Map<TopicPartition, Long> starts = new HashMap<>();
    spec.starts()
        .forEach((partition, offset) -> starts.put(spec.topic().partition(partition), offset));
    this.kafka =
        KafkaSource.<String>builder()
            .setProperties(Clients.adminProperties(spec.topic()))
            .setProperty(KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.key(), "1000")
            .setGroupId(spec.claim().group())
            .setTopics(spec.topic().name())
            .setStartingOffsets(OffsetsInitializer.offsets(starts))
            // The builder insists on one; the reader that would use it is never made.
            .setValueOnlyDeserializer(new SimpleStringSchema())
            .build();
  }

  /** Even with --until end: a source that has finished could not be resumed. */
  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Parcel, KafkaPartitionSplit> createReader(SourceReaderContext context) {
    return new TopicSourceReader(spec, context);
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context) {
    return new TopicEnumerator(spec, context, kafka.createEnumerator(context));
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state)
      throws IOException {
    return new TopicEnumerator(spec, context, kafka.restoreEnumerator(context, state));
  }

  @Override
  public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
    return new TopicSplit.Serializer();
  }

  @Override
  public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
    return kafka.getEnumeratorCheckpointSerializer();
  }
}
