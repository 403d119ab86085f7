package dev.tidetable.options;

/** The order in which rows are delivered. */
public enum Order {
  /** By time, then partition, then offset; in a file, by time, then line. */
  TIME,
  /** As they come, with no waiting. */
  ARRIVAL
}
