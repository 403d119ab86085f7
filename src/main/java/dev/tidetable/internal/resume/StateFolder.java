package dev.tidetable.internal.resume;

import dev.tidetable.internal.io.IoErrors;
import dev.tidetable.internal.plan.Identity;
import dev.tidetable.table.TidetableException;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;

/**
 * Where a run keeps its state, on any file system that Flink reaches. It holds {@code run.json},
 * and for each start a folder {@code start-N} with that start's checkpoints and savepoints. Only
 * those are ever deleted, so a folder that has other files is safe. The manifest is stored before
 * the first start's folder is made, so such folders without it are someone else's.
 */
public final class StateFolder implements AutoCloseable {
  private static final String MANIFEST = "run.json";
  private static final String REPLACING = "run.json.replacing";
  private static final String LOCK = "run.lock";
  private static final String START = "start-";
  private static final String METADATA = "_metadata";
  private static final String CHECKPOINT = "chk-";
  private static final String SCRATCH = "tidetable-scratch";
  private static final int SEARCHES = 5;

  private final Path root;
  private @Nullable FileChannel lock;

  /**
   * {@code location} is a URI, or a path on this machine. It is refused if it is a file, or if a
   * run would delete something there that no run has made.
   */
  public StateFolder(String location) {
    this(locate(location));
    if (exists() && !io(() -> files().getFileStatus(root).isDir())) {
      throw new TidetableException(this + " is a file; give a folder for a run's state");
    }
    NavigableMap<Long, Path> starts = starts();
    if (!starts.isEmpty() && !has(root, MANIFEST) && !has(root, REPLACING)) {
      throw new TidetableException(
          this
              + " is not a run's state folder: it has no "
              + MANIFEST
              + ", and a run would delete its "
              + starts.firstEntry().getValue().getName()
              + "; name another folder");
    }
  }

  private StateFolder(Path root) {
    this.root = root;
  }

  /** A URI as it is, and a plain path made absolute. */
  public static Path locate(String location) {
    return hasScheme(location)
        ? new Path(location)
        : Path.fromLocalFile(new File(location).toPath().toAbsolutePath().normalize().toFile());
  }

  public static boolean hasScheme(String location) {
    return location.matches("[a-zA-Z][a-zA-Z0-9+.-]+:/.*");
  }

