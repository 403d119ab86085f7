package dev.tidetable.internal.flink.state;

import dev.tidetable.internal.resume.DamagedState;
import dev.tidetable.internal.resume.FileChecksum;
import dev.tidetable.internal.resume.StateFolder;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;

/** The files beside a snapshot's metadata. Small state has none: it lies in the metadata itself. */
public final class StateFiles {
  private StateFiles() {}

  public static List<FileStateHandle> of(OperatorSubtaskState state) {
    return Stream.concat(
            Stream.concat(
                    state.getManagedOperatorState().stream(), state.getRawOperatorState().stream())
                .map(OperatorStateHandle::getDelegateStateHandle),
            Stream.concat(state.getManagedKeyedState().stream(), state.getRawKeyedState().stream())
                .map(keyed -> ((KeyGroupsStateHandle) keyed).getDelegateStateHandle()))
        .filter(FileStateHandle.class::isInstance)
        .map(FileStateHandle.class::cast)
        .toList();
  }

  /** Refuses a damaged file. Of one that was written with no checksum, only the length is known. */
  public static void requireIntact(FileStateHandle handle, boolean hasChecksum) throws IOException {
    Path file = handle.getFilePath();
    FileSystem files = file.getFileSystem();
    if (!files.exists(file)) {
      throw new DamagedState(
          StateFolder.spell(file.getParent()), "its file " + file.getName() + " is missing");
    }
    long length = files.getFileStatus(file).getLen();
    // Flink notes -1 where a file system would not tell.
    if (handle.getStateSize() >= 0 && length != handle.getStateSize()) {
      throw new DamagedState(
          StateFolder.spell(file), "it has " + length + " bytes, not " + handle.getStateSize());
    }
    FileChecksum.of(file).require(file, hasChecksum);
  }
}
