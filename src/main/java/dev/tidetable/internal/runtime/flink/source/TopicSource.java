package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.connector.kafka.Clients;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.resume.InputStart;
import dev.tidetable.internal.runtime.flink.data.Parcel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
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
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A KafkaSource for each input, with one reader for them all. The connector finds partitions,
 * shares them out and stores their offsets. Its own reader hides the consumer, so it could not tell
 * a quiet partition from a slow one.
 */
public final class TopicSource implements Source<Parcel, KafkaPartitionSplit, EnumeratorState> {
  private static final long serialVersionUID = 1;

  private final SourceSpec spec;

  public TopicSource(SourceSpec spec) {
    this.spec = spec;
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
  public SplitEnumerator<KafkaPartitionSplit, EnumeratorState> createEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context) throws IOException {
    return enumerator(context, null);
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, EnumeratorState> restoreEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context, EnumeratorState state)
      throws IOException {
    return enumerator(context, state);
  }

  @Override
  public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
    return new TopicSplit.Serializer();
  }

  @Override
  public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
    return new EnumeratorState.Serializer();
  }

  private TopicEnumerator enumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context, @Nullable EnumeratorState state)
      throws IOException {
    List<InputEnumerator> inputs = new ArrayList<>();
    for (InputStart start : spec.inputs()) {
      InputContext own = new InputContext(inputs.size(), context);
      KafkaSource<String> kafka = kafkaSource(start);
      inputs.add(
          new InputEnumerator(
              state == null
                  ? kafka.createEnumerator(own)
                  : kafka.restoreEnumerator(own, state.inputs().get(own.rank())),
              start.partitions()));
    }
    StoredTypes stored = state == null ? StoredTypes.NONE : state.types();
    return new TopicEnumerator(spec, context, inputs, new EnumeratorTypes(spec, context, stored));
  }

  private KafkaSource<String> kafkaSource(InputStart start) {
    Topic topic = start.input().topic();
    Map<TopicPartition, Long> starts = new HashMap<>();
    start.starts().forEach((partition, offset) -> starts.put(topic.partition(partition), offset));
    return KafkaSource.<String>builder()
        .setProperties(Clients.adminProperties(topic))
        .setProperty(KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.key(), "1000")
        .setGroupId(spec.claim().group())
        .setTopics(topic.name())
        .setStartingOffsets(OffsetsInitializer.offsets(starts))
        // The builder insists on one; the reader that would use it is never made.
        .setValueOnlyDeserializer(new SimpleStringSchema())
        .build();
  }
}