  /**
   * Keeps other processes on this machine out until this is closed, and clears the scratch folder,
   * which a killed run leaves full. False, with nothing done, if the folder is not on this machine.
   */
  public boolean lockLocally() {
    if (!"file".equals(root.toUri().getScheme())) {
      return false;
    }
    return io(() -> {
      java.nio.file.Path folder = Files.createDirectories(new File(root.getPath()).toPath());
      lock =
          FileChannel.open(
              folder.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      boolean held;
      try {
        held = lock.tryLock() != null;
      } catch (OverlappingFileLockException inThisProcess) {
        held = false;
      }
      if (!held) {
        throw new TidetableException(
            "another copy of this run is using " + this + "; stop it first");
      }
      files().delete(new Path(root, SCRATCH), true);
      return files().mkdirs(new Path(root, SCRATCH));
    });
  }

  /** The same for every start from this very folder, and for no copy of it. */
  String lockId() {
    return io(() -> {
      java.nio.file.Path file = new File(root.getPath(), LOCK).toPath();
      var made = Files.readAttributes(file, BasicFileAttributes.class);
      return "tidetable-"
          + Identity.digest(file + " " + made.fileKey() + " " + made.lastModifiedTime());
    });
  }

  /** For the embedded Flink's temporary files, once the folder is locked. */
  public Optional<String> scratch() {
    return lock == null ? Optional.empty() : Optional.of(new Path(root, SCRATCH).getPath());
  }

  public boolean exists() {
    return io(() -> files().exists(root));
  }

  /** The names of the state folders right inside this one. */
  public List<String> runsInside() {
    return children(root)
        .filter(child -> has(child, MANIFEST))
        .map(Path::getName)
        .sorted()
        .toList();
  }

  public @Nullable Manifest manifest() {
    Path file = new Path(root, MANIFEST);
    if (!io(() -> files().exists(file))) {
      return null;
    }
    return Manifest.parse(
        io(() -> {
          try (InputStream in = files().open(file)) {
            return in.readAllBytes();
          }
        }),
        this + "/" + MANIFEST);
  }

  /** Replaces the manifest in one step, so that a crash leaves the old or the new. */
  void store(Manifest manifest) {
    io(() -> {
      var out = files().createRecoverableWriter().open(new Path(root, MANIFEST));
      try (out) {
        out.write(manifest.toJson());
        if (files().isDistributedFS()) {
          // No rename replaces a file here, so this marks the folder as a run's meanwhile.
          files().create(new Path(root, REPLACING), FileSystem.WriteMode.OVERWRITE).close();
          files().delete(new Path(root, MANIFEST), false);
        }
        out.closeForCommit().commit();
      }
      files().delete(new Path(root, REPLACING), false);
      return true;
    });
  }

  /** The newest complete checkpoint or savepoint, or null. */
  public @Nullable String newestSnapshot() {
    return snapshots().stream().findFirst().orElse(null);
  }

  /**
   * The complete checkpoints and savepoints, newest first. A live run replaces its checkpoints
   * meanwhile, so a search may fail, or find none of the last start's.
   */
  List<String> snapshots() {
    for (int search = 1; ; search++) {
      try {
        List<List<String>> byStart =
            starts().descendingMap().values().stream().map(this::snapshotsIn).toList();
        if (byStart.isEmpty() || !byStart.getFirst().isEmpty() || search == SEARCHES) {
          return byStart.stream().flatMap(List::stream).toList();
        }
      } catch (TidetableException e) {
        if (!(e.getCause() instanceof FileNotFoundException) || search == SEARCHES) {
          throw e;
        }
      }
    }
  }

  /** A folder for the next start's checkpoints and savepoints. */
  public String newStart() {
    NavigableMap<Long, Path> starts = starts();
    Path start = new Path(root, START + (starts.isEmpty() ? 1 : starts.lastKey() + 1));
    io(() -> files().mkdirs(start));
    return start.toString();
  }

  /**
   * Deletes the folders of all starts but the one that holds {@code snapshot}.
   *
   * @param requireOwner is run once they are listed, so that a successor's is never among them
   */
  void keepOnly(@Nullable String snapshot, Runnable requireOwner) {
    Collection<Path> starts = starts().values();
    requireOwner.run();
    for (Path start : starts) {
      if (snapshot == null
          || !(locate(snapshot).getPath() + "/").startsWith(start.getPath() + "/")) {
        io(() -> files().delete(start, true));
      }
    }
  }

  /** The folder of the savepoint or checkpoint that a user named. */
  public static String requireSnapshot(String location) {
    Path given = locate(location);
    Path folder = given.getName().equals(METADATA) ? given.getParent() : given;
    if (!new StateFolder(folder).has(folder, METADATA)) {
      throw new TidetableException(
          "there is no savepoint or checkpoint at "
              + location
              + "; name the savepoint's own folder, or give --restore latest for the run's newest");
    }
    return folder.toString();
  }

  @Override
  public void close() {
    FileChannel held = lock;
    lock = null;
    if (held != null) {
      io(() -> {
        held.close();
        return true;
      });
    }
  }

  /** Deletes the scratch folder. Only the holder of the lock may. */
  public void clearScratch() {
    scratch().ifPresent(folder -> io(() -> files().delete(new Path(root, SCRATCH), true)));
  }

  @Override
  public String toString() {
    return spell(root);
  }

  /** A path as a message shows it. */
  public static String spell(Path path) {
    return "file".equals(path.toUri().getScheme()) ? path.getPath() : path.toString();
  }

  /** The file of a snapshot that names all its others. */
  public static Path metadataOf(String snapshot) {
    return new Path(locate(snapshot), METADATA);
  }

  private NavigableMap<Long, Path> starts() {
    NavigableMap<Long, Path> starts = new TreeMap<>();
    children(root)
        .filter(child -> child.getName().matches(START + "\\d{1,18}"))
        .forEach(
            child -> starts.put(Long.parseLong(child.getName().substring(START.length())), child));
    return starts;
  }

  /**
   * Savepoints lie right in a start's folder, and checkpoints one level down, under the job's id.
   */
  private List<String> snapshotsIn(Path start) {
    Map<String, Long> ids = new TreeMap<>();
    Stream.concat(children(start), children(start).flatMap(this::children))
        .filter(folder -> has(folder, METADATA))
        .forEach(folder -> ids.put(folder.toString(), io(() -> checkpointId(folder))));
    return ids.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** A savepoint too damaged to tell counts as the newest, so that it is not passed over. */
  private long checkpointId(Path snapshot) throws IOException {
    if (snapshot.getName().matches(CHECKPOINT + "\\d{1,18}")) {
      return Long.parseLong(snapshot.getName().substring(CHECKPOINT.length()));
    }
    Path metadata = new Path(snapshot, METADATA);
    if (FileChecksum.of(metadata) == FileChecksum.WRONG) {
      return Long.MAX_VALUE;
    }
    try (DataInputStream in = new DataInputStream(files().open(metadata))) {
      // Flink's metadata starts with a magic number, a version and the id.
      in.readLong();
      return in.readLong();
    } catch (EOFException cutShort) {
      return Long.MAX_VALUE;
    }
  }

  private Stream<Path> children(Path folder) {
    FileStatus[] listed =
        io(() ->
            Objects.requireNonNullElse(
                files().exists(folder) ? files().listStatus(folder) : null, new FileStatus[0]));
    // A listing may spell a place differently, as with a host for hdfs:///, and paths are compared.
    return Arrays.stream(listed)
        .filter(FileStatus::isDir)
        .map(child -> new Path(folder, child.getPath().getName()));
  }

  private boolean has(Path folder, String name) {
    return io(() -> files().exists(new Path(folder, name)));
  }

  private FileSystem files() throws IOException {
    return root.getFileSystem();
  }

  private <T> T io(SupplierWithException<T, IOException> work) {
    try {
      return work.get();
    } catch (IOException e) {
      throw new TidetableException(
          "cannot use the state folder "
              + this
              + ": "
              + IoErrors.reason(e)
              + ". Make room or allow access there, and the same command goes on; or move the"
              + " folder and name it with --state",
          e);
    }
  }
}
