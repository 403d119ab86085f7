package dev.tidetable.internal.engine;

import static dev.tidetable.internal.plan.Goal.UNCOUNTED;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.chain.Unchanged;
import dev.tidetable.internal.engine.Counts.Figure;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.progress.Control;
import dev.tidetable.internal.progress.Hold;
import dev.tidetable.internal.progress.PresentEnd;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.GroupId;
import dev.tidetable.internal.spi.StateStore;
import dev.tidetable.table.Timetable;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts each group's rows in time order, cuts them into windows and calls the function. Both drivers
 * and every stream's reader run this one class, on one thread.
 *
 * <p>It only passes groups between its parts. {@link Admission} lets rows in, the {@link Frontier}
 * says which are released, and the {@link WindowPolicy} when they make a window. The {@link Timers}
 * know which group is due, and in its {@link GroupTurn} the {@link WindowRunner} runs its windows.
 */
public final class WindowEngine {
  private final WindowSpec spec;
  private final Chain chain;
  private final StateStore<Group> groups;
  private final EngineOutput output;
  private final Counts counts = new Counts();
  private final DelayAdvice advice;
  private final Admission admission;
  private final Frontier frontier;
  private final List<RunStage> stages;
  private final Deadlines deadlines;
  private final GroupTurn turn;
  private final Timers timers;
  private final WindowRunner runner;
  private final Set<String> held = new HashSet<>();
  private @Nullable KeyWatch keys;
  private long newestOfReaders = Watermarks.NONE;

  public WindowEngine(
      WindowSpec spec,
      Chain chain,
      StateStore<Group> groups,
      EngineOutput output,
      InstantSource clock) {
    this.spec = spec;
    this.chain = chain;
    this.groups = groups;
    this.output = output;
    EngineParts parts = EngineParts.of(spec, chain);
    this.stages = parts.stages();
    this.deadlines = parts.deadlines();
    this.advice = new DelayAdvice(spec.maxDelay());
    this.admission = new Admission(parts, counts, advice, output);
    this.frontier = new Frontier(spec);
    this.timers = new Timers(parts, counts, frontier, groups, clock);
    this.runner = new WindowRunner(parts, timers, admission, counts, output);
    this.turn = new GroupTurn(parts, frontier, timers, runner);
    this.keys = spec.groupBy().isEmpty() && chain.combinesRows() ? new KeyWatch() : null;
    allow(UNCOUNTED, Watermarks.NONE);
  }

  /**
   * An engine that only orders rows and cuts windows. It drops nothing: rows of a time window that
   * it has given already come as one more.
   */
  public static WindowEngine passingOn(WindowSpec spec, Consumer<Timetable> windows) {
    return new WindowEngine(
        spec,
        new Chain(List.of(Unchanged.ROWS)),
        new HeapStore(),
        new PassedWindows(windows),
        InstantSource.system());
  }

  /** The live figures, to which a driver adds those of its reader. */
  public Counts counts() {
    return counts;
  }

  public StreamTime streamTime() {
    return timers.streamTime();
  }

  /** Says whether stream time goes on while no row comes. By default it does not. */
  public void setLive(boolean live) {
    timers.streamTime().setLive(live, timers.readClock());
  }

  public long watermark() {
    return frontier.watermark();
  }

  /**
   * How far rows were released, if the count of windows kept some from running that were complete.
   */
  public long heldBack() {
    return isDone() ? frontier.ofAll() : Watermarks.NONE;
  }

  /**
   * Lets so many more windows run. Those held back come first, so that no more is read than is
   * needed.
   */
  public void allow(long windows, long heldBack) {
    boolean wasCounted = timers.allowance().isCounted();
    timers.allowance().set(windows);
    if ((timers.waitByDefault(chain.rowWise() && windows == UNCOUNTED)
            || wasCounted != timers.allowance().isCounted())
        && counts.get(Figure.WAITING) > 0) {
      groups.updateAll(timers::schedule);
    }
    advance(heldBack);
    if (!isDone()) {
      advance(Watermarks.NONE);
    }
  }

  /** Where rows form one group: the first that are released and wait for their window. */
  public Timetable firstReleased(int most) {
    Group group = groups.get(GroupId.UNGROUPED);
    if (group == null || !frontier.sortIfReleased(group)) {
      return Timetable.empty();
    }
    return group.pending.first(Math.min(most, frontier.released(group))).rows();
  }

