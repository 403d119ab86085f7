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
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts each group's rows in time order, cuts them into windows and calls the function. Both drivers
 * and every stream's reader run this one class, on one thread.
 *
 * <p>The {@link Frontier} says which rows are released, the {@link WindowPolicy} when they make a
 * window, and the {@link Timers} when the clock has a say.
 */
public final class WindowEngine {

  private static final int MOST_MERGED_ROWS = 1 << 16;
  private static final long QUICK_CALL_MILLIS = 100;

  private final WindowSpec spec;
  private final Chain chain;
  private final GroupStore groups;
  private final EngineOutput output;
  private final InstantSource clock;
  private final Counts counts = new Counts();
  private final DelayAdvice advice;
  private final Admission admission;
  private final Frontier frontier;
  private final WindowPolicy policy;
  private final Timers timers;
  private final Agenda byEventTime = new Agenda(/* breaksTies= */ true);
  private final Set<String> held = new HashSet<>();
  private final ChainCalls calls;
  private final boolean byRows;
  private final boolean rowWise;
  private @Nullable KeyWatch keys;
  private long allowed;
  private long now;
  private long restAt = Long.MAX_VALUE;
  private int mergedRows = 16;

  public WindowEngine(
      WindowSpec spec, Chain chain, GroupStore groups, EngineOutput output, InstantSource clock) {
    this.spec = spec;
    this.chain = chain;
    this.groups = groups;
    this.output = output;
    this.clock = clock;
    this.now = clock.millis();
    this.advice = new DelayAdvice(spec.maxDelay());
    this.admission = new Admission(spec, counts, advice, output);
    this.frontier = new Frontier(spec);
    this.policy = WindowPolicy.of(spec, chain);
    this.timers = new Timers(spec, now);
    this.calls = new ChainCalls(chain, spec.rejectsOverflow(), counts, output);
    this.byRows = spec.duration() == null;
    this.rowWise = chain.rowWise();
    this.keys = spec.groupBy().isEmpty() && chain.combinesRows() ? new KeyWatch() : null;
    allow(UNCOUNTED, Watermarks.NONE);
  }

  /**
   * An engine that only orders rows and cuts windows. It drops nothing: rows of a time window that
   * it has given already come as one more.
   */
  public static WindowEngine passingOn(WindowSpec spec, Consumer<Timetable> windows) {
    EngineOutput output =
        new EngineOutput() {
          @Override
          public void results(String name, String groupId, Timetable results, Batch window) {
            windows.accept(results);
          }

          @Override
          public void rejectedByStep(String step, String groupId, Timetable rows, String reason) {
            windows.accept(rows);
          }

          @Override
          public void rejected(String groupId, Batch rows, String reason) {
            windows.accept(rows.rows().sortByTime());
          }

          @Override
          public void notice(String message) {}
        };
    return new WindowEngine(
        spec,
        new Chain(List.of(Unchanged.ROWS)),
        GroupStore.inMemory(),
        output,
        InstantSource.system());
  }

  /** The live figures, to which a driver adds those of its reader. */
  public Counts counts() {
    return counts;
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
    allowed = windows;
    if (timers.waitByDefault(rowWise && windows == UNCOUNTED) && counts.get(Figure.WAITING) > 0) {
      forEachGroup(this::schedule);
    }
    advance(heldBack);
    if (!isDone()) {
      advance(Watermarks.NONE);
    }
  }

  /** Where rows form one group: the first that are released and wait for their window. */
  public Timetable firstReleased(int most) {
    Group group = groups.get(GroupId.UNGROUPED);
    if (group == null || !sortIfReleased(group)) {
      return Timetable.empty();
    }
    return group.pending.first(Math.min(most, group.pending.countUpTo(frontier.of(group)))).rows();
  }

  /**
   * From this moment of the clock on, rows are taken in but no window is run, until a later one is
   * given. It lets a checkpoint through when a slow function has hours of windows due.
   */
  public void restAt(long millis) {
    restAt = millis;
  }

  /** The earliest time of a result that is still to come. It looks at every group. */
  public long earliestToCome() {
    long earliest = Math.clamp(frontier.ofAll() + 1, TimeColumn.MIN_NANOS, TimeColumn.MAX_NANOS);
    for (String id : counts.get(Figure.WAITING) == 0 ? List.<String>of() : groups.ids()) {
      PendingRows pending = Objects.requireNonNull(groups.get(id)).pending;
      earliest = pending.size() == 0 ? earliest : Math.min(earliest, pending.earliest());
    }
    return policy.startOf(earliest);
  }

  /** Whether windows are due that have not run. */
  public boolean isBehind() {
    return byEventTime.hasUpTo(frontier.ofAny());
  }

  /** Whether the windows that were allowed have all run. */
  public boolean isDone() {
    return allowed == 0;
  }

