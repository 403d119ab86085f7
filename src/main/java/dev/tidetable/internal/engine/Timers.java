package dev.tidetable.internal.engine;

import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.progress.Control;
import dev.tidetable.internal.spi.StateStore;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * When each group next needs attention: by the watermark, for its next window, and by the clock,
 * for --max-wait and --forget-after. Only this class knows the indexes of those times.
 *
 * <p>On a topic the clock's timers go by the last moment at which every reader had caught up, so a
 * backlog or an open transaction is never taken for silence.
 */
final class Timers {
  /** A group, and the time that it has waited for. */
  record Due(String id, Group group, long at) {}

  private static final Duration ROW_WISE_WAIT = Duration.ofSeconds(1);

  private final WindowSpec spec;
  private final WindowPolicy policy;
  private final Frontier frontier;
  private final StateStore<Group> groups;
  private final InstantSource clock;
  private final long startedAt;
  private final Agenda byWatermark = new Agenda(/* breaksTies= */ true);
  private final Agenda byClock = new Agenda(/* breaksTies= */ false);
  private long now;
  private @Nullable Duration maxWait;
  private long[] caughtUp = {};
  private long allCaughtUp = Long.MAX_VALUE;
  private long lastOutageEnd;

  Timers(
      WindowSpec spec,
      WindowPolicy policy,
      Frontier frontier,
      StateStore<Group> groups,
      InstantSource clock) {
    this.spec = spec;
    this.policy = policy;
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

  /** Gives windows the wait of a row-wise function, or takes it. True if that is a change. */
  boolean waitByDefault(boolean waits) {
    if (spec.maxWait() != null || !policy.takesAnyTime() || waits == (maxWait != null)) {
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
    schedule(id, group);
  }

  /** Enters the group's next times, where they are earlier than those that it has. */
  void schedule(String id, Group group) {
    long due = dueTime(group);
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

  /** Whether the watermark may have reached a group's time. */
  boolean anyDue() {
    return byWatermark.hasUpTo(frontier.ofAny());
  }

  /** The earliest group whose time the watermark has reached, or null. The caller stores it. */
  @Nullable Due takeDue() {
    while (anyDue()) {
      long at = byWatermark.firstTime();
      String id = byWatermark.take();
      Group group = groups.get(id);
      if (group != null && group.dueAt == at) {
        group.dueAt = Group.NEVER;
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
        maxWait != null && policy.takesAnyTime() && group.waitingSince == Group.NEVER;
    long due =
        rows.size() > 0 && (!rows.isSorted() || waitUnstarted)
            ? rows.earliest()
            : policy.completeAt(group, frontier);
    // No watermark helps a group that is held back. It is attended to when that changes.
    return due <= frontier.ofAny() && due > frontier.of(group) ? Group.NEVER : due;
  }

  /** The moment up to which timers have run out. */
  private long reached() {
    return Math.min(now, allCaughtUp);
  }

  private long waitEnds(Group group) {
    if (maxWait == null || group.pending.size() == 0) {
      return Group.NEVER;
    }
    long since = policy.takesAnyTime() ? group.waitingSince : silentSince(group);
    return since == Group.NEVER ? Group.NEVER : since + maxWait.toMillis();
  }

  private long forgetAt(Group group) {
    return spec.forgetAfter() == null || group.isEmpty()
        ? Group.NEVER
        : silentSince(group) + spec.forgetAfter().toMillis();
  }

  /** While the run was stopped, a group's rows may have piled up unread: that was no silence. */
  private long silentSince(Group group) {
    return Math.max(group.lastSeen, startedAt);
  }
}
