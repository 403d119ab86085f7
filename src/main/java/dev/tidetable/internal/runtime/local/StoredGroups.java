package dev.tidetable.internal.runtime.local;

import dev.tidetable.internal.engine.Group;
import dev.tidetable.internal.engine.GroupFormat;
import dev.tidetable.internal.rows.TableCodec;
import dev.tidetable.internal.spi.StateStore;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts the groups and their state through what a cluster would, so that a unit test finds what
 * fails there.
 */
final class StoredGroups {
  private StoredGroups() {}

  /** Groups that are written and read back at every use, as at a restart. */
  static StateStore<Group> storedGroups() {
    Map<String, byte[]> stored = new HashMap<>();
    TableCodec codec = new TableCodec();
    return new StateStore<>() {
      @Override
      public @Nullable Group get(String id) {
        byte[] bytes = stored.get(id);
        return bytes == null
            ? null
            : GroupFormat.read(codec, TableCodec.wrap(bytes, 0, bytes.length));
      }

      @Override
      public void put(String id, Group group) {
        GroupFormat.write(group, codec.start());
        ByteBuffer bytes = codec.finish();
        stored.put(id, Arrays.copyOf(bytes.array(), bytes.limit()));
      }

      @Override
      public void remove(String id) {
        stored.remove(id);
      }

      @Override
      public List<String> ids() {
        return List.copyOf(stored.keySet());
      }
    };
  }
}