  /** Takes up the groups that are in the store already, and refuses any that no longer fit. */
  public void restore() {
    List<String> needed = chain.columns(spec.groupBy()).names();
    forEachGroup((id, group) -> {
      group.requireFits(chain, needed);
      counts.add(Figure.WAITING, group.pending.size());
      admission.readmit(id, group, now);
      count(group, 1);
      if (group.isHeld()) {
        held.add(id);
      }
      group.waitingSince = Group.NEVER;
      group.dueAt = Group.NEVER;
      group.alarmAt = Group.NEVER;
      schedule(id, group);
    });
  }

  public void add(GroupedBatch rows) {
    now = clock.millis();
    Batch batch = rows.batch();
    counts.add(Figure.ROWS_IN, batch.size());
    watchKeys(batch.rows());
    try {
      for (int i = 0; i < rows.ids().length; i++) {
        String id = rows.ids()[i];
        int from = i == 0 ? 0 : rows.ends()[i - 1];
        int to = rows.ends()[i];
        Group group = groupOrNew(id);
        if (group.isHeld()) {
          group.changeHolds(hold -> hold.after(batch, from, to));
        }
        count(group, -1);
        admission.admit(id, group, batch, from, to, now);
        count(group, 1);
        group.lastSeen = now;
        attend(id, group);
      }
      runDue();
    } catch (OutOfMemoryError e) {
      throw HeapGuard.refusal(counts);
    }
    HeapGuard.check(counts);
  }

  /** Takes in what a reader says besides its rows. */
  public void hear(Control control) {
    now = clock.millis();
    switch (control) {
      case Control.Held(String id, Hold hold) -> {
        Group group = groupOrNew(id);
        group.hold(hold);
        groups.put(id, group);
        held.add(id);
      }
      case Control.Passed passed -> held.removeIf(id -> !staysHeld(id, passed));
      case Control.ReadBefore(long newest) -> advice.recall(newest);
      case Control.Notice(String message) -> output.notice(message);
      case Control.CaughtUp caughtUp -> timers.caughtUp(caughtUp);
      case Control.Outage outage -> {
        long millis = timers.uncounted(outage);
        forEachGroup((unused, group) -> group.excuseSilence(millis, now));
      }
      case PresentEnd end -> frontier.endsAt(end);
    }
  }

  /**
   * Runs the windows that a watermark completes. One past the end of the input may be taken back.
   */
  public void advance(long watermark) {
    now = clock.millis();
    boolean changed = frontier.advance(watermark);
    PresentEnd end = frontier.presentEnd();
    if (end == null) {
      advice.released(frontier.ofAll(), now);
    } else {
      advice.recall(end.newest());
    }
    try {
      if (changed && counts.get(Figure.WAITING) > 0) {
        forEachGroup(this::schedule);
      }
      runDue();
    } catch (OutOfMemoryError e) {
      throw HeapGuard.refusal(counts);
    }
    if (changed && frontier.isAtEnd() && (spec.forgetAfter() != null || spec.maxWait() != null)) {
      // All input is read, so a silence that spans the time between runs is a real one.
      for (String id : groups.ids()) {
        long silence = frontier.silence(Objects.requireNonNull(groups.get(id)), now);
        timeOut(
            id,
            spec.maxWait() != null && silence >= spec.maxWait().toMillis(),
            spec.forgetAfter() != null && silence >= spec.forgetAfter().toMillis());
      }
    }
  }

  /**
   * Does what the clock asks for: runs windows that have waited long enough, and forgets groups.
   */
  public void tick() {
    now = clock.millis();
    long reached = Math.min(frontier.watermark(), admission.newest());
    counts.set(
        Figure.LAG_MILLIS,
        reached == Watermarks.NONE ? 0 : Math.max(0, now - reached / Watermarks.NANOS_PER_MILLI));
    runDue();
    while (mayRun()) {
      String id = timers.takeDue(groups, now);
      if (id == null) {
        return;
      }
      Group group = Objects.requireNonNull(groups.get(id));
      group.alarmAt = Group.NEVER;
      groups.put(id, group);
      long due = timers.reached(now);
      timeOut(id, timers.waitEnds(group) <= due, timers.forgetAt(group) <= due);
    }
  }

  private boolean mayRun() {
    return allowed > 0 && now < restAt;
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
    while (mayRun() && isBehind()) {
      long at = byEventTime.firstTime();
      String id = byEventTime.take();
      Group group = groups.get(id);
      if (group != null && group.dueAt == at) {
        group.dueAt = Group.NEVER;
        // Counted windows run one at a time, so that they are the earliest of all the groups'.
        if (allowed != UNCOUNTED
            && group.pending.size() > 0
            && group.pending.isSorted()
            && completeAt(group) == at) {
          runComplete(id, group);
        }
        attend(id, group);
      }
    }
  }

  private void attend(String id, Group group) {
    boolean more = allowed == UNCOUNTED;
    while (more && mayRun()) {
      more = runComplete(id, group);
    }
    if (sortIfReleased(group)) {
      group.waitingSince = Math.min(group.waitingSince, now);
    }
    schedule(id, group);
    groups.put(id, group);
  }

