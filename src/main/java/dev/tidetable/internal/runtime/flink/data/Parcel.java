package dev.tidetable.internal.runtime.flink.data;

import dev.tidetable.internal.engine.GroupedBatch;
import dev.tidetable.internal.progress.Control;
import dev.tidetable.internal.rows.GroupId;
import dev.tidetable.internal.spi.Rejected;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/**
 * What crosses the shuffle: rows of several groups that one subtask has, as whole columns.
 *
 * @param tombstones records with no value, to be counted
 * @param controls for the subtask that has {@code key}
 * @param key what Flink routes the parcel by
 */
public record Parcel(
    GroupedBatch rows,
    List<Rejected> rejected,
    int tombstones,
    List<Control> controls,
    String key) {
  /** The most subtasks that a run can have. It divides evenly among the usual numbers of them. */
  public static final int KEY_GROUPS = 240;

  /** A parcel of nothing but rows. */
  public static Parcel of(GroupedBatch rows) {
    return of(rows, List.of(), 0);
  }

  /** Any of the rows' groups would do as its key. */
  public static Parcel of(GroupedBatch rows, List<Rejected> rejected, int tombstones) {
    String key = rows.ids().length == 0 ? GroupId.UNGROUPED : rows.ids()[0];
    return new Parcel(rows, rejected, tombstones, List.of(), key);
  }

  /** A parcel of nothing but controls. */
  public static Parcel of(List<Control> controls, String key) {
    return new Parcel(GroupedBatch.EMPTY, List.of(), 0, controls, key);
  }

  /**
   * Each group's lane: a range of key groups, which must be one subtask's whole range or a single
   * key group.
   */
  public static ToIntFunction<String> lanes(int keyGroups, int lanes) {
    return id -> KeyGroupRangeAssignment.assignKeyToParallelOperator(id, keyGroups, lanes);
  }
}
