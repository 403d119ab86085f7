package dev.tidetable.internal.runtime.flink.data;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.spi.Receipt;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.table.Timetable;

/** What leaves the window operator for the sink. */
public sealed interface Outgoing {
  /** The group whose subtask this came from. */
  String groupId();

  /** What one window gave for the output of this name. */
  record Results(String output, String groupId, Timetable rows) implements Outgoing {}

  /** Rows that the function did not get, by their places in the input. */
  record Late(String groupId, Batch rows, String reason) implements Outgoing {}

  /** Rows that a step has set aside. */
  record RejectedByStep(String groupId, String step, Timetable rows, String reason)
      implements Outgoing {}

  /** An event for the rejected topic. */
  record Refused(String groupId, Rejected event) implements Outgoing {}

  /** The last record of a transaction. */
  record Sealed(String groupId, Receipt receipt) implements Outgoing {}
}