  /** Runs the group's first window if that is complete, and says whether it was. */
  private boolean runComplete(String id, Group group) {
    if (!sortIfReleased(group) || completeAt(group) > frontier.of(group)) {
      return false;
    }
    int released = group.pending.countUpTo(frontier.of(group));
    int count = Math.min(policy.firstSize(group.pending), released);
    if (byRows && rowWise && allowed == UNCOUNTED) {
      int merged = Math.min(released, mergedRows);
      count = Math.max(count, merged - merged % spec.rows());
    }
    run(id, group, count);
    return true;
  }

  /** Runs the group's first window as it is, with the rows that have been released. */
  private void runShort(String id, Group group) {
    if (sortIfReleased(group) && allowed > 0) {
      int size = policy.firstSize(group.pending);
      int released = group.pending.countUpTo(frontier.of(group));
      // Closing a time window would make its own unreleased rows late.
      if (byRows || released >= size) {
        run(id, group, Math.min(size, released));
      }
    }
  }

  private void run(String id, Group group, int count) {
    Batch rows = group.pending.first(count);
    ChainCalls.Outcome outcome = calls.apply(policy.windowOf(rows.rows()), group);
    if (outcome instanceof ChainCalls.Overflow && rowWise && count > 1) {
      // Halving finds the one row that is to blame.
      run(id, group, count / 2);
      run(id, group, count - count / 2);
      return;
    }
    Timetable results =
        switch (outcome) {
          case ChainCalls.Results(Timetable given) -> given;
          case ChainCalls.Overflow(String reason) -> {
            admission.reject(id, rows, reason);
            yield Timetable.empty();
          }
        };
    count(group, -1);
    group.floor = Math.max(group.floor, policy.floorAfter(group.pending.time(count - 1)));
    group.pending.drop(count);
    group.waitingSince = Group.NEVER;
    allowed = allowed == UNCOUNTED ? allowed : Math.max(0, allowed - 1);
    counts.add(Figure.WINDOWS, byRows ? (count - 1L) / spec.rows() + 1 : 1);
    counts.add(Figure.WAITING, -count);

    count(group, 1);
    calls.deliver(id, results, rows);
    long began = now;
    now = clock.millis();
    // Windows are merged only as far as keeps a call short, however slow the function is.
    mergedRows =
        now - began > QUICK_CALL_MILLIS
            ? Math.max(1, count / 2)
            : Math.max(mergedRows, (int) Math.min(2L * count, MOST_MERGED_ROWS));
  }

  /** A group is forgotten only once it has no rows that cannot run yet. */
  private void timeOut(String id, boolean hasWaited, boolean forgets) {
    Group group = Objects.requireNonNull(groups.get(id));
    if (hasWaited || forgets) {
      runShort(id, group);
    }
    if (forgets && group.pending.size() == 0) {
      count(group, -1);
      group.forgetStates();
      // Otherwise its floor stays, so that no window is ever run twice.
      if (spec.keepsLateRows() && !group.isHeld()) {
        groups.remove(id);
        return;
      }
    }
    attend(id, group);
  }

  private void schedule(String id, Group group) {
    long due = dueTime(group);
    if (due < group.dueAt) {
      group.dueAt = due;
      byEventTime.add(due, id);
    }
    timers.schedule(id, group, now);
  }

  /** The watermark at which the group next needs attention. */
  private long dueTime(Group group) {
    PendingRows pending = group.pending;
    if (pending.size() == 0) {
      return Group.NEVER;
    }
    boolean waitUnstarted = timers.timesRowWindows() && group.waitingSince == Group.NEVER;
    long due = !pending.isSorted() || waitUnstarted ? pending.earliest() : completeAt(group);
    // No watermark helps a group that is held back. It is attended to when that changes.
    return due <= frontier.ofAny() && due > frontier.of(group) ? Group.NEVER : due;
  }

  private long completeAt(Group group) {
    return policy.completeAt(group.pending, frontier, frontier.of(group));
  }

  /** Whether the group has released rows, which are then sorted. */
  private boolean sortIfReleased(Group group) {
    boolean any = group.pending.size() > 0 && group.pending.earliest() <= frontier.of(group);
    if (any) {
      group.pending.sort();
    }
    return any;
  }

  /** Adds a group to the figures, or with -1 takes it out while it changes. */
  private void count(Group group, int sign) {
    if (!group.isEmpty()) {
      counts.add(Figure.GROUPS, sign);
      counts.add(Figure.OPEN_WINDOWS, byRows || group.pending.size() == 0 ? 0 : sign);
    }
  }

  private void forEachGroup(BiConsumer<String, Group> action) {
    for (String id : groups.ids()) {
      Group group = Objects.requireNonNull(groups.get(id));
      action.accept(id, group);
      groups.put(id, group);
    }
  }
}
