package dev.tidetable.options;

import java.io.Serializable;
import java.time.Instant;

/** Where reading starts. */
public sealed interface StartAt extends Serializable {
  /** At the first row that the stream still has. */
  StartAt BEGINNING = new Beginning();

  /** After the rows that are there now. */
  StartAt END = new Last(0);

  /** Leaves out rows whose own time is before {@code time}. */
  static StartAt time(Instant time) {
    return new Time(time);
  }

  /** At the last {@code rows} rows that are there now, by time. */
  static StartAt last(long rows) {
    return new Last(rows);
  }

  /** See {@link #BEGINNING}. */
  record Beginning() implements StartAt {}

  /**
   * See {@link StartAt#time(Instant)}.
   *
   * @param earliest the first time that is read
   */
  record Time(Instant earliest) implements StartAt {}

  /**
   * See {@link StartAt#last(long)}.
   *
   * @param rows how many rows before the end
   */
  record Last(long rows) implements StartAt {}
}
