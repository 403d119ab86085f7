package dev.tidetable.builtin;

/** What a filter takes to have come before a group's first value. */
public enum FilterStart {
  /** Zeros. */
  REST,
  /** The first value, for ever. */
  FIRST
}
