package dev.tidetable.flink;

import dev.tidetable.internal.chain.ValueRows;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the time of an event's row. It always lies in the millisecond of the event's timestamp in
 * Flink. A watermark covers whole milliseconds, so a row is on time whenever its event is.
 */
final class RowTimes {
  private static final ClassValue<String> TIME_CELLS =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          return timeCell(type);
        }
      };

  private RowTimes() {}

  /** The cell that may hold the time of this type's rows. It refuses a record that leaves doubt. */
  static String timeCell(Class<?> type) {
    List<String> instants =
        type.isRecord()
            ? Arrays.stream(type.getRecordComponents())
                .filter(component -> component.getType() == Instant.class)
                .map(RecordComponent::getName)
                .toList()
            : List.of();
    if (instants.isEmpty() || instants.contains(Timetable.TIMESTAMP)) {
      return Timetable.TIMESTAMP;
    }
    if (instants.size() > 1) {
      throw new UsageException(
          String.format(
              "%s has several Instants (%s); say which is a row's time, as in"
                  + " Tables.timed(events, %1$s::%s)",
              type.getSimpleName(), String.join(", ", instants), instants.getFirst()));
    }
    return instants.getFirst();
  }

  /** The time of a record or a map of cells, whose event has the timestamp {@code millis}. */
  static Instant found(@Nullable Object cells, long millis) {
    String name = cells == null ? Timetable.TIMESTAMP : TIME_CELLS.get(cells.getClass());
    // Under another name it can be any time, such as an expiry, and is kept as a column.
    return ValueRows.cell(cells, name) instanceof Instant own
            && (name.equals(Timetable.TIMESTAMP) || isIn(own, millis))
        ? given(own, millis)
        : Instant.ofEpochMilli(millis);
  }

  /** A time that the user has named; with none, the event's timestamp. */
  static Instant given(@Nullable Instant time, long millis) {
    if (time == null) {
      return Instant.ofEpochMilli(millis);
    }
    if (!isIn(time, millis)) {
      throw new TidetableException(
          "an event's time is "
              + time
              + ", but its timestamp in Flink, which the watermarks follow, is "
              + Instant.ofEpochMilli(millis)
              + "; have the timestamp assigner give that time's toEpochMilli()");
    }
    return time;
  }

  // Not by toEpochMilli, which throws for a stand-in such as Instant.MAX.
  private static boolean isIn(Instant time, long millis) {
    return time.getEpochSecond() == Math.floorDiv(millis, 1000)
        && time.getNano() / 1_000_000 == Math.floorMod(millis, 1000);
  }
}
