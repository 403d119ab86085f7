package dev.tidetable.internal.engine;

import dev.tidetable.internal.io.HeapShare;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.progress.Control;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.spi.StateStore;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * When each group next needs attention: by the watermark, for its next window; by stream time, for
 * its {@link Deadlines}; and by the clock, for --max-wait and --forget-after. Only this class knows
 * the indexes of those times.
 *
 * <p>On a topic the clock's timers go by the last moment at which every reader had caught up, so a
 * backlog or an open transaction is never taken for silence.
 */
final class Timers {
  /** A group, and the time that it has waited for. */
  record Due(String id, Group group, long at) {}

  private static final Duration ROW_WISE_WAIT = Duration.ofSeconds(1);
  private static final int BYTES_PER_ROW = 64;

  private final WindowSpec spec;
  private final WindowPolicy policy;
  private final RunStage waiting;
  private final Deadlines deadlines;
  private final Counts counts;
  private final StreamTime streamTime;
  private final Allowance allowance = new Allowance();

  /** Rows that only save calls by waiting get a quarter of the share of those that have to. */
  private final long mostWaiting = HeapShare.WAITING_ROWS.bytes() / 4 / BYTES_PER_ROW;

  private final int stepsToFinish;
  private final boolean streams;
  private final boolean isRowWise;
  private final Frontier frontier;
  private final StateStore<Group> groups;
  private final InstantSource clock;
  private final long startedAt;
  private final Agenda byWatermark = new Agenda(/* breaksTies= */ true);
  private final Agenda byStreamTime = new Agenda(/* breaksTies= */ true);
  private final Agenda byClock = new Agenda(/* breaksTies= */ false);
  private long now;
  private @Nullable Duration maxWait;
  private long[] caughtUp = {};
  private long allCaughtUp = Long.MAX_VALUE;
  private long lastOutageEnd;

  Timers(
      EngineParts parts,
      Counts counts,
      Frontier frontier,
      StateStore<Group> groups,
      InstantSource clock) {
    RunStage first = parts.stages().getFirst();
    this.spec = parts.spec();
    this.policy = first.policy;
    this.waiting = parts.waitingStage();
    this.deadlines = parts.deadlines();
    this.counts = counts;
    this.streamTime = new StreamTime(spec.maxDelay());
    this.stepsToFinish = parts.hasLastResults() ? parts.chain().steps().size() : 0;
    this.streams = first.plan.streams();
    this.isRowWise = first.plan.isRowWise() && policy.takesAnyTime();
    this.frontier = frontier;
    this.groups = groups;
    this.clock = clock;
    this.now = clock.millis();
    this.startedAt = now;
    this.maxWait = spec.maxWait();
  }

  /** Moves {@link #now} on, and returns it. */
  long readClock() {
    now = clock.millis();
    return now;
  }

  /** The clock's milliseconds when it was last read. */
  long now() {
    return now;
  }

  Allowance allowance() {
    return allowance;
  }

  StreamTime streamTime() {
    return streamTime;
  }

  /** Moves stream time on by the frontier, given the latest time of any row, and by the clock. */
  void moveStreamTime(long newest) {
    boolean hasReports = caughtUp.length > 0;
    streamTime.follow(frontier.allCameUpTo(newest), now, hasReports);
    streamTime.countUpTo(reached(), hasReports);
  }

  /** A group's own stream time stops short of the stragglers that it waits for. */
  long streamTimeOf(Group group) {
    return Math.min(streamTime.now(), group.heldAt());
  }

  /** Whether so many rows wait that none should which need not. */
  boolean isCrowded() {
    return counts.get(Counts.Figure.WAITING) > mostWaiting;
  }

  /** How far the input has come for a group's first stage. */
  Reach reach(Group group) {
    boolean hurries = !allowance.isCounted() && (streams || (isRowWise && isCrowded()));
    return frontier.reach(group, hurries, streamTime.now());
  }

  /** Gives windows the wait of a row-wise function, or takes it. True if that is a change. */
  boolean waitByDefault(boolean waits) {
    if (spec.maxWait() != null
        || !isRowWise
        || streams
        || waiting.plan.windows().step() != null
        || waits == (maxWait != null)) {
      return false;
    }
    maxWait = waits ? ROW_WISE_WAIT : null;
    return true;
  }

  void caughtUp(Control.CaughtUp report) {
    caughtUp = caughtUp.length == report.readers() ? caughtUp : new long[report.readers()];
    caughtUp[report.reader()] = report.millis();
    allCaughtUp = Arrays.stream(caughtUp).min().orElseThrow();
  }

  /**
   * Leaves an outage out of every group's silence, and only once, though each reader reports it.
   */
  void excuse(Control.Outage outage) {
    long millis = Math.max(0, outage.toMillis() - Math.max(outage.fromMillis(), lastOutageEnd));
    lastOutageEnd = Math.max(lastOutageEnd, outage.toMillis());
    groups.updateAll((id, group) -> group.excuseSilence(millis, now));
  }

  /** Enters a group from an earlier start, whose times meant that start's indexes and clock. */
  void restore(String id, Group group) {
    group.waitingSince = Group.NEVER;
    group.dueAt = Group.NEVER;
    group.alarmAt = Group.NEVER;
    group.wakeAt = Group.NEVER;
    schedule(id, group);
  }

