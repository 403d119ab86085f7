package dev.tidetable.internal.progress;

import dev.tidetable.table.TimeColumn;
import java.io.Serializable;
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
 *
 * <p>The rows of a run's other inputs count in that way only once this whole input has been quiet
 * for its idle time. Until then it holds the merge at its own watermark.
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
   * @param isQuiet whether all is read, and no record has come within the idle time
   */
  public record Report(
      long watermark,
      long pace,
      long newest,
      long newestOfBacklog,
      long hiddenAfter,
      boolean isQuiet)
      implements Serializable {
    /** From no reader at all. */
    public static final Report NOBODY = silent(Watermarks.END);

    /** From a reader that has not spoken yet. */
    public static final Report UNHEARD = silent(Watermarks.NONE);

    private static Report silent(long watermark) {
      return new Report(
          watermark,
          watermark,
          Watermarks.NONE,
          Watermarks.NONE,
          Watermarks.ALL,
          watermark == Watermarks.END);
    }

    public Report and(Report other) {
      return new Report(
          Math.min(watermark, other.watermark),
          Math.min(pace, other.pace),
          Math.max(newest, other.newest),
          Math.max(newestOfBacklog, other.newestOfBacklog),
          Math.min(hiddenAfter, other.hiddenAfter),
          isQuiet && other.isQuiet);
    }
  }

  /**
   * What a partition will have got to, once it is read to the end offsets asked for now.
   *
   * @param timeIfQuiet what it has got to if those offsets show no new record
   * @param askedAt by the clock
   */
  public record Probe(long time, long timeIfQuiet, boolean coversBacklog, long askedAt) {}

  private record Lead(long mark, int rows) {}

  private final long delayNanos;
  private final long delayMillis;
  private final boolean holdsFutureRows;
  private final long leadRows;
  private final long heldRows;
  private final InstantSource clock;
  private final long startedAt;
  private final Map<Integer, Partition> partitions = new TreeMap<>();
  private final Observations ofThisInput;
  private final Observations ofOtherInputs;
  private Report peers = Report.NOBODY;
  private Report otherInputs = Report.NOBODY;
  private long idleMillis = Long.MAX_VALUE;
  private long lastRecordAt;
  private boolean leadsTies;
  private boolean holdsEnd;
  private long toldHeldAt = Watermarks.ALL;
  private Newest newest = Newest.NONE;
  private Newest newestOfBacklog = Newest.NONE;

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
    this.lastRecordAt = startedAt;
    this.ofThisInput = new Observations(delayMillis);
    this.ofOtherInputs = new Observations(delayMillis);
  }

  /**
   * Makes this one of several inputs, which stops holding the others up after so long a silence.
   *
   * @param leadsTies whether another input's rows come after its own at equal times, so that until
   *     it or all others are quiet it also holds the rows of its newest time
   */
  public void quietAfter(Duration idle, boolean leadsTies) {
    this.leadsTies = leadsTies;
    idleMillis = idle.toMillis();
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
   * @param holdsMerge whether the input was not quiet then, so that other inputs' later rows must
   *     wait
   */
  public void stopsAsOf(long millis, boolean holdsMerge) {
    holdsEnd = holdsMerge;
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
    lastRecordAt = position == state.position ? lastRecordAt : clock.millis();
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
    observe();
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
    observe();
  }

  /** Notes what all the readers of the run's other inputs say, joined. */
  public void hearOtherInputs(Report others) {
    otherInputs = others;
    observe();
  }

  /**
   * If end offsets would now move a partition on, what to pass to {@link #ends} with them.
   *
   * @param anyway whether they are also wanted just for {@link #caughtUpAt}
   */
  public @Nullable Probe probe(boolean anyway) {
    observe();
    long now = clock.millis();
    long ripe = shortOfTies(ofThisInput.ripe(now));
    boolean coversBacklog = startedAt <= now - delayMillis;
    long ofOthers =
        Math.max(
            ofOtherInputs.ripe(now),
            coversBacklog ? otherInputs.newestOfBacklog() : Watermarks.NONE);
    long ifQuiet =
        isQuiet() && peers.isQuiet() ? Math.max(ofThisInput.ripe(now), ofOthers) : Watermarks.NONE;
    for (Partition state : partitions.values()) {
      boolean unknown = anyway || !state.probed || (coversBacklog && !state.coversBacklog);
      if (state.awaited == null
          && !state.isFinished()
          && (unknown || mark(state) < Math.max(ripe, ifQuiet))) {
        return new Probe(ripe, ifQuiet, coversBacklog, now);
      }
    }
    return null;
  }

  /**
   * Notes end offsets, uncommitted records included, that were asked for after the probe was made.
   */
  public void ends(Probe probe, Map<Integer, Long> endOffsets) {
    boolean stillQuiet =
        isQuiet()
            && endOffsets.entrySet().stream()
                .allMatch(end -> end.getValue() <= get(end.getKey()).position);
    endOffsets.forEach((partition, end) -> {
      Partition state = get(partition);
      if (state.awaited == null) {
        state.probed = true;
        state.settled = stillQuiet ? Math.max(state.settled, probe.timeIfQuiet()) : state.settled;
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
    long visibleUpTo = Math.min(hiddenAfter, heldAt());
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
        visibleUpTo,
        isQuiet());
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
    if (stopsAsOf == NO_END || (finished == toldFinished && heldAt() == toldHeldAt)) {
      return null;
    }
    toldFinished = finished;
    toldHeldAt = heldAt();
    long latest = newest.asOf(stopsAsOf);
    long settled = settled(latest, newestOfBacklog.asOf(stopsAsOf));
    return new PresentEnd(stopsAsOf, latest, settled, report().hiddenAfter());
  }

  /** The time up to which this reader has given all its rows. */
  public long watermark() {
    long own = report().watermark();
    // Where the merge is held at the end is known only once the other readers have finished too.
    return partitions.isEmpty() || (holdsEnd && own == Watermarks.END) ? peers.watermark() : own;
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
    return watermark() < Math.max(newest.last(), Math.max(peers.newest(), otherInputs.newest()));
  }

  private Report all() {
    return report().and(peers).and(otherInputs);
  }

  private boolean isQuiet() {
    return clock.millis() - lastRecordAt >= idleMillis
        && partitions.values().stream().noneMatch(Partition::hasUnread);
  }

  /** At the end of a run that goes on later: the time after which this input may yet get rows. */
  private long heldAt() {
    if (!holdsEnd
        || peers.watermark() < Watermarks.END
        || !partitions.values().stream().allMatch(Partition::isFinished)) {
      return Watermarks.ALL;
    }
    return settled(
        Math.max(newest.asOf(stopsAsOf), peers.newest()),
        shortOfTies(Math.max(newestOfBacklog.asOf(stopsAsOf), peers.newestOfBacklog())));
  }

  /** More rows of this time may come, and must go before those of another input. */
  private long shortOfTies(long time) {
    return leadsTies && !otherInputs.isQuiet() && time != Watermarks.NONE ? time - 1 : time;
  }

  private long settled(long latest, long latestOfBacklog) {
    long byRows = Watermarks.behind(latest, delayNanos);
    return PresentEnd.waitsOut(Duration.ofNanos(delayNanos))
        ? Math.max(byRows, latestOfBacklog)
        : byRows;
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

  private void observe() {
    long now = clock.millis();
    ofThisInput.add(Math.max(asOf(newest, now), peers.newest()), now);
    ofOtherInputs.add(otherInputs.newest(), now);
  }

  private long mark(Partition state) {
    if (state.isFinished()) {
      return Watermarks.END;
    }
    long byBacklog =
        state.coversBacklog
            ? shortOfTies(Math.max(asOf(newestOfBacklog, startedAt), peers.newestOfBacklog()))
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
