package dev.tidetable.internal.progress;

import dev.tidetable.table.TimeColumn;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Knows how far in time each partition of one reader has got: the watermark, and which partitions
 * to pause so that a backlog stays in Kafka. It has no I/O and no thread of its own.
 *
 * <p>A partition has got to the later of two times. One is its newest row less the delay. The other
 * is the newest row that any reader had seen a whole delay before an end offset was asked for, once
 * the partition is read to that offset. So a quiet partition holds a row up for one delay on the
 * clock, and one with unread or uncommitted records for as long as it takes.
 */
public final class InputProgress {
  private static final long NO_END = Long.MAX_VALUE;

  /**
   * What readers tell each other.
   *
   * @param pace the watermark of just those partitions that have records to read
   * @param newest the latest time of any row that the clock has reached
   * @param newestOfBacklog the latest time of any row that was there when the run started
   * @param hiddenAfter as in {@link PresentEnd}
   */
  public record Report(
      long watermark, long pace, long newest, long newestOfBacklog, long hiddenAfter) {
    /** From no reader at all. */
    public static final Report NOBODY = silent(Watermarks.END);

    /** From a reader that has not spoken yet. */
    public static final Report UNHEARD = silent(Watermarks.NONE);

    private static Report silent(long watermark) {
      return new Report(watermark, watermark, Watermarks.NONE, Watermarks.NONE, Watermarks.ALL);
    }

    public Report and(Report other) {
      return new Report(
          Math.min(watermark, other.watermark),
          Math.min(pace, other.pace),
          Math.max(newest, other.newest),
          Math.max(newestOfBacklog, other.newestOfBacklog),
          Math.min(hiddenAfter, other.hiddenAfter));
    }
  }

  /**
   * What a partition will have got to, once it is read to the end offsets asked for now.
   *
   * @param askedAt by the clock
   */
  public record Probe(long time, boolean coversBacklog, long askedAt) {}

  private record Sighting(long from, long at, long newest) {}

  private record Lead(long mark, int rows) {}

  private final long delayNanos;
  private final long delayMillis;
  private final boolean holdsFutureRows;
  private final long leadRows;
  private final long heldRows;
  private final InstantSource clock;
  private final long startedAt;
  private final Map<Integer, Partition> partitions = new TreeMap<>();
  private final Deque<Sighting> sightings = new ArrayDeque<>();
  private Report peers = Report.NOBODY;
  private Newest newest = Newest.NONE;
  private Newest newestOfBacklog = Newest.NONE;
  private long ripe = Watermarks.NONE;
  private long stopsAsOf = NO_END;
  private long hiddenAfter = Watermarks.ALL;
  private long toldFinished = -1;

  /**
   * Starts with no partitions.
   *
   * @param holdsFutureRows whether a row dated ahead of the clock waits for the clock to reach it;
   *     released early, it would make the rows after it late
   * @param leadRows how far a partition may run ahead of another that has records to read
   * @param heldRows how many rows this reader may have waiting for a quiet partition
   */
  public InputProgress(
      Duration maxDelay,
      boolean holdsFutureRows,
      long leadRows,
      long heldRows,
      InstantSource clock) {
    this.leadRows = leadRows;
    this.delayNanos = maxDelay.toNanos();
    this.delayMillis = maxDelay.toMillis();
    this.holdsFutureRows = holdsFutureRows;
    this.heldRows = heldRows;
    this.clock = clock;
    this.startedAt = clock.millis();
  }

  /**
   * Adds a partition whose records before {@code backlogEnd} were there before any reader started.
   */
  public void assign(int partition, long position, long backlogEnd) {
    partitions.put(partition, new Partition(position, backlogEnd));
  }

  /** Makes {@code offset} the partition's end, or with null lets it be read for ever. */
  public void stopAt(int partition, @Nullable Long offset) {
    get(partition).stop = offset == null ? NO_END : offset;
  }

  /**
   * Makes the partitions' ends those of a run that will go on later.
   *
   * @param millis the moment at which the backlog's end was known
   */
  public void stopsAsOf(long millis) {
    stopsAsOf = lastNanoOf(millis);
  }

  /**
   * Says that an open transaction hides rows past a partition's end, all later than {@code after}.
   * The partition may be another reader's.
   */
  public void hide(int partition, long after) {
    hiddenAfter = Math.min(hiddenAfter, after);
    if (partitions.containsKey(partition)) {
      get(partition).hidden = true;
    }
  }