  /** Enters the group's next times, where they are earlier than those that it has. */
  void schedule(String id, Group group) {
    long due = dueTime(group);
    if (group.newest != Group.NONE && !frontier.isFinal()) {
      long wake = deadlines.next(group, /* withFirstWindow= */ true);
      if (wake <= streamTime.now()) {
        long unreleased = unreleasedInWindow(group);
        due = unreleased > frontier.ofAny() ? Math.min(due, unreleased) : due;
        wake =
            unreleased == Group.NEVER ? wake : deadlines.next(group, /* withFirstWindow= */ false);
        // It is attended to when it is no longer held back.
        wake = wake <= streamTime.now() && wake > streamTimeOf(group) ? Group.NEVER : wake;
      }
      if (wake < group.wakeAt) {
        group.wakeAt = wake;
        byStreamTime.add(wake, id);
      }
    }
    if (due < group.dueAt) {
      group.dueAt = due;
      byWatermark.add(due, id);
    }
    long alarm = Math.max(Math.min(waitEnds(group), forgetAt(group)), reached() + 1);
    if (alarm < group.alarmAt) {
      group.alarmAt = alarm;
      byClock.add(alarm, id);
    }
  }

  /** Whether the watermark or the stream time may have reached a group's time. */
  boolean anyDue() {
    return byWatermark.hasUpTo(frontier.ofAny()) || byStreamTime.hasUpTo(streamTime.now());
  }

  /**
   * The earliest group whose time the watermark has reached, else the stream time; or null. The
   * caller stores it.
   */
  @Nullable Due takeDue() {
    while (byWatermark.hasUpTo(frontier.ofAny())) {
      long at = byWatermark.firstTime();
      String id = byWatermark.take();
      Group group = groups.get(id);
      if (group != null && group.dueAt == at) {
        group.dueAt = Group.NEVER;
        return new Due(id, group, at);
      }
    }
    while (byStreamTime.hasUpTo(streamTime.now())) {
      long at = byStreamTime.firstTime();
      String id = byStreamTime.take();
      Group group = groups.get(id);
      if (group != null && group.wakeAt == at) {
        group.wakeAt = Group.NEVER;
        return new Due(id, group, at);
      }
    }
    return null;
  }

  /** As {@link #takeDue}, for a group whose time by the clock may have run out. */
  @Nullable Due takeAlarm() {
    while (byClock.hasUpTo(reached())) {
      long at = byClock.firstTime();
      String id = byClock.take();
      Group group = groups.get(id);
      if (group != null && group.alarmAt == at) {
        group.alarmAt = Group.NEVER;
        return new Due(id, group, at);
      }
    }
    return null;
  }

  boolean hasWaited(Group group) {
    return waitEnds(group) <= reached();
  }

  boolean forgets(Group group) {
    return forgetAt(group) <= reached();
  }

  /** The watermark at which the group next needs attention. */
  private long dueTime(Group group) {
    PendingRows rows = group.pending;
    boolean waitUnstarted =
        maxWait != null && waitsFromFirstRow() && group.waitingSince == Group.NEVER;
    long due =
        rows.size() > 0 && (!rows.isSorted() || waitUnstarted)
            ? rows.earliest()
            : policy.completeAt(group, reach(group));
    if (frontier.isFinal() && group.newest != Group.NONE && group.finishedSteps < stepsToFinish) {
      return Math.min(due, Watermarks.ALL);
    }
    // No watermark helps a group that is held back. It is attended to when that changes.
    return due <= frontier.ofAny() && due > frontier.of(group) ? Group.NEVER : due;
  }

  /** The time of a row that the first stage's next time window has to wait for, or NEVER. */
  private long unreleasedInWindow(Group group) {
    PendingRows rows = group.pending;
    if (rows.size() == 0 || policy.takesAnyTime()) {
      return Group.NEVER;
    }
    int count = rows.isSorted() ? policy.waitingInNext(group) : 0;
    long last = count > 0 ? rows.time(count - 1) : rows.earliest();
    return last <= policy.endsAt(group) && last > frontier.of(group) ? last : Group.NEVER;
  }

  private boolean waitsFromFirstRow() {
    return waiting.index == 0 && policy.takesAnyTime();
  }

  /** The moment up to which timers have run out. */
  private long reached() {
    return Math.min(now, allCaughtUp);
  }

  private long waitEnds(Group group) {
    if (maxWait == null || !group.stage(waiting.index).holdsRows()) {
      return Group.NEVER;
    }
    long since = waitsFromFirstRow() ? group.waitingSince : silentSince(group);
    return since == Group.NEVER ? Group.NEVER : since + maxWait.toMillis();
  }

  private long forgetAt(Group group) {
    return spec.forgetAfter() == null || group.isEmpty() || deadlines.owesWakeUp(group)
        ? Group.NEVER
        : silentSince(group) + spec.forgetAfter().toMillis();
  }

  /** While the run was stopped, a group's rows may have piled up unread: that was no silence. */
  private long silentSince(Group group) {
    return Math.max(group.lastSeen, startedAt);
  }
}
