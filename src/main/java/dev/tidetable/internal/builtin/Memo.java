package dev.tidetable.internal.builtin;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Remembers what was worked out from a function's parameters, since a record has no field to keep
 * it in and is called for every window.
 */
public final class Memo<K, V> {
  private static final int MOST = 1_000;

  private final Map<K, V> known = new ConcurrentHashMap<>();
  private final Function<K, V> work;

  /** {@code work} has to give an immutable value. */
  public Memo(Function<K, V> work) {
    this.work = work;
  }

  /** The value for {@code key}. */
  public V get(K key) {
    V value = known.get(key);
    if (value == null) {
      if (known.size() >= MOST) {
        known.clear();
      }
      value = work.apply(key);
      known.put(key, value);
    }
    return value;
  }
}
