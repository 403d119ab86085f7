package dev.tidetable.internal.runtime.flink.state;

import dev.tidetable.internal.runtime.flink.data.Failures;
import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.BackendBuildingException;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.StateBackendFactory;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.runtime.state.memory.ByteStreamStateHandle;
import org.jspecify.annotations.Nullable;

/**
 * Flink's heap backend, which checks an operator's state before any of it is read. A job that
 * restarts by itself reads a checkpoint that no client has looked at. Each task has an instance of
 * its own.
 */
public final class CheckingBackend extends HashMapStateBackend {
  private static final long serialVersionUID = 1;
  private static final Pattern OPERATOR_ID = Pattern.compile("(?<=_)[0-9a-f]{32}(?=_)");

  private final String startFolder;

  /** The last operator that passed. One that is keyed asks for two backends. */
  private transient @Nullable String checked;

  /** What Flink's settings name. */
  public static final class Factory implements StateBackendFactory<CheckingBackend> {
    @Override
    public CheckingBackend createFromConfig(ReadableConfig config, ClassLoader loader) {
      return new CheckingBackend(config.get(CheckpointingOptions.CHECKPOINTS_DIRECTORY));
    }
  }

  private CheckingBackend(String startFolder) {
    this.startFolder = new Path(startFolder).getPath() + "/";
  }

  /** The plain backend would put a plain copy in this one's place. */
  @Override
  public HashMapStateBackend configure(ReadableConfig config, ClassLoader loader) {
    return this;
  }

  @Override
  public <K> AbstractKeyedStateBackend<K> createKeyedStateBackend(
      KeyedStateBackendParameters<K> parameters) throws IOException {
    checkOnce(parameters.getEnv(), parameters.getOperatorIdentifier());
    return super.createKeyedStateBackend(parameters);
  }

  @Override
  public OperatorStateBackend createOperatorStateBackend(OperatorStateBackendParameters parameters)
      throws BackendBuildingException {
    checkOnce(parameters.getEnv(), parameters.getOperatorIdentifier());
    return super.createOperatorStateBackend(parameters);
  }

  private void checkOnce(Environment task, String operator) {
    if (operator.equals(checked)) {
      return;
    }
    try {
      for (StreamStateHandle part : stateOf(task, operator)) {
        switch (part) {
          // The snapshot that the job began with may be of format 1.
          case FileStateHandle file ->
              StateFiles.requireIntact(file, file.getFilePath().getPath().startsWith(startFolder));
          case ByteStreamStateHandle small -> StateFiles.requireIntact(small);
          default -> throw new IllegalStateException("state of an unknown kind: " + part);
        }
      }
    } catch (TidetableException e) {
      throw Failures.inTask(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    checked = operator;
  }

  /** Its raw state too, such as the journal, which passes through no backend. */
  private static List<StreamStateHandle> stateOf(Environment task, String operator) {
    // Nothing else gives the id: a task forgets its chain's settings once that is built.
    String id = OPERATOR_ID.matcher(operator).results().findFirst().orElseThrow().group();
    return task.getTaskStateManager()
        .getSubtaskJobManagerRestoredState(new OperatorID(HexFormat.of().parseHex(id)))
        .map(StateFiles::of)
        .orElse(List.of());
  }
}
