package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.resume.Manifest;
import java.io.IOException;
import java.util.List;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumStateSerializer;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * What the enumerator stores.
 *
 * @param inputs the connector's own state for each, in the order of their ranks
 */
public record EnumeratorState(List<KafkaSourceEnumState> inputs, StoredTypes types) {
  /** Format 1 has the state of one input, under the connector's own version. */
  static final class Serializer implements SimpleVersionedSerializer<EnumeratorState> {
    /** Added to the format's version, it is past any of the connector's. */
    private static final int OWN_VERSIONS = 100;

    private final KafkaSourceEnumStateSerializer kafka = new KafkaSourceEnumStateSerializer();

    @Override
    public int getVersion() {
      return OWN_VERSIONS + Manifest.FORMAT;
    }

    @Override
    public byte[] serialize(EnumeratorState state) throws IOException {
      DataOutputSerializer out = new DataOutputSerializer(256);
      SimpleVersionedSerialization.writeVersionAndSerializeList(kafka, state.inputs(), out);
      state.types().write(out);
      return out.getCopyOfBuffer();
    }

    @Override
    public EnumeratorState deserialize(int version, byte[] bytes) throws IOException {
      if (version < OWN_VERSIONS) {
        return new EnumeratorState(
            List.of(kafka.deserialize(version, bytes)), StoredTypes.OF_FORMAT_ONE);
      }
      Manifest.requireKnownFormat(version - OWN_VERSIONS);
      DataInputDeserializer in = new DataInputDeserializer(bytes);
      return new EnumeratorState(
          SimpleVersionedSerialization.readVersionAndDeserializeList(kafka, in),
          StoredTypes.read(in));
    }
  }
}
