package dev.tidetable.internal.spi;

import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.util.List;

/**
 * The outcome of a batch of events. A format does not know where they came from, so it names them
 * by their index, and its caller makes a {@link Rejected} of each bad one.
 *
 * @param rows the rows of the accepted events, in order
 * @param events for each row, the index of its event in the batch
 * @param bad the events that could not be read, in order
 * @param taken how many of the batch's events these cover
 * @param notices what a person should hear of
 */
public record EventRows(
    Timetable rows, int[] events, List<BadEvent> bad, int taken, List<String> notices) {
  /** An event that could not be read, by its index in the batch. */
  public record BadEvent(int index, String reason) {}

  /** The reason to reject a row that lies after the latest time allowed. */
  public static String tooFarAhead(long nanos) {
    return "the time "
        + TimeColumn.toInstant(nanos)
        + " is further ahead of the clock than --max-ahead allows";
  }
}
