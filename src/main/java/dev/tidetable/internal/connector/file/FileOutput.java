package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.format.FileFormats;
import dev.tidetable.internal.format.lines.TextWriter;
import dev.tidetable.internal.io.IoErrors;
import dev.tidetable.internal.spi.FileFormat;
import dev.tidetable.internal.spi.FileFormat.Destination;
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
import org.jspecify.annotations.Nullable;

/**
 * Writes a file that appears whole or not at all, or if it is text, grows in place from its first
 * flush on.
 */
final class FileOutput implements SinkWriter {

  private static final byte[] NOTHING = {};

  private final Path file;
  private final Path target;
  private final boolean packed;
  private final @Nullable EarlierRows earlier;
  private final @Nullable OutputStream device;
  private final SinkWriter writer;
  private final ByteArrayOutputStream unflushed = new ByteArrayOutputStream();
  private @Nullable PendingFile pending;
  private @Nullable GrowingFile growing;
  private boolean shown;
  private boolean failed;

  private FileOutput(Path file, FileFormat.Writable format, ZoneId zone, boolean appends)
      throws IOException {
    this.file = file;
    packed = FileFormats.isPacked(file.toString());
    boolean exists = Files.exists(file);
    if (exists && !Files.isWritable(file)) {
      throw new AccessDeniedException(file.toString());
    }
    // A device or a pipe is written to, and never replaced.
    device = exists && !Files.isRegularFile(file) ? Files.newOutputStream(file) : null;
    target = exists && device == null ? file.toRealPath() : file;
    writer =
        device == null
            ? format.writer(new Draft(), zone, Destination.FILE)
            : format.writer(device, zone, Destination.PIPE);
    if (writer instanceof TextWriter text) {
      earlier = appends ? new EarlierRows(file, format.name(), text) : null;
    } else {
      earlier = null;
      requireWhole(format, appends);
    }
    if (device == null) {
      // A folder that takes no file is found now. The file itself waits for its first text.
      new PendingFile(target, false).close();
    }
  }

  /**
   * A name that ends in ".gz" packs the file.
   *
   * @param format null for that of the name's extension
   * @param appends whether the file's rows stay; it must then be one as Tidetable writes them
   */
  static FileOutput open(
      Path file, FileFormat.@Nullable Writable format, ZoneId zone, boolean appends) {
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || Files.isDirectory(file)) {
      throw new TidetableException("cannot write " + file + ": it is a folder");
    }
    if (!Files.isDirectory(folder)) {
      throw new TidetableException("cannot write " + file + ": there is no folder " + folder);
    }
    try {
      return new FileOutput(
          file, format == null ? FileFormats.toWrite(file.toString()) : format, zone, appends);
    } catch (IOException e) {
      throw cannotWrite(file, e);
    }
  }

  @Override
  public void write(Timetable table) {
    attempt(() -> writer.write(table));
  }

  @Override
  public void flush() {
    if (writer instanceof TextWriter text) {
      attempt(() -> {
        text.flush();
        show(text.ending());
      });
    }
  }

  @Override
  public void commit() {
    attempt(() -> {
      writer.commit();
      show(NOTHING);
    });
  }

  @Override
  public void close() {
    try (device) {
      writer.close();
      release();
    } catch (IOException e) {
      throw cannotWrite(file, e);
    }
  }

  /** Refuses what only text allows. */
  private void requireWhole(FileFormat format, boolean appends) throws IOException {
    if (packed) {
      throw new UsageException(
          "cannot write "
              + file
              + ": "
              + format.name()
              + " is not packed with gzip; leave out the .gz");
    }
    if (appends && Files.isRegularFile(file) && Files.size(file) > 0) {
      throw new TidetableException(
          "cannot append to "
              + file
              + ": "
              + format.name()
              + " is written whole; write to a new file");
    }
  }

  /** Puts the text so far where readers find it. */
  private void show(byte[] ending) throws IOException {
    if (device != null) {
      return;
    }
    if (writer instanceof TextWriter text && text.needsMending()) {
      mend(text);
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
  private void mend(TextWriter text) throws IOException {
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
      text.mend(written, pending.out());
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

  private static TidetableException cannotWrite(Path file, IOException e) {
    return new TidetableException("cannot write " + file + ": " + IoErrors.reason(e), e);
  }

  private interface Step {
    void run() throws IOException;
  }

  /** Text goes to the hidden draft, and once the file can be seen it waits for the next flush. */
  private final class Draft extends OutputStream {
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
