package dev.tidetable.internal.engine;

import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.progress.Control;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * When each group's --max-wait and --forget-after run out. On a topic they go by the last moment at
 * which every reader had caught up, so a backlog or an open transaction is never taken for silence.
 */
final class Timers {
  private static final Duration ROW_WISE_WAIT = Duration.ofSeconds(1);

  private final WindowSpec spec;
  private final long startedAt;
  private final Agenda agenda = new Agenda(/* breaksTies= */ false);
  private @Nullable Duration maxWait;
  private long[] caughtUp = {};
  private long allCaughtUp = Long.MAX_VALUE;
  private long lastOutageEnd;

  Timers(WindowSpec spec, long startedAt) {
    this.spec = spec;
    this.startedAt = startedAt;
    this.maxWait = spec.maxWait();
  }

  /** Gives row windows the wait of a row-wise function, or takes it. True if that is a change. */
  boolean waitByDefault(boolean waits) {
    if (spec.maxWait() != null || spec.duration() != null || waits == (maxWait != null)) {
      return false;
    }
    maxWait = waits ? ROW_WISE_WAIT : null;
    return true;
  }

  /** Whether a row window's wait starts when its first row is released. */
  boolean timesRowWindows() {
    return maxWait != null && spec.duration() == null;
  }

  void caughtUp(Control.CaughtUp report) {
    caughtUp = caughtUp.length == report.readers() ? caughtUp : new long[report.readers()];
    caughtUp[report.reader()] = report.millis();
    allCaughtUp = Arrays.stream(caughtUp).min().orElseThrow();
  }

  /** How much of an outage is news, since each reader reports it. */
  long uncounted(Control.Outage outage) {
    long millis = outage.toMillis() - Math.max(outage.fromMillis(), lastOutageEnd);
    lastOutageEnd = Math.max(lastOutageEnd, outage.toMillis());
    return Math.max(0, millis);
  }

  /** The moment up to which timers have run out, when the clock shows {@code now}. */
  long reached(long now) {
    return Math.min(now, allCaughtUp);
  }

  void schedule(String id, Group group, long now) {
    long alarm = Math.max(Math.min(waitEnds(group), forgetAt(group)), reached(now) + 1);
    if (alarm < group.alarmAt) {
      group.alarmAt = alarm;
      agenda.add(alarm, id);
    }
  }

  /** A group whose timer may have run out, or null. */
  @Nullable String takeDue(GroupStore groups, long now) {
    while (agenda.hasUpTo(reached(now))) {
      long at = agenda.firstTime();
      String id = agenda.take();
      Group group = groups.get(id);
      if (group != null && group.alarmAt == at) {
        return id;
      }
    }
    return null;
  }

  long waitEnds(Group group) {
    if (maxWait == null || group.pending.size() == 0) {
      return Group.NEVER;
    }
    long since = spec.duration() == null ? group.waitingSince : silentSince(group);
    return since == Group.NEVER ? Group.NEVER : since + maxWait.toMillis();
  }

  long forgetAt(Group group) {
    return spec.forgetAfter() == null || group.isEmpty()
        ? Group.NEVER
        : silentSince(group) + spec.forgetAfter().toMillis();
  }

  /** While the run was stopped, a group's rows may have piled up unread: that was no silence. */
  private long silentSince(Group group) {
    return Math.max(group.lastSeen, startedAt);
  }
}
