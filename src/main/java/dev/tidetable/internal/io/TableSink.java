package dev.tidetable.internal.io;

import dev.tidetable.internal.format.LosslessUtf8;
import dev.tidetable.internal.window.Rejected;
import dev.tidetable.table.Timetable;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One write to a stream: all of it or none, unless it is flushed. */
public interface TableSink extends AutoCloseable {
  /** Adds rows. A table with none still adds its columns. */
  void write(Timetable rows);

  /** As {@link #write(Timetable)}, but a row that the stream cannot take fails nothing. */
  default void write(Timetable rows, Consumer<Rejected> refused) {
    write(rows);
  }

  /** Where the rows that are refused go, unless another place is named. */
  default @Nullable Destination placeForRefused() {
    return null;
  }

  /** Adds an event that was set aside: as a row of text, unless the stream can hold its bytes. */
  default void write(Rejected event) {
    Map<String, @Nullable Object> cells = new LinkedHashMap<>();
    cells.put("origin", event.origin());
    cells.put("reason", event.reason());
    cells.put("event", event.value() == null ? null : LosslessUtf8.decode(event.value()));
    // A line of a file has no key.
    if (event.partition() >= 0 || event.offset() < 0) {
      cells.put(Timetable.KEY, event.key() == null ? "" : LosslessUtf8.decode(event.key()));
    }
    write(Timetable.builder().row(Instant.now(), cells).build());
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
