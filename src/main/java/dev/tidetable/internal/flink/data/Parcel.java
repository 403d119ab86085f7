package dev.tidetable.internal.flink.data;

import dev.tidetable.internal.window.GroupId;
import dev.tidetable.internal.window.GroupedBatch;
import dev.tidetable.internal.window.Rejected;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/**
 * What crosses the shuffle: rows of several groups that one subtask has, as whole columns.
 *
 * @param tombstones records with no value, to be counted
 */
public record Parcel(GroupedBatch rows, List<Rejected> rejected, int tombstones) {
  /** The most subtasks that a run can have. It divides evenly among the usual numbers of them. */
  public static final int KEY_GROUPS = 240;

  /** A parcel of nothing but rows. */
  public static Parcel of(GroupedBatch rows) {
    return new Parcel(rows, List.of(), 0);
  }

  /**
   * Each group's lane: a range of key groups, which must be one subtask's whole range or a single
   * key group.
   */
  public static ToIntFunction<String> lanes(int keyGroups, int lanes) {
    return id -> KeyGroupRangeAssignment.assignKeyToParallelOperator(id, keyGroups, lanes);
  }

  /** The key that Flink routes the parcel by. Any of its groups would do. */
  public String key() {
    return rows.ids().length == 0 ? GroupId.UNGROUPED : rows.ids()[0];
  }
}
