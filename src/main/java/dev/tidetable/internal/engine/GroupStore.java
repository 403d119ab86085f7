package dev.tidetable.internal.engine;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where the engine keeps its groups: a map, or Flink's keyed state. */
public interface GroupStore {
  @Nullable Group get(String id);

  /**
   * Called after every change to a group, which is the one that {@link #get} was last asked for.
   */
  void put(String id, Group group);

  void remove(String id);

  /** A copy of all the ids. */
  List<String> ids();

  /** Groups on the heap. */
  static GroupStore inMemory() {
    Map<String, Group> groups = new HashMap<>();
    return new GroupStore() {
      @Override
      public @Nullable Group get(String id) {
        return groups.get(id);
      }

      @Override
      public void put(String id, Group group) {
        groups.put(id, group);
      }

      @Override
      public void remove(String id) {
        groups.remove(id);
      }

      @Override
      public List<String> ids() {
        return List.copyOf(groups.keySet());
      }
    };
  }
}
