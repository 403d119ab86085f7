package dev.tidetable.internal.format.time;

import dev.tidetable.internal.format.time.DayClues.Hours;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** How the rows of an input go through the calendar, if their dates are read in one order. */
final class Course {
  private static final long DAY = 86_400;

  /** Fewer dates than this are in order by chance too often. */
  private static final int MANY = 8;

  /** A day that is taken for the year spreads the rows over at least this many times as long. */
  private static final int SPREAD = 4;

  private final Map<LocalDate, Hours> hours = new LinkedHashMap<>();
  private final List<LocalDate> sorted;
  private final boolean yearFirst;
  private final boolean inOrder;
  private final boolean steady;

  Course(Map<WrittenDate, Hours> dates, DayOrder order) {
    for (Map.Entry<WrittenDate, Hours> date : dates.entrySet()) {
      try {
        hours.put(date.getKey().read(order), date.getValue());
      } catch (DateTimeException badRow) {
        // It is named when it is read.
      }
    }
    sorted = hours.keySet().stream().sorted().toList();
    yearFirst = order == DayOrder.YEAR_FIRST;
    inOrder = Spacing.inOrder(hours.keySet().stream().mapToLong(LocalDate::toEpochDay).toArray());
    steady = isSteady();
  }

  /** Whether this reading is clearly the better one. */
  boolean beats(Course other) {
    boolean regular = inOrder && steady;
    if (regular != (other.inOrder && other.steady)) {
      return regular && !(other.isFarCloserThan(this) && !mayBeByPeriod());
    }
    // Nearly any date with a short year reads from both ends, so there less evidence has to do.
    return yearFirst != other.yearFirst && hasPointOver(other) && !other.hasPointOver(this);
  }

  /** Whether this reading is too good for the other to be taken from habit alone. */
  boolean castsDoubtOn(Course usual) {
    return isFarCloserThan(usual) && !usual.isOnMonthEdges();
  }

  private boolean hasPointOver(Course other) {
    return (steady && !other.steady)
        || (inOrder && !other.inOrder && (!yearFirst || sorted.size() >= MANY))
        || (isFarCloserThan(other) && !other.mayBeByPeriod());
  }

  private boolean isFarCloserThan(Course other) {
    return yearFirst != other.yearFirst
        && SPREAD * days() < other.days()
        && (!yearFirst || days() <= 31L * (sorted.size() - 1));
  }

  /** Whether these could be monthly or yearly figures, which are rightly far apart. */
  private boolean mayBeByPeriod() {
    boolean atMidnight = hours.values().stream().allMatch(day -> day.latest == 0);
    return isOnMonthEdges() || (atMidnight && inOrder && !yearFirst);
  }

  private boolean isOnMonthEdges() {
    return sorted.stream().allMatch(date -> date.getDayOfMonth() == 1 || endsMonth(date));
  }

  private long days() {
    return sorted.isEmpty()
        ? 0
        : sorted.get(sorted.size() - 1).toEpochDay() - sorted.get(0).toEpochDay();
  }

  private boolean isSteady() {
    int longestDay = hours.values().stream().mapToInt(h -> h.latest - h.earliest).max().orElse(0);
    if (longestDay > 0 && runsThroughNights(longestDay)) {
      return true;
    }
    // The clock of a daily reading may wander a little.
    if (longestDay > DAY / 24 / 4) {
      return false;
    }
    boolean monthly =
        sorted.stream().allMatch(Course::endsMonth)
            || sorted.stream().map(LocalDate::getDayOfMonth).distinct().count() == 1;
    return Spacing.areEqual(
        sorted.stream()
            .mapToLong(
                date -> monthly ? 12L * date.getYear() + date.getMonthValue() : date.toEpochDay())
            .toArray());
  }

  /** Whether no night is much longer than the rows of a day last. */
  private boolean runsThroughNights(int longestDay) {
    long last = Long.MIN_VALUE;
    for (LocalDate date : sorted) {
      Hours day = Objects.requireNonNull(hours.get(date));
      long midnight = date.toEpochDay() * DAY;
      if (last != Long.MIN_VALUE && 2 * (midnight + day.earliest - last) > 3L * longestDay) {
        return false;
      }
      last = midnight + day.latest;
    }
    return true;
  }

  private static boolean endsMonth(LocalDate date) {
    return date.getDayOfMonth() == date.lengthOfMonth();
  }
}
