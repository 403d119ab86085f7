package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.connector.kafka.ReadPosition;
import dev.tidetable.internal.progress.LookAhead;
import dev.tidetable.internal.progress.Newest;
import dev.tidetable.internal.resume.Manifest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitSerializer;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.common.TopicPartition;

/**
 * The connector's split, with its input's rank, how far its backlog has been looked over, and the
 * latest row time that its reader had seen. Without that time, rows that wait in a restored state
 * would stay there for as long as the topic is quiet.
 */
public final class TopicSplit extends KafkaPartitionSplit {
  private final int rank;
  private final LookAhead.Mark looked;
  private final Newest newest;

  TopicSplit(int rank, TopicPartition partition, ReadPosition position, Newest newest) {
    super(partition, position.offset());
    this.rank = rank;
    this.looked = position.looked();
    this.newest = newest;
  }

  /** A split that the connector has found. */
  static TopicSplit of(int rank, KafkaPartitionSplit found) {
    return new TopicSplit(
        rank, found.getTopicPartition(), ReadPosition.at(found.getStartingOffset()), Newest.NONE);
  }

  public static int rankOf(KafkaPartitionSplit split) {
    return split instanceof TopicSplit own ? own.rank : 0;
  }

  /** Topics on two clusters can have one name. */
  @Override
  public String splitId() {
    return rank + "/" + super.splitId();
  }

  static Newest newestOf(KafkaPartitionSplit split) {
    return split instanceof TopicSplit own ? own.newest : Newest.NONE;
  }

  static ReadPosition positionOf(KafkaPartitionSplit split) {
    // The connector marks a new partition with a negative offset. Reading it from 0 notices expired
    // rows.
    return new ReadPosition(Math.max(0, split.getStartingOffset()), lookedOf(split));
  }

  private static LookAhead.Mark lookedOf(KafkaPartitionSplit split) {
    return split instanceof TopicSplit own ? own.looked : LookAhead.Mark.NONE;
  }

  /**
   * That time, from format 2 on the look-ahead's mark and the rank, then the connector's own
   * versioned form.
   */
  public static final class Serializer implements SimpleVersionedSerializer<KafkaPartitionSplit> {
    private final KafkaPartitionSplitSerializer kafka = new KafkaPartitionSplitSerializer();

    @Override
    public int getVersion() {
      return Manifest.FORMAT;
    }

    @Override
    public byte[] serialize(KafkaPartitionSplit split) throws IOException {
      byte[] bytes = SimpleVersionedSerialization.writeVersionAndSerialize(kafka, split);
      Newest newest = newestOf(split);
      LookAhead.Mark looked = lookedOf(split);
      return ByteBuffer.allocate(6 * Long.BYTES + Integer.BYTES + bytes.length)
          .putLong(newest.present())
          .putLong(newest.firstAhead())
          .putLong(newest.last())
          .putLong(looked.offset())
          .putLong(looked.newest())
          .putLong(looked.delayNanos())
          .putInt(rankOf(split))
          .put(bytes)
          .array();
    }

    @Override
    public KafkaPartitionSplit deserialize(int version, byte[] bytes) throws IOException {
      Manifest.requireKnownFormat(version);
      ByteBuffer in = ByteBuffer.wrap(bytes);
      Newest newest =
          version == 1
              ? Newest.atMost(in.getLong())
              : new Newest(in.getLong(), in.getLong(), in.getLong());
      LookAhead.Mark looked =
          version == 1
              ? LookAhead.Mark.NONE
              : new LookAhead.Mark(in.getLong(), in.getLong(), in.getLong());
      int rank = version == 1 ? 0 : in.getInt();
      KafkaPartitionSplit split =
          SimpleVersionedSerialization.readVersionAndDeSerialize(
              kafka, Arrays.copyOfRange(bytes, in.position(), bytes.length));
      return new TopicSplit(
          rank,
          split.getTopicPartition(),
          new ReadPosition(split.getStartingOffset(), looked),
          newest);
    }
  }
}
