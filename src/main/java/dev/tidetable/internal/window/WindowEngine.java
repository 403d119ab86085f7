package dev.tidetable.internal.window;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.chain.Unchanged;
import dev.tidetable.internal.format.Batch;
import dev.tidetable.internal.window.Counts.Figure;
import dev.tidetable.options.Order;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts each group's rows in time order, cuts them into windows and calls the function. Both drivers
 * and every stream's reader run this one class, on one thread.
 *
 * <p>A row is released when the watermark reaches it. A window runs when the row that completes it
 * is released: its last, or for a time window the first after it.
 */
public final class WindowEngine {
  /** As the number of windows to allow: do not count them. */
  public static final long UNCOUNTED = Long.MAX_VALUE;

  private static final int MOST_MERGED_ROWS = 1 << 16;
  private static final long QUICK_CALL_MILLIS = 100;

  private final WindowSpec spec;
  private final Chain chain;
  private final GroupStore groups;
  private final EngineOutput output;
  private final InstantSource clock;
  private final Counts counts = new Counts();
  private final Admission admission;
  private final @Nullable TimeWindows timeWindows;
  private final Agenda byEventTime = new Agenda(/* breaksTies= */ true);
  private final Agenda byClock = new Agenda(/* breaksTies= */ false);
  private final boolean rowWise;
  private final long startedAt;

  private @Nullable Duration maxWait;
  private @Nullable PresentEnd presentEnd;
  private long allowed;
  private long watermark = Watermarks.NONE;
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
    this.admission = new Admission(spec, counts, output);
    this.timeWindows =
        spec.duration() == null ? null : new TimeWindows(spec.duration(), spec.zone());
    this.rowWise = chain.rowWise();
    this.startedAt = clock.millis();
    this.now = startedAt;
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
          public void results(String groupId, Timetable results, long[] places) {
            windows.accept(results);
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
    return watermark;
  }

  /**
   * The watermark, if the count of windows kept some from running that it had completed. The end of
   * the input says nothing of the rows that a later run will find, so that is not kept.
   */
  public long heldBack() {
    return isDone() ? Math.min(watermark, Watermarks.ALL) : Watermarks.NONE;
  }

  /**
   * Lets so many more windows run. Those held back come first, so that no more is read than is
   * needed.
   */
  public void allow(long windows, long heldBack) {
    count(windows);
    advance(heldBack);
    if (!isDone()) {
      advance(Watermarks.NONE);
    }
  }

  private void count(long windows) {
    Duration before = maxWait;
    allowed = windows;
    maxWait = spec.withDefaultWait(rowWise && windows == UNCOUNTED).maxWait();
    if (!Objects.equals(before, maxWait) && counts.get(Figure.WAITING) > 0) {
      forEachGroup(this::schedule);
    }
  }

  /** Where rows form one group: the first that are released and wait for their window. */
  public Timetable firstReleased(int most) {
    Group group = groups.get(GroupId.UNGROUPED);
    if (group == null || !hasReleasedRows(group)) {
      return Timetable.empty();
    }
    group.pending.sort();
    return group.pending.first(Math.min(most, group.pending.countUpTo(watermark))).rows();
  }

  /**
   * From this moment of the clock on, rows are taken in but no window is run, until a later one is
   * given. It lets a checkpoint through when a slow function has hours of windows due.
   */
  public void restAt(long millis) {
    restAt = millis;
  }

  /** Says that the run stops where the input ended at this moment, and will go on later. */
  public void stopsAtEndAsOf(long millis) {
    presentEnd = new PresentEnd(millis, spec.maxDelay());
    admission.stopsAtEnd();
  }

  /** Whether windows are due that have not run. */
  public boolean isBehind() {
    return byEventTime.hasUpTo(watermark);
  }

  /** Whether the windows that were allowed have all run. */
  public boolean isDone() {
    return allowed == 0;
  }

  /** Takes up the groups that are in the store already, and refuses any that no longer fit. */
  public void restore() {
    List<String> needed = chain.columns(spec.groupBy()).names();
    forEachGroup(
        (id, group) -> {
          byte[] stored = group.statesAsJson();
          if (stored.length > 0) {
            chain.decode(stored);
          }
          for (String column : group.pending.size() == 0 ? List.<String>of() : needed) {
            if (!group.pending.schema().has(column)) {
              throw new TidetableException(
                  "rows that wait in the stored state were read without the column \""
                      + column
                      + "\"; run the earlier function with --until end to finish them, or start"
                      + " over with --fresh");
            }
          }
          counts.add(Figure.GROUPS, 1);
          counts.add(Figure.WAITING, group.pending.size());
          countOpen(0, group);
          group.waitingSince = Group.NEVER;
          group.dueAt = Group.NEVER;
          group.alarmAt = Group.NEVER;
          schedule(id, group);
        });
  }

