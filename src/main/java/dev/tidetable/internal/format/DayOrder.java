package dev.tidetable.internal.format;

/** How a date such as 03/04/2021 is read. */
public enum DayOrder {
  /** Not known: only a date that reads one way is taken. */
  UNKNOWN,
  DAY_FIRST,
  MONTH_FIRST
}
