package dev.tidetable.internal.engine;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.progress.Hold;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.table.TidetableException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is kept for one group. Its waiting rows and the functions' states are stored together,
 * so a restore never applies a window twice. It is itself the state of the first stage.
 */
public final class Group extends StageState {
  static final long NEVER = Long.MAX_VALUE;
  private static final StageState[] NO_STAGES = {};
  private static final byte[] NO_STATE = {};

  private static final int FEW_ROWS = 4096;

  /** By the clock, in milliseconds: when a row last came, and since when a short window waits. */
  long lastSeen;

  long waitingSince = NEVER;

  /** The times of this group's live entries in the indexes of the {@link Timers}. */
  long dueAt = NEVER;

  long alarmAt = NEVER;
  long wakeAt = NEVER;

  /** The latest time of its rows. Like the next two, it is kept only if the chain needs it. */
  long newest = NONE;

  /** The stream time when its last row came, or {@link #newest} if that is later. */
  long arrivedAt = NONE;

  /** The place of its first row, which orders results of one time that have no row of their own. */
  long firstPlace;

  /** How many steps have been told that its input has ended. */
  int finishedSteps;

  /** A bit for each step that has been woken since its last row, by its position. */
  long wokenSteps;

  private StageState[] laterStages = NO_STAGES;

  private List<Hold> holds = List.of();
  private byte[] storedStates = NO_STATE;
  private Object @Nullable [] states;
  private @Nullable Chain chain;

  Group() {
    this(new PendingRows());
  }

  private Group(PendingRows pending) {
    super(pending);
  }

  /** The live states, which stay JSON until a window needs them. */
  Object[] states(Chain steps) {
    if (states == null) {
      states = storedStates.length == 0 ? steps.init() : steps.decode(storedStates);
      storedStates = NO_STATE;
      chain = steps;
    }
    return states;
  }

  /** The functions' states as a JSON array; no bytes before the group's first window. */
  public byte[] statesAsJson() {
    return states == null || chain == null ? storedStates : chain.encode(states);
  }

  public int waitingRows() {
    int count = pending.size();
    for (StageState stage : laterStages) {
      count += stage.pending.size();
    }
    return count;
  }

  /** The state of a stage, by its position. */
  StageState stage(int index) {
    for (int known = laterStages.length; known < index; known++) {
      laterStages = Arrays.copyOf(laterStages, known + 1);
      laterStages[known] = new StageState(new PendingRows());
    }
    return index == 0 ? this : laterStages[index - 1];
  }

  /** How many stages have a state so far. */
  int stageCount() {
    return laterStages.length + 1;
  }

  /** Notes that rows have come at a stream time. */
  void noteArrival(long latest, long place, long streamTime) {
    firstPlace = newest == NONE ? place : firstPlace;
    newest = Math.max(newest, latest);
    arrivedAt = Math.max(arrivedAt, Math.max(newest, streamTime));
    finishedSteps = 0;
    wokenSteps = 0;
  }

  /** Whether it has neither state nor rows. All that a forgotten group keeps is its cursor. */
  public boolean isEmpty() {
    return !hasStates() && !holdsRows();
  }

  boolean hasStates() {
    return states != null || storedStates.length > 0;
  }

  void restoreStates(byte[] json) {
    storedStates = json;
  }

  /** Refuses a stored group whose state or waiting rows the functions cannot use. */
  void requireFits(Chain steps, List<String> neededColumns) {
    byte[] stored = statesAsJson();
    if (stored.length > 0) {
      steps.decode(stored);
    }
    for (String column : pending.size() == 0 ? List.<String>of() : neededColumns) {
      if (!pending.schema().has(column)) {
        throw new TidetableException(
            "rows that wait in the stored state were read without the column \""
                + column
                + "\"; run the earlier function with --until end to finish them, or start over"
                + " with --fresh");
      }
    }
  }

  /** Leaves so many milliseconds out of the time that it has been silent, or has waited. */
  void excuseSilence(long millis, long now) {
    lastSeen = Math.min(now, lastSeen + millis);
    waitingSince = waitingSince == NEVER ? NEVER : Math.min(now, waitingSince + millis);
  }

  /** Keeps only the cursors. */
  void forget() {
    for (int index = 0; index < stageCount(); index++) {
      stage(index).nextStart = NONE;
      stage(index).blank = null;
    }
    newest = NONE;
    arrivedAt = NONE;
    wakeAt = NEVER;
    states = null;
    storedStates = NO_STATE;
  }

  List<Hold> holds() {
    return holds;
  }

  boolean isHeld() {
    return !holds.isEmpty();
  }

  /** The latest time that may be released, whatever the watermark. */
  long heldAt() {
    if (holds.isEmpty()) {
      return Watermarks.ALL;
    }
    // Sorting a straggler in moves all later rows, so with many of those, stragglers are collected.
    if (!pending.isSorted() && pending.size() > Math.max(FEW_ROWS, 4L * pending.unsorted())) {
      return Watermarks.NONE;
    }
    long limit = Watermarks.ALL;
    for (Hold hold : holds) {
      limit = Math.min(limit, hold.limit());
    }
    return limit;
  }

  void hold(Hold hold) {
    holds = Stream.concat(holds.stream(), Stream.of(hold)).toList();
  }

  /** Replaces each hold, or with null drops it. */
  void changeHolds(Function<Hold, @Nullable Hold> change) {
    List<Hold> left = new ArrayList<>(holds.size());
    for (Hold hold : holds) {
      Hold changed = change.apply(hold);
      if (changed != null) {
        left.add(changed);
      }
    }
    holds = List.copyOf(left);
  }

  /** A deep copy. Users change state in place while a checkpoint is being written. */
  public Group copy() {
    Group copy = copyTo(new Group(pending.copy()));
    copy.laterStages =
        laterStages.length == 0
            ? laterStages
            : Arrays.stream(laterStages)
                .map(stage -> stage.copyTo(new StageState(stage.pending.copy())))
                .toArray(StageState[]::new);
    copy.wakeAt = wakeAt;
    copy.newest = newest;
    copy.arrivedAt = arrivedAt;
    copy.firstPlace = firstPlace;
    copy.finishedSteps = finishedSteps;
    copy.wokenSteps = wokenSteps;
    copy.lastSeen = lastSeen;
    copy.waitingSince = waitingSince;
    copy.dueAt = dueAt;
    copy.alarmAt = alarmAt;
    copy.holds = holds;
    copy.storedStates = storedStates;
    copy.states = states == null || chain == null ? null : chain.copy(states);
    copy.chain = chain;
    return copy;
  }
}
