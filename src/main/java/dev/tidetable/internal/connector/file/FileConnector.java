package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.format.FileFormats;
import dev.tidetable.internal.spi.Connector;
import dev.tidetable.internal.spi.Option;
import dev.tidetable.internal.spi.Progress;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.StreamSettings;
import dev.tidetable.table.TidetableException;
import java.io.File;
import java.io.InputStream;
import java.util.Set;

/** Files, globs, and standard input and output. */
public final class FileConnector implements Connector {
  public static final Option<String> FORMAT = Option.of("--format");

  /** Whether a write takes the place of the file's rows. */
  public static final Option<Boolean> REPLACES = Option.of("replacing", false);

  /** Whether there is such a file, or one that matches such a glob. */
  public static boolean exists(String location) {
    try {
      return new File(location).exists()
          || !InputFiles.find(location, InputStream.nullInputStream(), true, Progress.NONE)
              .isEmpty();
    } catch (TidetableException none) {
      return false;
    }
  }

  @Override
  public String form() {
    return "a file, or -";
  }

  /** All but what looks like another kind of stream, or a slip for a topic. */
  @Override
  public boolean takes(String location) {
    return !location.isEmpty()
        && !location.matches("[a-zA-Z]{2,}://.*")
        && (!location.matches("kafka:.*|[\\w.-]+:\\d+/[\\w.-]+") || new File(location).exists());
  }

  @Override
  public FileEndpoint source(String location, StreamSettings settings) {
    String format = settings.options().find(FORMAT);
    return new FileEndpoint(
        location,
        settings.read(),
        format == null ? null : FileFormats.named(format),
        !settings.options().get(REPLACES));
  }

  @Override
  public Sink sink(String location, StreamSettings settings) {
    return source(location, settings);
  }

  @Override
  public boolean readsWith(String flag) {
    return READ_FLAGS.contains(flag) || Set.of("--delimiter", "--decimal").contains(flag);
  }

  @Override
  public boolean writesWith(String flag) {
    return Set.of("--zone", FORMAT.flag()).contains(flag);
  }
}