  public long stopOffset(int partition) {
    return get(partition).stop;
  }

  /** Notes rows of one partition, and the offset to be read next. */
  public void fetched(int partition, TimeColumn times, long position) {
    Partition state = get(partition);
    long present = present(clock.millis());
    long latestPresent = Watermarks.NONE;
    long firstAhead = Newest.NONE_AHEAD;
    long latest = Watermarks.NONE;
    for (int row = 0; row < times.size(); row++) {
      long time = times.bits(row);
      latest = Math.max(latest, time);
      if (time <= present) {
        latestPresent = Math.max(latestPresent, time);
      } else {
        firstAhead = Math.min(firstAhead, time);
      }
    }
    Newest fetched = new Newest(latestPresent, firstAhead, latest);
    newest = newest.settled(present).and(fetched);
    state.newest = Math.max(state.newest, latestPresent);
    state.position = position;
    if (position <= state.backlogEnd) {
      newestOfBacklog = newestOfBacklog.and(fetched);
    }
    state.arrive();
    if (times.size() > 0) {
      state.leads.addLast(new Lead(mark(state), times.size()));
    }
    if (stopsAsOf != NO_END && byRows(state) > all().hiddenAfter()) {
      // These rows cannot be released before the run ends, so the rest stay in Kafka.
      state.rowsPastHidden += times.size();
      state.stop = state.rowsPastHidden > leadRows ? position : state.stop;
    }
    sight();
  }

  /**
   * Notes the latest time of the rows that were read before a restart, which may still be waiting.
   */
  public void recall(Newest before) {
    Newest known = before.settled(present(startedAt));
    newest = newest.and(known);
    newestOfBacklog = newestOfBacklog.and(known);
  }

  /** What a later start should {@link #recall}. */
  public Newest newest() {
    return newest;
  }

  /** Notes what all the other readers say, joined. */
  public void hear(Report others) {
    peers = others;
    sight();
  }

  /**
   * If end offsets would now move a partition on, what to pass to {@link #ends} with them.
   *
   * @param anyway whether they are also wanted just for {@link #caughtUpAt}
   */
  public @Nullable Probe probe(boolean anyway) {
    sight();
    long ripeAt = clock.millis() - delayMillis;
    while (!sightings.isEmpty() && sightings.getFirst().at() <= ripeAt) {
      ripe = sightings.removeFirst().newest();
    }
    boolean coversBacklog = startedAt <= ripeAt;
    for (Partition state : partitions.values()) {
      boolean unknown = anyway || !state.probed || (coversBacklog && !state.coversBacklog);
      if (state.awaited == null && !state.isFinished() && (unknown || mark(state) < ripe)) {
        return new Probe(ripe, coversBacklog, clock.millis());
      }
    }
    return null;
  }

  /**
   * Notes end offsets, uncommitted records included, that were asked for after the probe was made.
   */
  public void ends(Probe probe, Map<Integer, Long> endOffsets) {
    endOffsets.forEach((partition, end) -> {
      Partition state = get(partition);
      if (state.awaited == null) {
        state.probed = true;
        state.awaited = probe;
        state.awaitedEnd = end;
        state.arrive();
      }
    });
  }

  /** This reader's own progress. With no partitions, it holds nobody up. */
  public Report report() {
    long watermark = Watermarks.END;
    long pace = Watermarks.END;
    long visibleUpTo = hiddenAfter;
    for (Partition state : partitions.values()) {
      watermark = Math.min(watermark, mark(state));
      pace = state.hasUnread() ? Math.min(pace, mark(state)) : pace;
      if (state.hidden && state.isFinished()) {
        // The transaction may yet get more rows, as early as any that the partition could.
        visibleUpTo = Math.min(visibleUpTo, byRows(state));
      }
    }
    return new Report(
        watermark,
        pace,
        asOf(newest, clock.millis()),
        asOf(newestOfBacklog, startedAt),
        visibleUpTo);
  }

  /** The last moment at which this reader is known to have had all that its partitions had. */
  public long caughtUpAt() {
    if (partitions.isEmpty() && peers.watermark() == Watermarks.NONE) {
      // It may yet be given some.
      return Control.CaughtUp.NEVER;
    }
    return partitions.values().stream()
        .mapToLong(state -> state.caughtUpAt)
        .min()
        .orElseGet(clock::millis);
  }

