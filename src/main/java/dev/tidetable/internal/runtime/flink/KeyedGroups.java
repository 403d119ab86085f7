package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.engine.Group;
import dev.tidetable.internal.runtime.flink.data.CodecSerializer;
import dev.tidetable.internal.runtime.flink.data.Codecs;
import dev.tidetable.internal.spi.StateStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackend;
import org.jspecify.annotations.Nullable;

/** The engine's groups in Flink's keyed state: one ValueState for each. */
final class KeyedGroups implements StateStore<Group> {
  private static final String NAME = "groups";

  private final KeyedStateBackend<String> backend;
  private final ValueState<Group> state;
  private final boolean changesInPlace;
  private @Nullable Group lastGiven;

  KeyedGroups(KeyedStateBackend<String> backend) throws Exception {
    this.backend = backend;
    this.state =
        backend.getPartitionedState(
            VoidNamespace.INSTANCE,
            VoidNamespaceSerializer.INSTANCE,
            new ValueStateDescriptor<>(NAME, new CodecSerializer<>(Codecs.GROUP)));
    this.changesInPlace = backend instanceof HeapKeyedStateBackend<?>;
  }

  @Override
  public @Nullable Group get(String id) {
    backend.setCurrentKey(id);
    try {
      lastGiven = state.value();
      return lastGiven;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void put(String id, Group group) {
    if (changesInPlace && group == lastGiven) {
      return;
    }
    backend.setCurrentKey(id);
    try {
      state.update(group);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void remove(String id) {
    backend.setCurrentKey(id);
    state.clear();
  }

  @Override
  public List<String> ids() {
    try (Stream<String> keys = backend.getKeys(NAME, VoidNamespace.INSTANCE)) {
      return keys.toList();
    }
  }
}
