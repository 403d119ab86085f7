package dev.tidetable.internal.format.cells;

/** What points and commas mean in a column of numbers. */
public enum DecimalMark {
  /** 1,234.5 */
  POINT,
  /** 1.234,5 */
  COMMA,
  /** Taken to be a point, but not so surely that 1,234 is read. */
  LIKELY_POINT,
  /** Not known: 1.234 and 1,234 could each be either. */
  UNKNOWN
}