  /**
   * In a run that will go on later, what the engine has to know before the next watermark. There is
   * news at first and whenever a partition has ended; otherwise it is null.
   */
  public @Nullable PresentEnd takePresentEnd() {
    long finished = partitions.values().stream().filter(Partition::isFinished).count();
    if (stopsAsOf == NO_END || finished == toldFinished) {
      return null;
    }
    toldFinished = finished;
    long latest = newest.asOf(stopsAsOf);
    long settled = Watermarks.behind(latest, delayNanos);
    if (PresentEnd.waitsOut(Duration.ofNanos(delayNanos))) {
      settled = Math.max(settled, newestOfBacklog.asOf(stopsAsOf));
    }
    return new PresentEnd(stopsAsOf, latest, settled, report().hiddenAfter());
  }

  /** The time up to which this reader has given all its rows. */
  public long watermark() {
    return partitions.isEmpty() ? peers.watermark() : report().watermark();
  }

  /** The partitions not to fetch from now. The one that is furthest behind is never among them. */
  public Set<Integer> paused() {
    Report all = all();
    Set<Integer> paused = new HashSet<>();
    partitions.forEach((partition, state) -> {
      state.leads.removeIf(lead -> lead.mark() <= all.watermark());
      long held = 0;
      long ahead = 0;
      for (Lead lead : state.leads) {
        held += lead.rows();
        ahead += lead.mark() > all.pace() ? lead.rows() : 0;
      }
      long share = heldRows / partitions.size();
      if (state.isFinished() || held > share || ahead > Math.min(leadRows, share)) {
        paused.add(partition);
      }
    });
    return paused;
  }

  /** Whether rows wait for a watermark, so that the clock and the peers need watching. */
  public boolean isWaiting() {
    return watermark() < Math.max(newest.last(), peers.newest());
  }

  private Report all() {
    return report().and(peers);
  }

  /** How far rows that were there at a moment may be released by then. */
  private long asOf(Newest rows, long millis) {
    return holdsFutureRows ? rows.asOf(present(millis)) : rows.last();
  }

  private long present(long millis) {
    return Math.min(lastNanoOf(millis), stopsAsOf);
  }

  private static long lastNanoOf(long millis) {
    return (millis + 1) * Watermarks.NANOS_PER_MILLI - 1;
  }

  private void sight() {
    long now = clock.millis();
    long seen = Math.max(asOf(newest, now), peers.newest());
    Sighting last = sightings.peekLast();
    if (seen <= (last == null ? ripe : last.newest())) {
      return;
    }
    // Sightings close together count as one, at the later moment, which only ever waits longer.
    boolean merges = last != null && now - last.from() < Math.min(delayMillis / 20, 1000);
    sightings.addLast(new Sighting(merges ? sightings.removeLast().from() : now, now, seen));
  }

  private long mark(Partition state) {
    if (state.isFinished()) {
      return Watermarks.END;
    }
    long byBacklog =
        state.coversBacklog
            ? Math.max(asOf(newestOfBacklog, startedAt), peers.newestOfBacklog())
            : Watermarks.NONE;
    return Math.max(byRows(state), Math.max(state.settled, byBacklog));
  }

  private long byRows(Partition state) {
    return Watermarks.behind(state.newest, delayNanos);
  }

  private Partition get(int partition) {
    return Objects.requireNonNull(partitions.get(partition), "partition not assigned");
  }

  private static final class Partition {
    final long backlogEnd;
    final Deque<Lead> leads = new ArrayDeque<>();
    long position;
    long stop = NO_END;
    long newest = Watermarks.NONE;
    long settled = Watermarks.NONE;
    long caughtUpAt = Control.CaughtUp.NEVER;
    long rowsPastHidden;
    boolean hidden;
    boolean probed;
    boolean coversBacklog;
    @Nullable Probe awaited;
    long awaitedEnd;

    Partition(long position, long backlogEnd) {
      this.position = position;
      this.backlogEnd = backlogEnd;
    }

    void arrive() {
      if (awaited != null && position >= awaitedEnd) {
        settled = Math.max(settled, awaited.time());
        coversBacklog |= awaited.coversBacklog();
        caughtUpAt = awaited.askedAt();
        awaited = null;
      }
    }

    boolean hasUnread() {
      return !probed || position < Math.max(backlogEnd, awaitedEnd);
    }

    boolean isFinished() {
      return position >= stop;
    }
  }
}
