package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.io.IoErrors;
import dev.tidetable.internal.runtime.flink.data.Failures;
import dev.tidetable.table.TidetableException;
import java.io.File;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.RecoverableFsDataOutputStream;
import org.apache.flink.core.fs.local.LocalDataOutputStream;
import org.apache.flink.core.fs.local.LocalFileSystem;
import org.apache.flink.core.fs.local.LocalRecoverableFsDataOutputStream;
import org.apache.flink.core.fs.local.LocalRecoverableWriter;
import org.apache.flink.runtime.state.CheckpointStorage;
import org.apache.flink.runtime.state.CheckpointStorageAccess;
import org.apache.flink.runtime.state.CompletedCheckpointStorageLocation;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.apache.flink.runtime.state.filesystem.FsCheckpointStorageAccess;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * The local disk, as an embedded job writes checkpoints to it. Flink restarts a job whose
 * checkpoint fails and leaves the cause in its log, so this remembers a write that the disk has
 * refused.
 */
final class StateDisk extends LocalFileSystem {
  /** Flink serializes a job's storage, so the job and its client meet here. */
  private static final Map<JobID, IOException> REFUSED = new ConcurrentHashMap<>();

  private static final Pattern REFUSAL =
      Pattern.compile("no space left|quota exceeded|file too large|read-only file system");

  private static final int WRITE_BUFFER_BYTES = 4096;

  private final JobID job;

  private StateDisk(JobID job) {
    this.job = job;
  }

  /** Flink's own storage on a file system, for a folder on this machine. */
  static CheckpointStorage storage(Path folder, ReadableConfig settings) {
    return new Storage(
        folder,
        Math.toIntExact(settings.get(CheckpointingOptions.FS_SMALL_FILE_THRESHOLD).getBytes()));
  }

  /** The first write that was refused since the last call. */
  static @Nullable IOException takeRefusal(JobID job) {
    return REFUSED.remove(job);
  }

  /** For writes that do not come through here: a savepoint's, and those of Flink's own files. */
  static void requireNoRefusal(String folder, Throwable failure) {
    if (Failures.root(failure) instanceof IOException io
        && REFUSAL.matcher(IoErrors.reason(io)).find()) {
      throw explain(folder, io);
    }
  }

  static TidetableException explain(String folder, IOException refusal) {
    return new TidetableException(
        "cannot write to the state folder "
            + folder
            + ": "
            + IoErrors.reason(refusal)
            + ". Make room or allow writing there, and the same command goes on; or move the folder"
            + " and name it with --state",
        refusal);
  }

  @Override
  public boolean mkdirs(Path folder) throws IOException {
    // Flink's own says only that it has failed.
    watched(() -> Files.createDirectories(pathToFile(folder).toPath()));
    return true;
  }

  @Override
  public FSDataOutputStream create(Path path, WriteMode mode) throws IOException {
    File file = pathToFile(path);
    mkdirs(path.getParent());
    // A checkpoint's files have random names, and none is ever overwritten.
    watched(() -> Files.createFile(file.toPath()));
    return new LocalDataOutputStream(file) {
      private volatile boolean closed;

      @Override
      public void write(byte[] bytes) throws IOException {
        write(bytes, 0, bytes.length);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
          super.write(bytes, offset, length);
        } catch (IOException e) {
          // A checkpoint is cancelled by closing its streams.
          throw closed ? e : noted(e);
        }
      }

      @Override
      public void close() throws IOException {
        closed = true;
        super.close();
      }
    };
  }

  /** For a checkpoint's metadata, which holds all of a small state. */
  @Override
  public LocalRecoverableWriter createRecoverableWriter() {
    return new LocalRecoverableWriter(this) {
      @Override
      public RecoverableFsDataOutputStream open(Path path) throws IOException {
        mkdirs(path.getParent());
        try {
          return new MetadataStream(pathToFile(path));
        } catch (IOException e) {
          throw noted(e);
        }
      }
    };
  }

  private void watched(ThrowingRunnable<IOException> write) throws IOException {
    try {
      write.run();
    } catch (IOException e) {
      throw noted(e);
    }
  }

  private IOException noted(IOException e) {
    // These come of a checkpoint that is being cancelled and deleted.
    if (!(e instanceof ClosedChannelException || e instanceof NoSuchFileException)) {
      REFUSED.putIfAbsent(job, e);
    }
    return e;
  }

  private final class MetadataStream extends LocalRecoverableFsDataOutputStream {
    MetadataStream(File file) throws IOException {
      super(file, LocalRecoverableWriter.generateStagingTempFilePath(file));
    }

    @Override
    public void write(int value) throws IOException {
      watched(() -> super.write(value));
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      watched(() -> super.write(bytes, offset, length));
    }

    @Override
    public void flush() throws IOException {
      watched(super::flush);
    }

    @Override
    public void sync() throws IOException {
      watched(super::sync);
    }
  }

  private record Storage(Path folder, int smallFileBytes) implements CheckpointStorage {
    @Override
    public CompletedCheckpointStorageLocation resolveCheckpoint(String pointer) throws IOException {
      return AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(pointer);
    }

    @Override
    public CheckpointStorageAccess createCheckpointStorage(JobID job) throws IOException {
      return new FsCheckpointStorageAccess(
          new StateDisk(job),
          folder,
          folder,
          true,
          job,
          smallFileBytes,
          Math.max(WRITE_BUFFER_BYTES, smallFileBytes));
    }
  }
}
