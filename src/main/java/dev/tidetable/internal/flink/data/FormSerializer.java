package dev.tidetable.internal.flink.data;

import dev.tidetable.internal.runtime.flink.data.CodecSerializer;

/** Holds the name under which Flink looks for the serializer of a savepoint in format 1. */
public final class FormSerializer {
  private FormSerializer() {}

  /** It reads what its superclass does. */
  public static final class Snapshot<T> extends CodecSerializer.Snapshot<T> {}
}