  public void add(GroupedBatch rows) {
    now = clock.millis();
    counts.add(Figure.ROWS_IN, rows.batch().size());
    try {
      int from = 0;
      for (int i = 0; i < rows.ids().length; i++) {
        String id = rows.ids()[i];
        Group group = groups.get(id);
        if (group == null) {
          group = new Group();
          counts.add(Figure.GROUPS, 1);
        }
        int before = group.pending.size();
        admission.admit(id, group, rows.batch(), from, rows.ends()[i], watermark, now);
        countOpen(before, group);
        group.lastSeen = now;
        attend(id, group);
        from = rows.ends()[i];
      }
      runDue();
    } catch (OutOfMemoryError e) {
      throw HeapGuard.refusal(counts);
    }
    HeapGuard.check(counts);
  }

  /**
   * Runs the windows that a watermark completes. One past the end of the input may be taken back.
   */
  public void advance(long newWatermark) {
    now = clock.millis();
    long before = watermark;
    watermark =
        spec.order() == Order.ARRIVAL ? Math.max(newWatermark, Watermarks.ALL) : newWatermark;
    boolean ending = watermark >= Watermarks.END && watermark > before;
    try {
      if (ending && counts.get(Figure.WAITING) > 0) {
        forEachGroup(this::schedule);
      }
      runDue();
    } catch (OutOfMemoryError e) {
      throw HeapGuard.refusal(counts);
    }
    Duration forgetAfter = spec.forgetAfter();
    if (ending && forgetAfter != null) {
      // All input is read, so a silence that spans the time between runs is a real one.
      for (String id : groups.ids()) {
        Group group = Objects.requireNonNull(groups.get(id));
        if (now - group.lastSeen >= forgetAfter.toMillis()) {
          forget(id, group);
        }
      }
    }
  }

  /**
   * Does what the clock asks for: runs windows that have waited long enough, and forgets groups.
   */
  public void tick() {
    now = clock.millis();
    long reached = Math.min(watermark, admission.newest());
    counts.set(
        Figure.LAG_MILLIS, reached == Watermarks.NONE ? 0 : Math.max(0, now - reached / 1_000_000));
    runDue();
    while (mayRun() && byClock.hasUpTo(now)) {
      long at = byClock.firstTime();
      String id = byClock.take();
      Group group = groups.get(id);
      if (group == null || group.alarmAt != at) {
        continue;
      }
      group.alarmAt = Group.NEVER;
      if (waitEnds(group) <= now) {
        runShort(id, group);
      }
      if (forgetAt(group) > now || !forget(id, group)) {
        attend(id, group);
      }
    }
  }

  private boolean mayRun() {
    return allowed > 0 && now < restAt;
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
            && hasReleasedRows(group)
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
    if (hasReleasedRows(group)) {
      group.pending.sort();
      group.waitingSince = Math.min(group.waitingSince, now);
    }
    schedule(id, group);
    groups.put(id, group);
  }

  /** Runs the group's first window if that is complete, and says whether it was. */
  private boolean runComplete(String id, Group group) {
    if (!hasReleasedRows(group)) {
      return false;
    }
    PendingRows pending = group.pending;
    pending.sort();
    if (completeAt(group) > Math.min(watermark, Watermarks.ALL)) {
      return false;
    }
    int count = firstWindowSize(pending);
    if (timeWindows == null && rowWise && allowed == UNCOUNTED) {
      int released = Math.min(pending.countUpTo(watermark), mergedRows);
      count = Math.max(count, released - released % spec.rows());
    }
    run(id, group, count);
    return true;
  }

  /** Runs the group's first window as it is, with the rows that have been released. */
  private void runShort(String id, Group group) {
    if (hasReleasedRows(group) && allowed > 0) {
      group.pending.sort();
      int size = firstWindowSize(group.pending);
      int released = group.pending.countUpTo(watermark);
      // Closing a time window would make its own unreleased rows late.
      if (timeWindows == null || released >= size) {
        run(id, group, Math.min(size, released));
      }
    }
  }