  /**
   * From this moment of the clock on, rows are taken in but no window is run, until a later one is
   * given. It lets a checkpoint through when a slow function has hours of windows due.
   */
  public void restAt(long millis) {
    runner.restAt(millis);
  }

  /** The earliest time of a result that is still to come. It looks at every group. */
  public long earliestToCome() {
    long nextRow = frontier.ofAll() + 1;
    long earliest = deadlines.earliestResult(null, nextRow);
    for (String id : groups.ids()) {
      earliest = Math.min(earliest, deadlines.earliestResult(groups.get(id), nextRow));
    }
    return earliest;
  }

  /** Whether windows are due that have not run. */
  public boolean isBehind() {
    return timers.anyDue();
  }

  /** Whether the windows that were allowed have all run. */
  public boolean isDone() {
    return timers.allowance().isUsedUp();
  }

  /** Takes up the groups that are in the store already, and refuses any that no longer fit. */
  public void restore() {
    List<String> needed = chain.columns(spec.groupBy()).names();
    groups.updateAll((id, group) -> {
      group.requireFits(chain, needed);
      takeUpStages(group);
      counts.add(Figure.WAITING, group.waitingRows());
      admission.readmit(id, group, timers.now());
      counts.addGroup(group, stages, 1);
      if (group.isHeld()) {
        held.add(id);
      }
      timers.restore(id, group);
    });
  }

  public void add(GroupedBatch rows) {
    Batch batch = rows.batch();
    long now = timers.readClock();
    if (batch.size() > 0) {
      timers.streamTime().noteRows(now);
    }
    counts.add(Figure.ROWS_IN, batch.size());
    watchKeys(batch.rows());
    try {
      for (int i = 0; i < rows.ids().length; i++) {
        String id = rows.ids()[i];
        int from = i == 0 ? 0 : rows.ends()[i - 1];
        int to = rows.ends()[i];
        Group group = groupOrNew(id);
        long streamTime = timers.streamTimeOf(group);
        if (group.isHeld()) {
          group.changeHolds(hold -> hold.after(batch, from, to));
        }
        counts.addGroup(group, stages, -1);
        admission.admit(id, group, batch, from, to, timers.now(), streamTime);
        group.lastSeen = timers.now();
        endTurn(id, group);
      }
      runDue();
    } catch (OutOfMemoryError e) {
      throw HeapGuard.refusal(counts);
    }
    HeapGuard.check(counts);
  }

  /** Takes a reader's rows, then what it says besides, and then moves on to its watermark. */
  public void take(List<GroupedBatch> rows, List<Control> controls, long watermark) {
    rows.forEach(this::add);
    controls.forEach(this::hear);
    advance(watermark);
  }

  /** Takes in what a reader says besides its rows. */
  public void hear(Control control) {
    timers.readClock();
    switch (control) {
      case Control.Held(String id, Hold hold) -> {
        Group group = groupOrNew(id);
        group.hold(hold);
        groups.put(id, group);
        held.add(id);
      }
      case Control.Passed passed -> held.removeIf(id -> !staysHeld(id, passed));
      case Control.ReadBefore(long newest) -> advice.recall(newest);
      case Control.ReadUpTo(long newest) -> newestOfReaders = Math.max(newestOfReaders, newest);
      case Control.Notice(String message) -> output.notice(message);
      case Control.CaughtUp caughtUp -> timers.caughtUp(caughtUp);
      case Control.Outage outage -> timers.excuse(outage);
      case PresentEnd end -> frontier.endsAt(end);
    }
  }

