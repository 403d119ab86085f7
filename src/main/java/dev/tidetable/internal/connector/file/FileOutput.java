package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.format.table.AlignedOutput;
import dev.tidetable.internal.io.IoErrors;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a file that appears whole or not at all, or from its first flush on grows in place. */
final class FileOutput implements SinkWriter {
  private static final Set<String> NOT_TEXT =
      Set.of(
          "db", "duckdb", "parquet", "xlsx", "xls", "ods", "avro", "arrow", "mat", "zip", "zst",
          "bz2", "xz");
  private static final byte[] NOTHING = {};

  private final Path file;
  private final Path target;
  private final boolean packed;
  private final @Nullable EarlierRows earlier;
  private final @Nullable OutputStream device;
  private final SinkWriter text;
  private final ByteArrayOutputStream unflushed = new ByteArrayOutputStream();
  private @Nullable PendingFile pending;
  private @Nullable GrowingFile growing;
  private boolean shown;
  private boolean failed;

  private FileOutput(Path file, TextFormat format, ZoneId zone, boolean appends)
      throws IOException {
    this.file = file;
    packed = TextFormat.isPacked(file.toString());
    boolean exists = Files.exists(file);
    if (exists && !Files.isWritable(file)) {
      throw new AccessDeniedException(file.toString());
    }
    // A device or a pipe is written to, and never replaced.
    device = exists && !Files.isRegularFile(file) ? Files.newOutputStream(file) : null;
    target = exists && device == null ? file.toRealPath() : file;
    earlier = appends ? new EarlierRows(file, format) : null;
    if (device == null) {
      // A folder that takes no file is found now. The file itself waits for its first text.
      new PendingFile(target, false).close();
    }
    OutputStream out = device == null ? new Text() : device;
    text =
        format == TextFormat.TABLE
            ? new AlignedOutput(out, zone)
            : new LineOutput(out, format, zone, false, device == null);
    if (earlier != null && earlier.hasText() && text instanceof LineOutput lines) {
      lines.goOnAfter(earlier.names());
    }
  }

  static SinkWriter toStream(OutputStream out, TextFormat format, ZoneId zone, boolean terminal) {
    return format == TextFormat.TABLE
        ? new AlignedOutput(out, zone)
        : new LineOutput(out, format, zone, terminal, false);
  }

  static FileOutput open(Path file, @Nullable TextFormat format, ZoneId zone, boolean appends) {
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || Files.isDirectory(file)) {
      throw new TidetableException("cannot write " + file + ": it is a folder");
    }
    if (!Files.isDirectory(folder)) {
      throw new TidetableException("cannot write " + file + ": there is no folder " + folder);
    }
    try {
      return new FileOutput(file, formatOf(file, format), zone, appends);
    } catch (IOException e) {
      throw cannotWrite(file, e);
    }
  }

  @Override
  public void write(Timetable table) {
    attempt(() -> text.write(table));
  }

  @Override
  public void flush() {
    attempt(() -> {
      text.flush();
      show(text instanceof LineOutput lines ? lines.ending() : NOTHING);
    });
  }

  @Override
  public void commit() {
    attempt(() -> {
      text.commit();
      show(NOTHING);
    });
  }

  @Override
  public void close() {
    try (device) {
      text.close();
      release();
    } catch (IOException e) {
      throw cannotWrite(file, e);
    }
  }

  /** Puts the text so far where readers find it. */
  private void show(byte[] ending) throws IOException {
    if (device != null) {
      return;
    }
    if (text instanceof LineOutput lines && lines.needsMending()) {
      mend(lines);
    }
    if (growing != null) {
      growing.add(unflushed.toByteArray(), ending);
      unflushed.reset();
      return;
    }
    PendingFile draft = pending();
    if (earlier != null && !shown) {
      earlier.requireUnchanged();
    }
    growing = draft.growing();
    growing.add(NOTHING, ending);
    if (shown || (earlier != null && earlier.hasText())) {
      // The draft takes the place of earlier rows, which a power cut must not lose with it.
      growing.sync();
    }
    draft.publish();
    shown = true;
  }

  /** A new column means a new draft, so that readers never find rows longer than the header. */
  private void mend(LineOutput lines) throws IOException {
    try (PendingFile narrow = pending();
        GrowingFile outgrown = growing;
        InputStream written =
            outgrown == null
                ? narrow.reread()
                : new SequenceInputStream(
                    PendingFile.read(target, packed),
                    new ByteArrayInputStream(unflushed.toByteArray()))) {
      growing = null;
      pending = new PendingFile(target, packed);
      lines.mend(written, pending.out());
      unflushed.reset();
    }
  }

  private PendingFile pending() throws IOException {
    if (pending == null) {
      pending = new PendingFile(target, packed);
      if (earlier != null) {
        earlier.copyTo(pending.out());
      }
    }
    return pending;
  }

  private void release() throws IOException {
    try {
      if (growing != null) {
        growing.close();
      }
    } finally {
      if (pending != null) {
        pending.close();
      }
    }
  }

  /** After one failure the text may lack rows, so none of it is shown any more. */
  private void attempt(Step step) {
    if (failed) {
      throw new TidetableException("cannot write " + file + ": an earlier write has failed");
    }
    failed = true;
    try {
      step.run();
      failed = false;
    } catch (IOException e) {
      throw cannotWrite(file, e);
    } catch (UncheckedIOException e) {
      // A pipe that its reader has closed is no failure, and the caller can tell it by its type.
      throw device != null ? e : cannotWrite(file, Objects.requireNonNull(e.getCause()));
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

  private static TidetableException cannotWrite(Path file, IOException e) {
    return new TidetableException("cannot write " + file + ": " + IoErrors.reason(e), e);
  }

  private interface Step {
    void run() throws IOException;
  }

  /** Text goes to the hidden draft, and once the file can be seen it waits for the next flush. */
  private final class Text extends OutputStream {
    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      (growing == null ? pending().out() : unflushed).write(bytes, offset, length);
    }
  }
}
