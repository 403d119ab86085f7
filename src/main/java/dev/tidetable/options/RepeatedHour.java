package dev.tidetable.options;

/** Which time is meant by a local time that occurs twice, on the night that clocks go back. */
public enum RepeatedHour {
  /** The one that the order of a file's rows shows. Where it shows none, that is an error. */
  INFER,
  /** The one before the clocks go back. */
  FIRST,
  /** The one after the clocks go back. */
  SECOND
}