  private void run(String id, Group group, int count) {
    int before = group.pending.size();
    Batch rows = group.pending.first(count);
    Window window;
    if (timeWindows == null) {
      window = Window.ofRows(rows.rows(), spec.groupBy());
      group.floor = Math.max(group.floor, group.pending.time(count - 1));
    } else {
      long first = group.pending.time(0);
      group.floor = timeWindows.endOf(first);
      window =
          Window.ofTime(
              rows.rows(),
              spec.groupBy(),
              TimeColumn.toInstant(timeWindows.startOf(first)),
              TimeColumn.toInstant(Math.min(group.floor, TimeColumn.MAX_NANOS)));
    }
    Timetable results = chain.apply(window, group.states(chain));
    group.pending.drop(count);
    group.waitingSince = Group.NEVER;
    allowed -= allowed == UNCOUNTED ? 0 : 1;
    counts.add(Figure.WINDOWS, timeWindows == null ? (count - 1L) / spec.rows() + 1 : 1);
    counts.add(Figure.WAITING, -count);
    counts.add(Figure.ROWS_OUT, results.rowCount());
    countOpen(before, group);
    output.results(id, results, rows.places());
    long began = now;
    now = clock.millis();
    // Windows are merged only as far as keeps a call short, however slow the function is.
    mergedRows =
        now - began > QUICK_CALL_MILLIS
            ? Math.max(1, count / 2)
            : Math.max(mergedRows, (int) Math.min(2L * count, MOST_MERGED_ROWS));
  }

  /** Drops a group, unless it has rows that cannot run yet. */
  private boolean forget(String id, Group group) {
    runShort(id, group);
    if (group.pending.size() > 0) {
      groups.put(id, group);
      return false;
    }
    groups.remove(id);
    counts.add(Figure.GROUPS, -1);
    return true;
  }

  private void schedule(String id, Group group) {
    long due = dueTime(group);
    if (due < group.dueAt) {
      group.dueAt = due;
      byEventTime.add(due, id);
    }
    long alarm = Math.max(Math.min(waitEnds(group), forgetAt(group)), now + 1);
    if (alarm < group.alarmAt) {
      group.alarmAt = alarm;
      byClock.add(alarm, id);
    }
  }

  /** The watermark at which the group next needs attention. */
  private long dueTime(Group group) {
    PendingRows pending = group.pending;
    if (pending.size() == 0) {
      return Group.NEVER;
    }
    boolean waitUnstarted =
        timeWindows == null && maxWait != null && group.waitingSince == Group.NEVER;
    return !pending.isSorted() || waitUnstarted ? pending.earliest() : completeAt(group);
  }

  /** The time of the row that completes the first window of a group whose rows are sorted. */
  private long completeAt(Group group) {
    PendingRows pending = group.pending;
    int size = firstWindowSize(pending);
    if (timeWindows == null) {
      return size == spec.rows() || watermark >= Watermarks.END
          ? pending.time(size - 1)
          : Group.NEVER;
    }
    if (size < pending.size()) {
      boolean staysOpen =
          presentEnd != null
              && watermark == Watermarks.END
              && presentEnd.keepsOpen(
                  timeWindows.endOf(pending.time(0)),
                  Math.max(admission.newest(), pending.time(pending.size() - 1)),
                  group.lastSeen);
      return staysOpen ? Group.NEVER : pending.time(size);
    }
    return watermark == Watermarks.FINAL ? pending.time(size - 1) : Group.NEVER;
  }

  private int firstWindowSize(PendingRows pending) {
    return timeWindows == null
        ? Math.min(pending.size(), spec.rows())
        : pending.countUpTo(timeWindows.endOf(pending.time(0)) - 1);
  }

  private boolean hasReleasedRows(Group group) {
    return group.pending.size() > 0 && group.pending.earliest() <= watermark;
  }

  private long waitEnds(Group group) {
    if (maxWait == null || group.pending.size() == 0) {
      return Group.NEVER;
    }
    long since = timeWindows == null ? group.waitingSince : silentSince(group);
    return since == Group.NEVER ? Group.NEVER : since + maxWait.toMillis();
  }

  private long forgetAt(Group group) {
    return spec.forgetAfter() == null
        ? Group.NEVER
        : silentSince(group) + spec.forgetAfter().toMillis();
  }

  /** While the run was stopped, a group's rows may have piled up unread: that was no silence. */
  private long silentSince(Group group) {
    return Math.max(group.lastSeen, startedAt);
  }

  private void countOpen(int sizeBefore, Group group) {
    if (timeWindows != null) {
      counts.add(
          Figure.OPEN_WINDOWS, Integer.signum(group.pending.size()) - Integer.signum(sizeBefore));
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
