package dev.tidetable.internal.connector.file;

import dev.tidetable.table.Timetable;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Takes one table after another and writes them as one. An instance serves one thread. */
public interface TableOutput extends AutoCloseable {
  /** Adds rows. A table with no rows still adds its columns. */
  void write(Timetable table);

  /** Shows the rows so far. A file appears with the first flush, and stays whatever follows. */
  void flush();

  /** Ends the output. Only now does a file appear that was never flushed. */
  void commit();

  /** Drops what was neither flushed nor committed. A stream stays open. */
  @Override
  void close();

  /**
   * A file that appears whole or not at all, with every column. A name that ends in ".gz" packs it.
   *
   * @param format by default that of the name's extension, or else CSV
   */
  static TableOutput toFile(Path file, @Nullable TextFormat format, ZoneId zone) {
    return FileOutput.open(file, format, zone, false);
  }

  /**
   * As {@link #toFile}, but after the rows that the file has already, which stay as they are. It
   * must be a file as Tidetable writes them.
   */
  static TableOutput appendToFile(Path file, @Nullable TextFormat format, ZoneId zone) {
    return FileOutput.open(file, format, zone, true);
  }

  /**
   * A stream. A column that comes after a CSV header has been sent is an error, and a failed write
   * is an UncheckedIOException.
   *
   * @param terminal whether control characters are to be spelt out
   */
  static TableOutput toStream(OutputStream out, TextFormat format, ZoneId zone, boolean terminal) {
    return format == TextFormat.TABLE
        ? new AlignedOutput(out, zone)
        : new LineOutput(out, format, zone, terminal, false);
  }

  /** The table with its columns lined up, and their types under their names. */
  static String preview(Timetable table, ZoneId zone) {
    return AlignedOutput.preview(table, zone);
  }
}
