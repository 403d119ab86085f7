package dev.tidetable.internal.format.time;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.EnumSet;
import java.util.Set;

/**
 * The three numbers of a date that does not show which is which.
 *
 * @param shortYear whether the year has two digits, and so may stand first
 * @param dayBeforeMonth whether the month cannot stand first, as with points or a month's name
 */
record WrittenDate(int first, int second, int third, boolean shortYear, boolean dayBeforeMonth) {
  /** Two digits stand for 1969 to 2068, as in POSIX. */
  static int fullYear(int twoDigits) {
    return twoDigits + (twoDigits < 69 ? 2000 : 1900);
  }

  LocalDate read(DayOrder order) {
    if (order == DayOrder.YEAR_FIRST && !shortYear) {
      throw new DateTimeException("the other dates have the year first");
    }
    return LocalDate.of(year(order), month(order), day(order));
  }

  /**
   * Those of the orders that give a month up to 12 and a day up to 31. A slip such as 31/04/23 is a
   * bad row, and must not make 2031 of it and of all the other dates.
   */
  Set<DayOrder> fitting(Set<DayOrder> orders) {
    Set<DayOrder> fitting = EnumSet.noneOf(DayOrder.class);
    for (DayOrder order : orders) {
      if ((shortYear || order != DayOrder.YEAR_FIRST)
          && month(order) >= 1
          && month(order) <= 12
          && day(order) >= 1
          && day(order) <= 31) {
        fitting.add(order);
      }
    }
    return fitting;
  }

  boolean isSame(DayOrder one, DayOrder other) {
    return year(one) == year(other) && month(one) == month(other) && day(one) == day(other);
  }

  private int year(DayOrder order) {
    return !shortYear ? third : fullYear(order == DayOrder.YEAR_FIRST ? first : third);
  }

  private int month(DayOrder order) {
    return order == DayOrder.MONTH_FIRST && !dayBeforeMonth ? first : second;
  }

  private int day(DayOrder order) {
    if (order == DayOrder.YEAR_FIRST) {
      return third;
    }
    return order == DayOrder.MONTH_FIRST && !dayBeforeMonth ? second : first;
  }
}
