package dev.tidetable.internal.broker;

import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.properties.MetaPropertiesEnsemble;
import org.apache.kafka.metadata.storage.Formatter;

/** The folder of one broker's topics, locked for as long as it is open. */
final class DataFolder implements AutoCloseable {
  /** Also marks the folder as a broker's, so it is never deleted from one that is kept. */
  private static final String LOCK = "tidetable-broker.lock";

  private final Path dir;
  private final FileChannel lock;
  private final boolean temporary;

  private DataFolder(Path dir, boolean temporary) throws IOException {
    // Kafka splits its list of folders at commas.
    if (dir.toString().contains(",")) {
      throw new TidetableException(
          "a broker cannot use " + dir + ", which has a comma in it; choose another with --dir");
    }
    Files.createDirectories(dir);
    if (!Files.exists(dir.resolve(LOCK)) && !isEmpty(dir)) {
      throw new TidetableException(
          dir + " holds other files; give --dir an empty folder, or one that a broker made");
    }
    this.dir = dir;
    this.temporary = temporary;
    this.lock =
        FileChannel.open(dir.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (!tryLock(lock)) {
      lock.close();
      throw new TidetableException(
          dir + " is in use by another broker; stop that one, or choose another with --dir");
    }
  }

  static DataFolder temporary() {
    try {
      return new DataFolder(Files.createTempDirectory("tidetable-broker-"), true);
    } catch (IOException e) {
      throw new TidetableException("cannot make a temporary folder for the broker: " + e, e);
    }
  }

  static DataFolder open(Path dir) {
    if (Files.exists(dir) && !Files.isDirectory(dir)) {
      throw new TidetableException(dir + " is a file; give --dir a folder");
    }
    try {
      return new DataFolder(dir.toAbsolutePath().normalize(), false);
    } catch (IOException e) {
      throw new TidetableException("cannot use " + dir + " for the broker: " + e, e);
    }
  }

  private static boolean isEmpty(Path dir) throws IOException {
    try (Stream<Path> entries = Files.list(dir)) {
      return entries.findAny().isEmpty();
    }
  }

  private static boolean tryLock(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisJvm) {
      return false;
    }
  }

  Path logs() {
    return dir.resolve("kafka");
  }

  /** Gives a new folder its cluster id and first metadata. */
  void formatIfNew() {
    if (Files.exists(logs().resolve(MetaPropertiesEnsemble.META_PROPERTIES_NAME))) {
      return;
    }
    try {
      new Formatter()
          .setPrintStream(
              new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
          .setNodeId(Broker.NODE_ID)
          .setClusterId(Uuid.randomUuid().toString())
          .setControllerListenerName(Broker.CONTROLLER_LISTENER)
          .addDirectory(logs().toString())
          .setMetadataLogDirectory(logs().toString())
          .run();
    } catch (Exception e) {
      throw new TidetableException("cannot prepare " + dir + " for the broker: " + e, e);
    }
  }

  @Override
  public void close() {
    try {
      lock.close();
      if (temporary) {
        Utils.delete(dir.toFile());
      }
    } catch (IOException e) {
      throw new TidetableException("cannot clean up the broker's folder " + dir + ": " + e, e);
    }
  }
}
