package dev.tidetable.internal.format.time;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** How a date such as 03/04/21 is read. */
public enum DayOrder {
  DAY_FIRST,
  MONTH_FIRST,
  YEAR_FIRST;

  /** The orders that are open before any date has been seen. */
  public static final Set<DayOrder> ANY =
      Collections.unmodifiableSet(EnumSet.allOf(DayOrder.class));
}
