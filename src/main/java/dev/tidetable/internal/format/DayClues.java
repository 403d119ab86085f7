package dev.tidetable.internal.format;

import org.jspecify.annotations.Nullable;

/**
 * What the dates in a part of a file showed about the order of day and month. While that order is
 * unknown, a date that reads two ways is noted here, and the part has to be read again.
 */
public final class DayClues {
  private final DayOrder given;
  private DayOrder shown = DayOrder.UNKNOWN;
  private @Nullable String doubt;

  public DayClues(DayOrder given) {
    this.given = given;
  }

  /** The order that the dates are read in. */
  public DayOrder given() {
    return given;
  }

  /** The order of the first date that reads one way only, if none was given. */
  public DayOrder shown() {
    return shown;
  }

  /** The complaint about the first date that reads two ways, if no order was given. */
  public @Nullable String doubt() {
    return doubt;
  }

  void show(DayOrder order) {
    if (shown == DayOrder.UNKNOWN) {
      shown = order;
    }
  }

  void doubt(String complaint) {
    doubt = complaint;
  }
}