  /**
   * Runs the windows that a watermark completes. One past the end of the input may be taken back.
   */
  public void advance(long watermark) {
    long now = timers.readClock();
    boolean changed = frontier.advance(watermark);
    moveStreamTime();
    PresentEnd end = frontier.presentEnd();
    if (end == null) {
      advice.released(frontier.ofAll(), now);
    } else {
      advice.recall(end.newest());
    }
    try {
      if (changed) {
        groups.updateAll(timers::schedule);
      }
      runDue();
    } catch (OutOfMemoryError e) {
      throw HeapGuard.refusal(counts);
    }
    if (changed && frontier.isAtEnd() && (spec.forgetAfter() != null || spec.maxWait() != null)) {
      // All input is read, so a silence that spans the time between runs is a real one.
      for (String id : groups.ids()) {
        Group group = Objects.requireNonNull(groups.get(id));
        long silence = frontier.silence(group, timers.now());
        timeOut(
            id,
            group,
            spec.maxWait() != null && silence >= spec.maxWait().toMillis(),
            spec.forgetAfter() != null
                && silence >= spec.forgetAfter().toMillis()
                && !deadlines.owesWakeUp(group));
      }
    }
  }

  /**
   * Does what the clock asks for: runs windows that have waited long enough, and forgets groups.
   */
  public void tick() {
    long now = timers.readClock();
    long reached = Math.min(frontier.watermark(), admission.newest());
    counts.set(
        Figure.LAG_MILLIS,
        reached == Watermarks.NONE ? 0 : Math.max(0, now - reached / Watermarks.NANOS_PER_MILLI));
    moveStreamTime();
    runDue();
    while (runner.mayRun()) {
      Timers.Due due = timers.takeAlarm();
      if (due == null) {
        return;
      }
      Group group = due.group();
      timeOut(due.id(), group, timers.hasWaited(group), timers.forgets(group));
    }
  }

  private Group groupOrNew(String id) {
    Group group = groups.get(id);
    return group == null ? new Group() : group;
  }

  private void watchKeys(Timetable rows) {
    if (keys != null) {
      boolean recur = keys.seesRecurringKeys(rows);
      keys = recur || keys.isSettled() ? null : keys;
      if (recur) {
        output.notice(KeyWatch.NOTICE);
      }
    }
  }

  /** A row that a hold waits for may never come, as when it cannot be read. */
  private boolean staysHeld(String id, Control.Passed passed) {
    Group group = groups.get(id);
    if (group == null || !group.isHeld()) {
      return false;
    }
    group.changeHolds(
        hold -> hold.last() >= passed.from() && hold.last() < passed.to() ? null : hold);
    attend(id, group);
    return group.isHeld();
  }

  private void runDue() {
    while (runner.mayRun()) {
      Timers.Due due = timers.takeDue();
      if (due == null) {
        return;
      }
      Group group = due.group();
      counts.addGroup(group, stages, -1);
      // Counted windows run one at a time, so that they are the earliest of all the groups'.
      if (timers.allowance().isCounted()
          && group.pending.isSorted()
          && stages.getFirst().policy.completeAt(group, timers.reach(group)) == due.at()) {
        runner.runComplete(due.id(), group, stages.getFirst(), timers.reach(group));
      }
      endTurn(due.id(), group);
    }
  }

  private void attend(String id, Group group) {
    counts.addGroup(group, stages, -1);
    endTurn(id, group);
  }

  /**
   * Does what is due for a group that was taken out of the counts, notes when it is next due, and
   * stores it.
   */
  private void endTurn(String id, Group group) {
    turn.take(id, group);
    counts.addGroup(group, stages, 1);
    timers.schedule(id, group);
    groups.put(id, group);
  }

  private void moveStreamTime() {
    timers.moveStreamTime(Math.max(admission.newest(), newestOfReaders));
  }

  private void takeUpStages(Group group) {
    for (int index = 0; index < group.stageCount(); index++) {
      if (index < stages.size()) {
        stages.get(index).takeUp(group.stage(index));
      } else if (group.stage(index).holdsRows()) {
        throw RunStage.cannotCutAnew();
      }
    }
  }

  /** A group is forgotten only once it has no rows that cannot run yet. */
  private void timeOut(String id, Group group, boolean hasWaited, boolean forgets) {
    counts.addGroup(group, stages, -1);
    if (forgets) {
      turn.runLast(id, group);
    }
    if (hasWaited || forgets) {
      turn.runShort(id, group);
    }
    if (forgets && stages.stream().noneMatch(stage -> group.stage(stage.index).holdsRows())) {
      group.forget();
      // Otherwise its cursors stay, so that no window is ever run twice.
      if (admission.keepsLateRows() && stages.size() == 1 && !group.isHeld()) {
        groups.remove(id);
        return;
      }
    }
    endTurn(id, group);
  }
}
