package dev.tidetable.internal.engine;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.GroupId;
import dev.tidetable.table.Column;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Rows arranged so that each group's lie together, in the order they came. The engine then looks a
 * group up once a batch, not once a row.
 *
 * @param ends for each of {@code ids}, the row after its last
 */
public record GroupedBatch(Batch batch, String[] ids, int[] ends) {
  public static final GroupedBatch EMPTY = new GroupedBatch(Batch.EMPTY, new String[0], new int[0]);

  /** Flink would put a much larger message on disk while it arrives. */
  private static final int PART_ROWS = 1 << 14;

  /** Arranges all the rows in one batch. */
  public static GroupedBatch of(Batch batch, List<String> groupBy) {
    return batch.size() == 0 ? EMPTY : split(batch, groupBy, 1, id -> 0, Integer.MAX_VALUE).get(0);
  }

  /** Arranges the rows in batches that each have whole groups of one lane. */
  public static List<GroupedBatch> split(
      Batch batch, List<String> groupBy, int lanes, ToIntFunction<String> laneOf) {
    return split(batch, groupBy, lanes, laneOf, PART_ROWS);
  }

  private static List<GroupedBatch> split(
      Batch batch, List<String> groupBy, int lanes, ToIntFunction<String> laneOf, int partRows) {
    if (groupBy.isEmpty()) {
      return List.of(
          new GroupedBatch(batch, new String[] {GroupId.UNGROUPED}, new int[] {batch.size()}));
    }
    List<Member> members = new ArrayList<>();
    Member[] memberOfRow = identify(batch.rows(), groupBy, members);
    List<GroupedBatch> result = new ArrayList<>();
    List<int[]> rowsOfLanes = new ArrayList<>();
    List<List<Member>> filled = byLane(members, lanes, laneOf, partRows);
    for (List<Member> lane : filled) {
      rowsOfLanes.add(makeRoom(lane));
    }
    place(memberOfRow);
    for (List<Member> lane : filled) {
      result.add(
          collect(lane, members.size() == 1 ? batch : batch.take(rowsOfLanes.get(result.size()))));
    }
    return List.copyOf(result);
  }

  // Each loop has a method of its own: the JIT then compiles a few small ones, once.

  private static List<List<Member>> byLane(
      List<Member> members, int lanes, ToIntFunction<String> laneOf, int partRows) {
    List<List<Member>> parts = new ArrayList<>();
    List<List<Member>> open = new ArrayList<>(Collections.nCopies(lanes, List.of()));
    int[] room = new int[lanes];
    for (Member member : members) {
      int lane = lanes == 1 ? 0 : laneOf.applyAsInt(member.id);
      if (room[lane] <= 0) {
        open.set(lane, new ArrayList<>());
        parts.add(open.get(lane));
        room[lane] = partRows;
      }
      open.get(lane).add(member);
      room[lane] -= member.count;
    }
    return parts;
  }

  /** An array for a lane's row numbers, in which each of its members gets a stretch. */
  private static int[] makeRoom(List<Member> lane) {
    int rowCount = 0;
    for (Member member : lane) {
      member.next = rowCount;
      rowCount += member.count;
    }
    int[] rows = new int[rowCount];
    for (Member member : lane) {
      member.rows = rows;
    }
    return rows;
  }

  private static void place(Member[] memberOfRow) {
    for (int row = 0; row < memberOfRow.length; row++) {
      Member member = memberOfRow[row];
      member.rows[member.next++] = row;
    }
  }

  private static GroupedBatch collect(List<Member> lane, Batch rows) {
    String[] ids = new String[lane.size()];
    int[] ends = new int[lane.size()];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = lane.get(i).id;
      ends[i] = lane.get(i).next;
    }
    return new GroupedBatch(rows, ids, ends);
  }

  private static Member[] identify(Timetable rows, List<String> groupBy, List<Member> members) {
    Column[] columns = groupBy.stream().map(rows::column).toArray(Column[]::new);
    Map<@Nullable Object, Member> known = new HashMap<>();
    Member[] memberOfRow = new Member[rows.rowCount()];
    for (int row = 0; row < memberOfRow.length; row++) {
      Object value = GroupId.cells(columns, row);
      Member member = known.get(value);
      if (member == null) {
        member = new Member(GroupId.of(value));
        known.put(value, member);
        members.add(member);
      }
      member.count++;
      memberOfRow[row] = member;
    }
    return memberOfRow;
  }

  /** One group's share of a batch while it is being arranged. */
  private static final class Member {
    private static final int[] UNPLACED = {};

    final String id;
    int count;
    int next;
    int[] rows = UNPLACED;

    Member(String id) {
      this.id = id;
    }
  }

  /** Each batch as the rows of one group. */
  public static List<GroupedBatch> ungrouped(List<Batch> batches) {
    return batches.stream().map(batch -> of(batch, List.of())).toList();
  }
}
