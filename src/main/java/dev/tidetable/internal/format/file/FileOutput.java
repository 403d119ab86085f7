package dev.tidetable.internal.format.file;

import dev.tidetable.internal.format.Batch;
import dev.tidetable.internal.format.IoErrors;
import dev.tidetable.options.Order;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** Writes a file that appears whole or not at all. */
final class FileOutput implements TableOutput {
  private static final Set<String> NOT_TEXT =
      Set.of("parquet", "xlsx", "xls", "ods", "avro", "arrow", "mat", "zip", "zst", "bz2", "xz");

  private final Path file;
  private final Path target;
  private final boolean packed;
  private final @Nullable PendingFile pending;
  private final OutputStream out;
  private final TableOutput text;

  private FileOutput(Path file, TextFormat format, ZoneId zone) throws IOException {
    this.file = file;
    packed = TextFormat.isPacked(file.toString());
    boolean exists = Files.exists(file);
    if (exists && !Files.isWritable(file)) {
      throw new AccessDeniedException(file.toString());
    }
    // A device or a pipe is written to, and never replaced.
    boolean device = exists && !Files.isRegularFile(file);
    target = exists && !device ? file.toRealPath() : file;
    pending = device ? null : new PendingFile(target, packed);
    out = pending == null ? Files.newOutputStream(file) : pending.out();
    text =
        format == TextFormat.TABLE
            ? new AlignedOutput(out, zone)
            : new LineOutput(out, format, zone, false, !device);
  }

  static FileOutput create(Path file, @Nullable TextFormat format, ZoneId zone) {
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || Files.isDirectory(file)) {
      throw new TidetableException("cannot write " + file + ": it is a folder");
    }
    if (!Files.isDirectory(folder)) {
      throw new TidetableException("cannot write " + file + ": there is no folder " + folder);
    }
    try {
      return new FileOutput(file, formatOf(file, format), zone);
    } catch (IOException e) {
      throw cannotWrite(file, e);
    }
  }

  static FileOutput append(Path file, @Nullable TextFormat format, ZoneId zone) {
    FileOutput output = create(file, format, zone);
    boolean copied = false;
    try {
      if (Files.isRegularFile(file) && output.hasOwnRows(formatOf(file, format))) {
        output.copyRows();
      }
      copied = true;
      return output;
    } catch (IOException e) {
      throw Sources.cannotRead(file.toString(), e);
    } finally {
      if (!copied) {
        output.close();
      }
    }
  }

  @Override
  public void write(Timetable table) {
    try {
      text.write(table);
    } catch (UncheckedIOException e) {
      throw failure(e);
    }
  }

  @Override
  public void flush() {
    if (pending == null) {
      text.flush();
    }
  }

  @Override
  public void commit() {
    try {
      text.commit();
      if (pending != null && text instanceof LineOutput lines && lines.needsMending()) {
        try (InputStream written = pending.reread();
            PendingFile mended = new PendingFile(target, packed)) {
          lines.mend(written, mended.out());
          mended.publish();
        }
      } else if (pending != null) {
        pending.publish();
      }
    } catch (IOException e) {
      throw cannotWrite(file, e);
    } catch (UncheckedIOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try (pending;
        out) {
      text.close();
    } catch (IOException e) {
      throw cannotWrite(file, e);
    }
  }

  /** Whether the file has text. That has to start as this format's does. */
  private boolean hasOwnRows(TextFormat format) throws IOException {
    String start;
    try (InputStream plain = Files.newInputStream(file);
        InputStream in = packed && Files.size(file) > 0 ? new GZIPInputStream(plain) : plain) {
      start = new String(in.readNBytes(32), StandardCharsets.UTF_8);
    }
    String own =
        switch (format) {
          case CSV -> "timestamp[,\r\n].*";
          case TSV -> "timestamp[\t\r\n].*";
          case JSONL -> "\\{\"timestamp\":.*";
          case JSON -> "\\[(]|\n\\{\"timestamp\":).*";
          case TABLE -> "";
        };
    if (!start.isEmpty() && !start.matches("(?s)" + own)) {
      throw new TidetableException(
          "cannot append to "
              + file
              + ": it is not "
              + format
              + " with \"timestamp\" first, as Tidetable writes it; write to a new file");
    }
    return !start.isEmpty();
  }

  private void copyRows() {
    ReadOptions options = ReadOptions.DEFAULTS.withOrder(Order.ARRIVAL);
    try (FileInput rows =
        FileInput.open(
            file.toAbsolutePath().toString(),
            InputStream.nullInputStream(),
            options,
            Columns.all(),
            null,
            Progress.NONE)) {
      write(Timetable.empty().conform(rows.schema()));
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        write(batch.rows());
      }
    }
  }

  private static TextFormat formatOf(Path file, @Nullable TextFormat given) {
    TextFormat format = given == null ? TextFormat.ofFileName(file.toString()) : given;
    if (format == null && NOT_TEXT.contains(TextFormat.extension(file.toString()))) {
      throw new UsageException(
          "cannot write " + file + " in that format; end its name in .csv, .tsv, .jsonl or .json");
    }
    return format == null ? TextFormat.CSV : format;
  }

  /** A pipe that its reader has closed is no failure, and the caller can tell it by its type. */
  private RuntimeException failure(UncheckedIOException e) {
    return pending == null ? e : cannotWrite(file, Objects.requireNonNull(e.getCause()));
  }

  private static TidetableException cannotWrite(Path file, IOException e) {
    return new TidetableException("cannot write " + file + ": " + IoErrors.reason(e), e);
  }
}
