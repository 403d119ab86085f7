package dev.tidetable.internal.spi;

import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Where the engine keeps a value for each group: a map, or Flink's keyed state. A store may give
 * the value that it holds or a copy, so a change counts only once it is {@link #put}.
 */
public interface StateStore<V> {
  @Nullable V get(String id);

  /**
   * Called after every change to a value, which is the one that {@link #get} was last asked for.
   */
  void put(String id, V value);

  void remove(String id);

  /** A copy of all the ids. */
  List<String> ids();

  /** Lets {@code change} change each value in place. */
  default void updateAll(BiConsumer<String, V> change) {
    for (String id : ids()) {
      V value = Objects.requireNonNull(get(id));
      change.accept(id, value);
      put(id, value);
    }
  }
}
