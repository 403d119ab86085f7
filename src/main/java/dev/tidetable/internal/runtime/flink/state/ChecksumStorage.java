package dev.tidetable.internal.runtime.flink.state;

import dev.tidetable.internal.resume.FileChecksum;
import java.io.IOException;
import java.util.List;
import java.util.zip.CheckedOutputStream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.state.CheckpointMetadataOutputStream;
import org.apache.flink.runtime.state.CheckpointStateOutputStream;
import org.apache.flink.runtime.state.CheckpointStateToolset;
import org.apache.flink.runtime.state.CheckpointStorage;
import org.apache.flink.runtime.state.CheckpointStorageAccess;
import org.apache.flink.runtime.state.CheckpointStorageFactory;
import org.apache.flink.runtime.state.CheckpointStorageLocation;
import org.apache.flink.runtime.state.CheckpointStorageLocationReference;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.CheckpointedStateScope;
import org.apache.flink.runtime.state.CompletedCheckpointStorageLocation;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.storage.FileSystemCheckpointStorage;
import org.jspecify.annotations.Nullable;

/**
 * Flink's storage on a file system, which ends every file of a checkpoint or savepoint with a
 * {@link FileChecksum}. That covers all that any operator stores, and Flink's own framing too.
 */
public final class ChecksumStorage implements CheckpointStorageFactory<CheckpointStorage> {
  @Override
  public CheckpointStorage createFromConfig(ReadableConfig config, ClassLoader loader) {
    return around(FileSystemCheckpointStorage.createFromConfig(config, loader));
  }

  /** For a storage that is set on the job's graph, where it replaces the one in the settings. */
  public static CheckpointStorage around(CheckpointStorage plain) {
    return new Storage(plain);
  }

  private record Storage(CheckpointStorage plain) implements CheckpointStorage {
    @Override
    public CompletedCheckpointStorageLocation resolveCheckpoint(String pointer) throws IOException {
      return plain.resolveCheckpoint(pointer);
    }

    @Override
    public CheckpointStorageAccess createCheckpointStorage(JobID job) throws IOException {
      return new Access(plain.createCheckpointStorage(job));
    }
  }

  private record Access(CheckpointStorageAccess plain) implements CheckpointStorageAccess {
    @Override
    public boolean supportsHighlyAvailableStorage() {
      return plain.supportsHighlyAvailableStorage();
    }

    @Override
    public boolean hasDefaultSavepointLocation() {
      return plain.hasDefaultSavepointLocation();
    }

    @Override
    public CompletedCheckpointStorageLocation resolveCheckpoint(String pointer) throws IOException {
      return plain.resolveCheckpoint(pointer);
    }

    @Override
    public void initializeBaseLocationsForCheckpoint() throws IOException {
      plain.initializeBaseLocationsForCheckpoint();
    }

    @Override
    public CheckpointStorageLocation initializeLocationForCheckpoint(long id) throws IOException {
      return new Location(plain.initializeLocationForCheckpoint(id));
    }

    @Override
    public CheckpointStorageLocation initializeLocationForSavepoint(
        long id, @Nullable String folder) throws IOException {
      return new Location(plain.initializeLocationForSavepoint(id, folder));
    }

    @Override
    public CheckpointStreamFactory resolveCheckpointStorageLocation(
        long id, CheckpointStorageLocationReference reference) throws IOException {
      return new Streams(plain.resolveCheckpointStorageLocation(id, reference));
    }

    @Override
    public CheckpointStateOutputStream createTaskOwnedStateStream() throws IOException {
      return new StateStream(plain.createTaskOwnedStateStream());
    }

    @Override
    public CheckpointStateToolset createTaskOwnedCheckpointStateToolset() {
      return plain.createTaskOwnedCheckpointStateToolset();
    }
  }

  private static class Streams implements CheckpointStreamFactory {
    private final CheckpointStreamFactory plain;

    Streams(CheckpointStreamFactory plain) {
      this.plain = plain;
    }

    @Override
    public CheckpointStateOutputStream createCheckpointStateOutputStream(
        CheckpointedStateScope scope) throws IOException {
      return new StateStream(plain.createCheckpointStateOutputStream(scope));
    }

    @Override
    public boolean canFastDuplicate(StreamStateHandle handle, CheckpointedStateScope scope)
        throws IOException {
      return plain.canFastDuplicate(handle, scope);
    }

    @Override
    public List<StreamStateHandle> duplicate(
        List<StreamStateHandle> handles, CheckpointedStateScope scope) throws IOException {
      return plain.duplicate(handles, scope);
    }
  }

  private static final class Location extends Streams implements CheckpointStorageLocation {
    private final CheckpointStorageLocation location;

    Location(CheckpointStorageLocation location) {
      super(location);
      this.location = location;
    }

    @Override
    public CheckpointMetadataOutputStream createMetadataOutputStream() throws IOException {
      return new MetadataStream(location.createMetadataOutputStream());
    }

    @Override
    public void disposeOnFailure() throws IOException {
      location.disposeOnFailure();
    }

    @Override
    public CheckpointStorageLocationReference getLocationReference() {
      return location.getLocationReference();
    }
  }

  // Flink's two kinds of stream are classes, so they cannot share their forwarding.

  private static final class StateStream extends CheckpointStateOutputStream {
    private final CheckpointStateOutputStream state;
    private final CheckedOutputStream summed;

    StateStream(CheckpointStateOutputStream state) {
      this.state = state;
      this.summed = new CheckedOutputStream(state, FileChecksum.start());
    }

    @Override
    public @Nullable StreamStateHandle closeAndGetHandle() throws IOException {
      // An empty stream gets no handle, and must stay so.
      if (state.getPos() > 0) {
        state.write(FileChecksum.trailer(summed.getChecksum()));
      }
      return state.closeAndGetHandle();
    }

    @Override
    public void write(int value) throws IOException {
      summed.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      summed.write(bytes, offset, length);
    }

    @Override
    public long getPos() throws IOException {
      return state.getPos();
    }

    @Override
    public void flush() throws IOException {
      state.flush();
    }

    @Override
    public void sync() throws IOException {
      state.sync();
    }

    @Override
    public void close() throws IOException {
      state.close();
    }
  }

  private static final class MetadataStream extends CheckpointMetadataOutputStream {
    private final CheckpointMetadataOutputStream metadata;
    private final CheckedOutputStream summed;

    MetadataStream(CheckpointMetadataOutputStream metadata) {
      this.metadata = metadata;
      this.summed = new CheckedOutputStream(metadata, FileChecksum.start());
    }

    @Override
    public CompletedCheckpointStorageLocation closeAndFinalizeCheckpoint() throws IOException {
      metadata.write(FileChecksum.trailer(summed.getChecksum()));
      CompletedCheckpointStorageLocation done = metadata.closeAndFinalizeCheckpoint();
      StateFiles.syncNames(new Path(done.getExternalPointer()));
      return done;
    }

    @Override
    public void write(int value) throws IOException {
      summed.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      summed.write(bytes, offset, length);
    }

    @Override
    public long getPos() throws IOException {
      return metadata.getPos();
    }

    @Override
    public void flush() throws IOException {
      metadata.flush();
    }

    @Override
    public void sync() throws IOException {
      metadata.sync();
    }

    @Override
    public void close() throws IOException {
      metadata.close();
    }
  }
}
