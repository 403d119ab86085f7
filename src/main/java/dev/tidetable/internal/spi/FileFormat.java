package dev.tidetable.internal.spi;

import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.List;

/**
 * A way to keep a table in a file. It is written if it is {@link Writable}, and read if it is
 * {@link Binary} or a {@code TextFormat}. Every command loads this one class of each format, so
 * keep it small, and leave libraries to its reader and its writer.
 */
public interface FileFormat {
  /** In lower case, as {@code --format} takes it. */
  String name();

  /** In lower case and without the dot, the usual one first. */
  List<String> extensions();

  /** What a writer's bytes go to. */
  enum Destination {
    FILE,
    /** Anything that cannot take back what it was sent. */
    PIPE,
    /** As a pipe, but control characters are to be spelt out. */
    TERMINAL
  }

  /** A format that can be written. */
  interface Writable extends FileFormat {
    /**
     * A writer that sends nothing before its first use, and leaves {@code out} open. That has no
     * buffer, and a failure of it is an UncheckedIOException.
     *
     * <p>A file appears whole at the commit, or not at all. Only that of a {@code TextWriter} can
     * also be packed with gzip, be appended to, and grow with each flush.
     */
    SinkWriter writer(OutputStream out, ZoneId zone, Destination to);
  }

  /**
   * A format that is read from the file's own bytes. Its times and types are taken as they come.
   */
  interface Binary extends FileFormat {
    /** How many of a file's first bytes it is recognised by. */
    int START_BYTES = 8;

    /** {@code start} has fewer bytes where the file or its first line has. */
    boolean recognises(byte[] start);

    /**
     * A reader of the columns that {@code wanted} reads, in types that it and the schema of {@code
     * options} allow. A file that has only this format's extension comes here too, to be refused.
     * The caller puts the file's name before every error.
     */
    TableReader reader(FileBytes file, ReadOptions options, Columns wanted, Remarks remarks)
        throws IOException;
  }
}
