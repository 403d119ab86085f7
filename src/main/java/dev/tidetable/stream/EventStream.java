package dev.tidetable.stream;

import dev.tidetable.options.ReadOptions;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.util.Map;

/**
 * A sequence of timestamped rows that is read a window at a time and only ever appended to. A
 * stream has one reading position, and serves one thread.
 */
public sealed interface EventStream extends AutoCloseable permits BaseStream {
  /**
   * The stream at a location, written as on the command line: {@code kafka://HOST:PORT/TOPIC}, a
   * path, a glob or "-". Nothing is contacted yet. {@link KafkaStream} and {@link FileStream} have
   * more settings.
   */
  static EventStream of(String location) {
    return of(location, Map.of());
  }

  /**
   * As above, with properties for the stream's client, such as Kafka's. They are never logged or
   * stored.
   */
  static EventStream of(String location, Map<?, ?> properties) {
    return new ConnectorStream(location, properties);
  }

  /** The topic's or the file's name. */
  String name();

  /** Makes a window this many rows, for reads and for a processor. The default is 50. */
  EventStream rows(int count);

  /** Makes a window this long, on the clock and calendar of the zone in {@link #options}. */
  EventStream duration(Duration length);

  /** Sets where the rows' times are, their zone, the columns' types and the order. */
  EventStream options(ReadOptions options);

  /** Appends the rows: all of them, or after an error none. */
  void writeTimetable(Timetable table);

  /**
   * The next window of rows, in time order. If the stream has too few, it gives those that there
   * are, which may be none; a Kafka stream first waits for its timeout.
   */
  Timetable readTimetable();

  /** The next 8 rows, without moving. */
  Timetable preview();

  /** Moves to where the next read starts. */
  void seek(StartAt position);

  /** The columns and their types, as the first rows have them. */
  Schema schema();

  /** Lets go of connections and files. A later read starts again from the last {@link #seek}. */
  void stop();

  /** The same as {@link #stop}. */
  @Override
  default void close() {
    stop();
  }
}
