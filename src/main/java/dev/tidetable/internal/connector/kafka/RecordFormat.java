package dev.tidetable.internal.connector.kafka;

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
 * @param isTimeChosen whether the user has said where the rows' times are
 */
public record RecordFormat(
    ReadOptions read,
    @Nullable KafkaType keyType,
    @Nullable KafkaType valueType,
    @Nullable String outTime,
    boolean isTimeChosen)
    implements Serializable {
  /** Text keys and JSON values. */
  public static final RecordFormat DEFAULTS =
      new RecordFormat(ReadOptions.DEFAULTS, null, null, null, false);

  /** The column of a topic that has a {@code valueType}. */
  static final String VALUE = "value";

  /** The header for a time that the record cannot carry: nanoseconds since 1970, in digits. */
  public static final String TIME_HEADER = "tidetable-time";

  /** As --time, it names no field. */
  static final String RECORD_TIMESTAMP = "record-timestamp";

  public RecordFormat withRead(ReadOptions options) {
    return new RecordFormat(
        RECORD_TIMESTAMP.equals(options.time()) ? options.withTime(null) : options,
        keyType,
        valueType,
        outTime,
        isTimeChosen || options.time() != null);
  }

  public RecordFormat withKeyType(@Nullable KafkaType type) {
    return new RecordFormat(read, type, valueType, outTime, isTimeChosen);
  }

  public RecordFormat withValueType(@Nullable KafkaType type) {
    return new RecordFormat(read, keyType, type, outTime, isTimeChosen);
  }

  public RecordFormat withOutTime(@Nullable String field) {
    return new RecordFormat(read, keyType, valueType, field, isTimeChosen);
  }
}
