package dev.tidetable.internal.engine;

import dev.tidetable.internal.spi.StateStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Groups on the heap, for a run that does not resume. */
public final class HeapStore implements StateStore<Group> {
  private final Map<String, Group> groups = new HashMap<>();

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
}
