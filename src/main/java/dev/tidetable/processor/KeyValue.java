package dev.tidetable.processor;

import org.jspecify.annotations.Nullable;

/**
 * A key and a value, as a step of a {@link Pipeline} gives them.
 *
 * @param key becomes the column {@code key}; null for none
 * @param value a Row, a Map or a record becomes columns; a number, string, boolean or Instant
 *     becomes the column {@code value}
 * @param <K> the key's type
 * @param <V> the value's type
 */
public record KeyValue<K extends @Nullable Object, V extends @Nullable Object>(K key, V value) {
  /** The pair. */
  public static <K extends @Nullable Object, V extends @Nullable Object> KeyValue<K, V> of(
      K key, V value) {
    return new KeyValue<>(key, value);
  }
}
