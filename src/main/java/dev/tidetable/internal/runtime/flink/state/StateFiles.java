package dev.tidetable.internal.runtime.flink.state;

import dev.tidetable.internal.io.DamagedState;
import dev.tidetable.internal.resume.FileChecksum;
import dev.tidetable.internal.resume.StateFolder;
import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;
import org.apache.flink.runtime.state.memory.ByteStreamStateHandle;
import org.slf4j.LoggerFactory;

/** Where a snapshot's state lies: in files beside its metadata or, if it is small, in that. */
public final class StateFiles {
  private StateFiles() {}

  public static List<StreamStateHandle> of(OperatorSubtaskState state) {
    return Stream.concat(
            Stream.concat(
                    state.getManagedOperatorState().stream(), state.getRawOperatorState().stream())
                .map(OperatorStateHandle::getDelegateStateHandle),
            Stream.concat(state.getManagedKeyedState().stream(), state.getRawKeyedState().stream())
                .map(keyed -> ((KeyGroupsStateHandle) keyed).getDelegateStateHandle()))
        .toList();
  }

  /**
   * Refuses damaged small state. With high availability, Flink recovers from a copy of the metadata
   * of its own, which has no checksum as a whole.
   */
  static void requireIntact(ByteStreamStateHandle small) throws IOException {
    try (InputStream in = small.openInputStream()) {
      if (FileChecksum.of(in, small.getStateSize()) == FileChecksum.WRONG) {
        throw new TidetableException(
            "Flink's own copy of the checkpoint is damaged: it does not match its checksum; submit"
                + " the job again, which reads the state folder");
      }
    }
  }

  /**
   * Flink syncs a snapshot's files, but not the renaming that completes it. After a power cut the
   * results would be committed, and their checkpoint gone.
   */
  static void syncNames(Path snapshot) {
    if ("file".equals(snapshot.toUri().getScheme())) {
      for (Path folder : List.of(snapshot, snapshot.getParent())) {
        try (FileChannel names = FileChannel.open(java.nio.file.Path.of(folder.getPath()))) {
          names.force(true);
        } catch (IOException | InvalidPathException e) {
          // Not every file system can sync a folder.
          LoggerFactory.getLogger(StateFiles.class).debug("Did not sync {}.", folder, e);
        }
      }
    }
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
