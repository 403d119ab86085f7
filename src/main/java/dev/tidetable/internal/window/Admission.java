package dev.tidetable.internal.window;

import dev.tidetable.internal.format.Batch;
import dev.tidetable.internal.window.Counts.Figure;
import dev.tidetable.options.Late;
import dev.tidetable.options.Order;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;

/** Lets rows into their group, and deals with those that are late or do not fit. */
final class Admission {
  private final WindowSpec spec;
  private final Counts counts;
  private final EngineOutput output;
  private final boolean asTheyCome;
  private long newest = Long.MIN_VALUE;
  private boolean reportedLate;
  private boolean stopsAtEnd;

  Admission(WindowSpec spec, Counts counts, EngineOutput output) {
    this.spec = spec;
    this.counts = counts;
    this.output = output;
    this.asTheyCome = spec.order() == Order.ARRIVAL && spec.duration() == null;
  }

  /** The latest time of any row so far. */
  long newest() {
    return newest;
  }

  /** Says that the run is one of a series, each of which gives up its rows at the input's end. */
  void stopsAtEnd() {
    stopsAtEnd = true;
  }

  void admit(String id, Group group, Batch batch, int from, int to, long watermark, long now) {
    TimeColumn times = batch.rows().times();
    long earliest = Long.MAX_VALUE;
    long newestBefore = newest;
    for (int row = from; row < to; row++) {
      long time = times.bits(row);
      earliest = Math.min(earliest, time);
      newest = Math.max(newest, time);
    }
    if (earliest >= group.floor || asTheyCome) {
      append(id, group, batch, from, to);
      return;
    }
    Batch late =
        batch.take(
            IntStream.range(from, to).filter(row -> times.bits(row) < group.floor).toArray());
    boolean kept = spec.late() == Late.KEEP && spec.duration() == null;
    String what = describe(id, group, late);
    long enough = enoughDelay(group, earliest, progress(newestBefore, watermark), now);
    if (spec.late() == Late.FAIL) {
      throw new TidetableException(
          what
              + "; "
              + Counts.delayAdvice(Duration.ofMillis(enough))
              + ", and --late keep or reject goes on");
    }
    counts.add(Figure.LATE, late.size());
    counts.add(Figure.ENOUGH_DELAY_MILLIS, enough);
    if (!reportedLate) {
      reportedLate = true;
      output.notice(what + (kept ? "; it joins the next window" : "; it is rejected"));
    }
    if (kept) {
      append(id, group, batch, from, to);
      return;
    }
    reject(id, late, "late: " + why(group));
    Batch rest =
        batch.take(
            IntStream.range(from, to).filter(row -> times.bits(row) >= group.floor).toArray());
    if (rest.size() > 0) {
      append(id, group, rest, 0, rest.size());
    }
  }

  private void append(String id, Group group, Batch batch, int from, int to) {
    try {
      group.pending.append(batch, from, to, asTheyCome);
      counts.add(Figure.WAITING, to - from);
    } catch (TidetableException misfit) {
      // Two readers gave a new column different types, or a whole number cannot become a double.
      if (to - from == 1) {
        reject(id, batch.slice(from, to), String.valueOf(misfit.getMessage()));
        return;
      }
      for (int row = from; row < to; row++) {
        append(id, group, batch, row, row + 1);
      }
    }
  }

  private void reject(String id, Batch rows, String reason) {
    counts.add(Figure.REJECTED, rows.size());
    output.rejected(id, rows, reason);
  }

  /** How far the input had got: --max-delay past the watermark, but no further than its rows. */
  private long progress(long newestBefore, long watermark) {
    long delay = spec.maxDelay().toNanos();
    return watermark > TimeColumn.MAX_NANOS - delay
        ? newestBefore
        : Math.min(newestBefore, watermark + delay);
  }

  /**
   * Rows are released by event time and by the clock, so the delay has to cover both gaps. It is 0
   * if the delay was long enough, and an earlier run's end did not wait for it.
   */
  private long enoughDelay(Group group, long lateTime, long progress, long now) {
    long passed = Math.max(group.floor, progress);
    long millis =
        Math.max(
            Duration.between(TimeColumn.toInstant(lateTime), TimeColumn.toInstant(passed))
                .plusNanos(999_999)
                .toMillis(),
            now - group.lastSeen);
    if (stopsAtEnd && millis <= spec.maxDelay().toMillis()) {
      return 0;
    }
    millis = Math.max(millis, spec.maxDelay().toMillis() + 1);
    return millis <= 1000 ? millis : (millis + 999) / 1000 * 1000;
  }

  private String describe(String id, Group group, Batch late) {
    String ofGroup = spec.groupBy().isEmpty() ? "" : " of group " + GroupId.plain(id);
    return "the row of " + late.rows().times().instant(0) + ofGroup + " is late: " + why(group);
  }

  private String why(Group group) {
    Instant floor = TimeColumn.toInstant(group.floor);
    return spec.duration() == null
        ? "the function already has a row of " + floor
        : "its time window has closed, as have all up to " + floor;
  }
}
