package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.format.FileFormats;
import dev.tidetable.internal.format.lines.TextWriter;
import dev.tidetable.internal.spi.Feed;
import dev.tidetable.internal.spi.FeedListener;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.FileFormat;
import dev.tidetable.internal.spi.FileFormat.Destination;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.internal.text.Glob;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.internal.text.Terminal;
import dev.tidetable.options.OnError;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.UsageException;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A file, the files of a glob, or standard input and output.
 *
 * @param format how rows are written; null for the name's extension, or the default of standard
 *     output
 * @param appends whether a write keeps the rows that the file has
 */
public record FileEndpoint(
    String location, ReadOptions readOptions, FileFormat.@Nullable Writable format, boolean appends)
    implements Source, Sink {
  public static final String STANDARD = "-";

  /** Such as sqlite: or s3:, but not a drive's letter or the clock in run10:30.csv. */
  private static final Pattern SCHEME =
      Pattern.compile("[A-Za-z][A-Za-z0-9+]+(?:(?<!\\d):|:(?!\\d\\d))");

  public FileEndpoint {
    if (!new File(location).exists()) {
      refuseScheme(location);
    }
  }

  private static void refuseScheme(String location) {
    Matcher scheme = SCHEME.matcher(location);
    if (scheme.lookingAt()) {
      // The rest may hold a password.
      throw new UsageException(
          Grid.quoted(scheme.group())
              + " is no kind of stream; give a file, -, or a topic named kafka://HOST:PORT/TOPIC."
              + " For a file of such a name, put ./ before it");
    }
  }

  @Override
  public String name() {
    return location;
  }

  /** Naming a place for a file's bad rows asks for them to be set aside. */
  @Override
  public @Nullable OnError onError(@Nullable OnError given, boolean keepsRejected) {
    return given == null && keepsRejected ? OnError.REJECT : given;
  }

  @Override
  public Feed read(FeedRequest request, FeedListener listener) {
    return new FileFeed(this, request, listener);
  }

  @Override
  public boolean isChangedBy(Sink sink) {
    return sink instanceof FileEndpoint other && covers(location, other.location);
  }

  @Override
  public boolean isSameAs(Sink other) {
    return other instanceof FileEndpoint file
        && (location.equals(file.location) || covers(location, file.location));
  }

  /** The file's name up to its extensions, such as .csv.gz. */
  @Override
  public String inputName() {
    return new File(location).getName().replaceFirst("(?i)(?<=.)\\.\\w+(\\.gz)?$", "");
  }

  @Override
  public boolean writesTo(String file) {
    return covers(file, location);
  }

  @Override
  public boolean isOrdered() {
    return true;
  }

  @Override
  public boolean replacesRows() {
    return !appends && new File(location).isFile();
  }

  /** Whether a name or glob stands for the file {@code written}, which need not exist yet. */
  public static boolean covers(String location, String written) {
    if (location.equals(STANDARD) || written.equals(STANDARD)) {
      return false;
    }
    try {
      Path named = Path.of(location).toAbsolutePath().normalize();
      Path file = Path.of(written).toAbsolutePath().normalize();
      if (named.equals(file) || Files.exists(named)) {
        return Files.isSameFile(named, file);
      }
      Glob glob = Glob.of(location).orElse(null);
      return glob != null
          && (matches(glob, glob.folder().toAbsolutePath().normalize(), file)
              || matches(glob, glob.folder().toRealPath(), withoutLinks(file)));
    } catch (IOException | InvalidPathException | PatternSyntaxException oneIsNoFile) {
      return false;
    }
  }

  private static boolean matches(Glob glob, Path folder, Path file) {
    return file.startsWith(folder) && glob.matcher().matches(folder.relativize(file));
  }

  private static Path withoutLinks(Path file) throws IOException {
    Path parent = file.getParent();
    return parent == null || Files.exists(file)
        ? file.toRealPath()
        : parent.toRealPath().resolve(file.getFileName());
  }

  @Override
  public SinkWriter write() {
    ZoneId zone = readOptions.zone();
    if (location.equals(STANDARD)) {
      return toStdout(zone);
    }
    refuseScheme(location);
    return FileOutput.open(Path.of(location), format, zone, appends);
  }

  private SinkWriter toStdout(ZoneId zone) {
    boolean terminal = Terminal.isStdout();
    FileFormat.Writable usual = terminal ? FileFormats.FOR_TERMINAL : FileFormats.DEFAULT;
    FileFormat.Writable chosen = format == null ? usual : format;
    // Not System.out, which hides a closed pipe.
    SinkWriter writer =
        chosen.writer(
            new FileOutputStream(FileDescriptor.out),
            zone,
            terminal ? Destination.TERMINAL : Destination.PIPE);
    if (terminal && !(writer instanceof TextWriter)) {
      throw new UsageException(chosen.name() + " is not text; send it to a file or a pipe");
    }
    return writer;
  }
}
