package dev.tidetable.internal.flink.state;

import dev.tidetable.internal.flink.data.Failures;
import dev.tidetable.internal.resume.DamagedState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.BackendBuildingException;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.StateBackendFactory;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;
import org.apache.flink.streaming.api.graph.StreamConfig;

/**
 * Flink's heap backend, which checks a task's files before any of them is read. A job that restarts
 * by itself reads a checkpoint that no client has looked at. Each task has an instance of its own.
 */
public final class CheckingBackend extends HashMapStateBackend {
  private static final long serialVersionUID = 1;

  private final String startFolder;
  private transient boolean checked;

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
    checkOnce(parameters.getEnv());
    return super.createKeyedStateBackend(parameters);
  }

  @Override
  public OperatorStateBackend createOperatorStateBackend(OperatorStateBackendParameters parameters)
      throws BackendBuildingException {
    checkOnce(parameters.getEnv());
    return super.createOperatorStateBackend(parameters);
  }

  private void checkOnce(Environment task) {
    if (checked) {
      return;
    }
    try {
      for (FileStateHandle file : filesOf(task)) {
        // The client has checked the snapshot that the job began with, which may be of format 1.
        if (file.getFilePath().getPath().startsWith(startFolder)) {
          StateFiles.requireIntact(file, true);
        }
      }
    } catch (DamagedState e) {
      throw Failures.inTask(e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    checked = true;
  }

  /** All of the chain's, since raw state, such as the journal, passes through no backend. */
  private static List<FileStateHandle> filesOf(Environment task) {
    return new StreamConfig(task.getTaskConfiguration())
            .getTransitiveChainedTaskConfigsWithSelf(task.getUserCodeClassLoader().asClassLoader())
            .values()
            .stream()
            .map(StreamConfig::getOperatorID)
            .flatMap(
                id -> task.getTaskStateManager().getSubtaskJobManagerRestoredState(id).stream())
            .flatMap(state -> StateFiles.of(state).stream())
            .toList();
  }
}
