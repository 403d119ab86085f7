package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.spi.Progress;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TidetableException;
import java.nio.file.Path;
import java.time.ZoneOffset;

/** Copies one file to another, as a process whose heap a test can set. */
final class CopyFile {
  private CopyFile() {}

  public static void main(String[] args) {
    try (SinkWriter out = FileOutput.open(Path.of(args[1]), null, ZoneOffset.UTC, false);
        FileInput in =
            FileInput.open(
                args[0], System.in, ReadOptions.DEFAULTS, Columns.all(), null, Progress.NONE)) {
      for (Batch batch = in.next(); batch != null; batch = in.next()) {
        out.write(batch.rows());
      }
      out.commit();
    } catch (TidetableException e) {
      System.out.print("refused: " + e.getMessage());
    }
  }
}
