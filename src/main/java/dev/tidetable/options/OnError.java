package dev.tidetable.options;

/** What becomes of a row or event that cannot be read. */
public enum OnError {
  /** The run stops and names it: the default for files. */
  FAIL,
  /** It is set aside, bytes intact, and the run goes on: the default for Kafka. */
  REJECT
}
