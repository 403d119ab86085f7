package dev.tidetable.internal.runtime.flink.data;

import dev.tidetable.internal.rows.TableCodec;
import java.io.Serializable;
import java.nio.ByteBuffer;

/**
 * How values of one class are written as bytes. Flink's type classes are written once, on top of
 * it.
 */
public interface Codec<T> extends Serializable {
  Class<T> type();

  void write(T value, TableCodec out);

  /** Reads a value, which is all that is left in the buffer. */
  T read(TableCodec codec, ByteBuffer in);

  default T copy(T value) {
    return value;
  }
}
