package dev.tidetable.internal.spi;

import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the bodies of events and rows map to each other. It holds settings, and travels with a job.
 * An event's key and its own time are the stream's business, so no body gives or takes {@code key}.
 */
public interface EventFormat extends Serializable {
  /**
   * The types of all columns in a sample, read or not. Those in the schema of {@code options} hold.
   */
  Schema infer(ReadOptions options, Columns wanted, EventBytes sample);

  /** The columns that the events of a sample name, with a value or not. */
  default List<String> fields(ReadOptions options, EventBytes sample) {
    return infer(options.withSchema(Schema.EMPTY), Columns.all(), sample).names();
  }

  /**
   * A decoder that delivers the columns that {@code wanted} reads. What the schema in {@code
   * options} leaves open, it settles with {@code run}.
   */
  Decoder decoder(ReadOptions options, Columns wanted, RunTypes run);

  /** An encoder that also puts each row's time in {@code timeField}, if there is one. */
  Encoder encoder(ZoneId zone, @Nullable String timeField);

  /** Whether a body has named fields, so that one of them may hold its time. */
  default boolean hasFields() {
    return true;
  }

  /** Turns events into rows, one batch after another. An instance serves one thread. */
  interface Decoder {
    /**
     * The rows of a batch. A bad event leaves no trace; what is thrown stops the reading.
     *
     * @param latest an event with a row later than this is bad; Long.MAX_VALUE for no limit
     */
    EventRows decode(EventBytes events, long latest);

    /** As {@link #decode}, of as many events as the heap holds with ease, and at least of one. */
    default EventRows decodeFirst(EventBytes events, long latest) {
      return decode(events, latest);
    }
  }

  /** Turns rows into events. An instance serves one thread. */
  interface Encoder {
    /** Starts on a table. This throws if its columns cannot be written. */
    Bodies bind(Timetable rows);
  }

  /** The events of one table. */
  interface Bodies {
    /** A row's body, or null for none. A TidetableException refuses this row alone. */
    byte @Nullable [] of(int row);
  }
}
