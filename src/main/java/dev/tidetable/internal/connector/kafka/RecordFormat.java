package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.format.json.JsonEventFormat;
import dev.tidetable.internal.format.scalar.ScalarFormat;
import dev.tidetable.internal.spi.EventFormat;
import dev.tidetable.options.KafkaType;
import dev.tidetable.options.ReadOptions;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How a topic's records and rows map to each other.
 *
 * @param keyType the serializer of the keys; by default they are text
 * @param values the format of the values; by default JSON
 * @param outTime a field of the body that a row's time is also written to
 * @param isTimeChosen whether the user has said where the rows' times are
 */
public record RecordFormat(
    ReadOptions read,
    @Nullable KafkaType keyType,
    EventFormat values,
    @Nullable String outTime,
    boolean isTimeChosen)
    implements Serializable {
  /** Text keys and JSON values. */
  public static final RecordFormat DEFAULTS =
      new RecordFormat(ReadOptions.DEFAULTS, null, new JsonEventFormat(), null, false);

  /** The header for a time that the record cannot carry: nanoseconds since 1970, in digits. */
  public static final String TIME_HEADER = "tidetable-time";

  /** As --time, it names no field. */
  static final String RECORD_TIMESTAMP = "record-timestamp";

  public RecordFormat withRead(ReadOptions options) {
    return new RecordFormat(
        RECORD_TIMESTAMP.equals(options.time()) ? options.withTime(null) : options,
        keyType,
        values,
        outTime,
        isTimeChosen || options.time() != null);
  }

  public RecordFormat withKeyType(@Nullable KafkaType type) {
    return new RecordFormat(read, type, values, outTime, isTimeChosen);
  }

  public RecordFormat withValueType(KafkaType type) {
    return withValues(new ScalarFormat(type));
  }

  public RecordFormat withValues(EventFormat format) {
    return new RecordFormat(read, keyType, format, outTime, isTimeChosen);
  }

  public RecordFormat withOutTime(@Nullable String field) {
    return new RecordFormat(read, keyType, values, field, isTimeChosen);
  }
}
