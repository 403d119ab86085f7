package dev.tidetable.internal.kafka;

import dev.tidetable.options.KafkaType;
import dev.tidetable.options.ReadOptions;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How a topic's records and rows map to each other.
 *
 * @param keyType the serializer of the keys; by default they are text
 * @param valueType the serializer of the values, which are then the one column {@code value}; by
 *     default they are JSON
 * @param outTime a field of the body that a row's time is also written to
 */
public record RecordFormat(
    ReadOptions read,
    @Nullable KafkaType keyType,
    @Nullable KafkaType valueType,
    @Nullable String outTime)
    implements Serializable {
  /** Text keys and JSON values. */
  public static final RecordFormat DEFAULTS =
      new RecordFormat(ReadOptions.DEFAULTS, null, null, null);

  /** The column of a topic that has a {@code valueType}. */
  static final String VALUE = "value";

  /** The header for a time that the record cannot carry: nanoseconds since 1970, in digits. */
  public static final String TIME_HEADER = "tidetable-time";

  public RecordFormat withRead(ReadOptions options) {
    return new RecordFormat(options, keyType, valueType, outTime);
  }

  public RecordFormat withKeyType(@Nullable KafkaType type) {
    return new RecordFormat(read, type, valueType, outTime);
  }

  public RecordFormat withValueType(@Nullable KafkaType type) {
    return new RecordFormat(read, keyType, type, outTime);
  }

  public RecordFormat withOutTime(@Nullable String field) {
    return new RecordFormat(read, keyType, valueType, field);
  }
}
