package dev.tidetable.internal.spi;

import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one binary file, table by table. An instance serves one thread. */
public interface TableReader extends AutoCloseable {
  /** Hears of rows that cannot be read, which {@code --on-error} then rules on. */
  interface BadRows {
    /** {@code row} is counted from 1 in the file, and {@code text} shows it to a person. */
    void add(long row, String text, String reason);
  }

  /** All of the file's columns but that of the rows' times, in the types that they are read as. */
  Schema schema();

  /** The next rows in the file's order, as many as the heap holds with ease; null at the end. */
  @Nullable Timetable next(BadRows bad) throws IOException;

  @Override
  void close();
}
