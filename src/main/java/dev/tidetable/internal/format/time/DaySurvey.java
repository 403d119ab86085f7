package dev.tidetable.internal.format.time;

import dev.tidetable.internal.format.time.DayClues.Hours;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses the order of day, month and year for all the dates of an input: first by the dates that
 * an order cannot read, then by the course that the rows take in each.
 */
public final class DaySurvey {
  private final Map<WrittenDate, Hours> ofRows = new LinkedHashMap<>();
  private final Map<WrittenDate, Hours> ofCells = new LinkedHashMap<>();
  private Set<DayOrder> possible = DayOrder.ANY;
  private boolean seenDoubt;

  /** Takes in the next part of the input. */
  public void add(DayClues clues) {
    if (possible.containsAll(clues.open())) {
      possible = clues.open();
    }
    seenDoubt |= clues.doubt() != null;
    add(clues.dates(), ofRows);
    add(clues.cells().dates(), ofCells);
  }

  private void add(Map<WrittenDate, Hours> dates, Map<WrittenDate, Hours> all) {
    dates.forEach((date, hours) -> {
      // A date that goes against all before it is a bad row.
      Set<DayOrder> fitting = date.fitting(possible);
      if (!fitting.isEmpty()) {
        possible = fitting;
        Hours known = all.computeIfAbsent(date, unused -> new Hours());
        known.add(hours.earliest);
        known.add(hours.latest);
      }
    });
  }

  /** Whether any date so far read two ways by itself. */
  public boolean hasSeenDoubt() {
    return seenDoubt;
  }

  /** The orders that can read the dates so far. */
  public Set<DayOrder> possible() {
    return possible;
  }

  /**
   * As {@link #best}, but none while it is worth reading on: any later date may rule out that the
   * day is first, or the month, and that is proof.
   */
  public Set<DayOrder> sure() {
    boolean dayOrMonth =
        possible.containsAll(List.of(DayOrder.DAY_FIRST, DayOrder.MONTH_FIRST))
            && !agree(DayOrder.DAY_FIRST, DayOrder.MONTH_FIRST);
    return dayOrMonth ? Set.of() : winners();
  }

  /** The orders to read in, which agree on every date so far. None if that is not settled. */
  public Set<DayOrder> best() {
    Set<DayOrder> winners = winners();
    if (!winners.isEmpty()
        || !possible.contains(DayOrder.DAY_FIRST)
        || !dates().allMatch(WrittenDate::dayBeforeMonth)
        || course(DayOrder.YEAR_FIRST).castsDoubtOn(course(DayOrder.DAY_FIRST))) {
      return winners;
    }
    // With points or a month's name, the year is last unless something speaks against it.
    return agreeingWith(DayOrder.DAY_FIRST);
  }

  private Set<DayOrder> winners() {
    for (DayOrder order : possible) {
      if (possible.stream()
          .allMatch(other -> agree(order, other) || course(order).beats(course(other)))) {
        return agreeingWith(order);
      }
    }
    return Set.of();
  }

  private Set<DayOrder> agreeingWith(DayOrder order) {
    Set<DayOrder> orders = EnumSet.copyOf(possible);
    orders.removeIf(other -> !agree(order, other));
    return orders;
  }

  private boolean agree(DayOrder one, DayOrder other) {
    return dates().allMatch(date -> date.isSame(one, other));
  }

  private Stream<WrittenDate> dates() {
    return Stream.concat(ofRows.keySet().stream(), ofCells.keySet().stream());
  }

  private Course course(DayOrder order) {
    return new Course(ofRows.isEmpty() ? ofCells : ofRows, order);
  }
}
