package dev.tidetable.internal.spi;

import dev.tidetable.table.Timetable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One write to a stream: all of it or none, unless it is flushed. */
public interface SinkWriter extends AutoCloseable {
  /** Adds rows. A table with none still adds its columns. */
  void write(Timetable rows);

  /** As {@link #write(Timetable)}, but a row that the stream cannot take fails nothing. */
  default void write(Timetable rows, Consumer<Rejected> refused) {
    write(rows);
  }

  /** The rows that the stream would take, of which none is written yet. */
  default Timetable accepted(Timetable rows, Consumer<Rejected> refused) {
    return rows;
  }

  /** Where the rows that are refused go, unless another place is named. */
  default @Nullable Sink placeForRefused() {
    return null;
  }

  /** Adds an event that was set aside: as a row of text, unless the stream can hold its bytes. */
  default void write(Rejected event) {
    write(RejectedRows.of(event));
  }

  /** Whether rows have a key here even if they have no column for it. */
  default boolean hasKeys() {
    return false;
  }

  /** For a run that has no end: shows the rows so far, and keeps them whatever follows. */
  void flush();

  void commit();

  @Override
  void close();
}
