package dev.tidetable.options;

/** Which time is meant by a local time that occurs twice, on the night that clocks go back. */
public enum RepeatedHour {
  /** The one that the order of a file's rows shows. Where it shows none, that is an error. */
  INFER,
  /** Where that order shows none, the one before the clocks go back. */
  FIRST,
  /** Where that order shows none, the one after the clocks go back. */
  SECOND
}
