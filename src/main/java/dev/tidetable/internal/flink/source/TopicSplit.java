package dev.tidetable.internal.flink.source;

import dev.tidetable.internal.resume.Manifest;
import dev.tidetable.internal.window.Watermarks;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitSerializer;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.common.TopicPartition;

/**
 * The connector's split, with the latest row time that its reader had seen. Without that, rows that
 * wait in a restored state would stay there for as long as the topic is quiet.
 */
public final class TopicSplit extends KafkaPartitionSplit {
  private final long newest;

  TopicSplit(TopicPartition partition, long position, long newest) {
    super(partition, position);
    this.newest = newest;
  }

  static long newestOf(KafkaPartitionSplit split) {
    return split instanceof TopicSplit own ? own.newest : Watermarks.NONE;
  }

  /** That time, then the connector's own form with its version. */
  public static final class Serializer implements SimpleVersionedSerializer<KafkaPartitionSplit> {
    private final KafkaPartitionSplitSerializer kafka = new KafkaPartitionSplitSerializer();

    @Override
    public int getVersion() {
      return Manifest.FORMAT;
    }

    @Override
    public byte[] serialize(KafkaPartitionSplit split) throws IOException {
      byte[] bytes = SimpleVersionedSerialization.writeVersionAndSerialize(kafka, split);
      return ByteBuffer.allocate(Long.BYTES + bytes.length)
          .putLong(newestOf(split))
          .put(bytes)
          .array();
    }

    @Override
    public KafkaPartitionSplit deserialize(int version, byte[] bytes) throws IOException {
      Manifest.requireKnownFormat(version);
      KafkaPartitionSplit split =
          SimpleVersionedSerialization.readVersionAndDeSerialize(
              kafka, Arrays.copyOfRange(bytes, Long.BYTES, bytes.length));
      return new TopicSplit(
          split.getTopicPartition(), split.getStartingOffset(), ByteBuffer.wrap(bytes).getLong());
    }
  }
}
