package dev.tidetable.internal.io;

import dev.tidetable.internal.format.file.TableOutput;
import dev.tidetable.internal.format.file.TextFormat;
import dev.tidetable.internal.text.Terminal;
import dev.tidetable.internal.window.Feed;
import dev.tidetable.internal.window.FeedListener;
import dev.tidetable.internal.window.FeedRequest;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Timetable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A file, the files of a glob, or standard input and output.
 *
 * @param format how rows are written; null for the name's extension, or the default of standard
 *     output
 * @param appends whether a write keeps the rows that the file has
 */
public record FileEndpoint(
    String location, ReadOptions readOptions, @Nullable TextFormat format, boolean appends)
    implements Endpoint {
  public static final String STANDARD = "-";

  @Override
  public String name() {
    return location;
  }

  @Override
  public Feed read(FeedRequest request, FeedListener listener) {
    return new FileFeed(this, request, listener);
  }

  @Override
  public TableSink write() {
    TableOutput output = open();
    return new TableSink() {
      @Override
      public void write(Timetable rows) {
        output.write(rows);
      }

      @Override
      public void flush() {
        output.flush();
      }

      @Override
      public void commit() {
        output.commit();
      }

      @Override
      public void close() {
        output.close();
      }
    };
  }

  /** Whether writing to {@code other} would replace this file. */
  public boolean isSameFile(FileEndpoint other) {
    return !location.equals(STANDARD) && isSameFile(location, other.location);
  }

  /** Whether two names stand for one file, which need not exist yet. */
  public static boolean isSameFile(String one, String other) {
    try {
      return Files.isSameFile(
          Path.of(one).toAbsolutePath().normalize(), Path.of(other).toAbsolutePath().normalize());
    } catch (IOException | InvalidPathException oneIsNoFile) {
      return false;
    }
  }

  private TableOutput open() {
    ZoneId zone = readOptions.zone();
    if (location.equals(STANDARD)) {
      boolean terminal = Terminal.isStdout();
      // Not System.out, which hides a closed pipe.
      return TableOutput.toStream(
          new FileOutputStream(FileDescriptor.out),
          Objects.requireNonNullElse(format, terminal ? TextFormat.TABLE : TextFormat.CSV),
          zone,
          terminal);
    }
    return appends
        ? TableOutput.appendToFile(Path.of(location), format, zone)
        : TableOutput.toFile(Path.of(location), format, zone);
  }
}
