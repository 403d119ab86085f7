package dev.tidetable.internal.engine;

import dev.tidetable.internal.engine.Counts.Figure;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.GroupId;
import dev.tidetable.internal.text.Amounts;
import dev.tidetable.options.Late;
import dev.tidetable.options.Order;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import java.time.Duration;
import java.util.stream.IntStream;

/** Lets rows into their group, and deals with those that are late or do not fit. */
final class Admission {
  private final WindowSpec spec;
  private final WindowPolicy policy;
  private final Counts counts;
  private final EngineOutput output;
  private final boolean asTheyCome;
  private final DelayAdvice advice;
  private long newest = Long.MIN_VALUE;
  private boolean reportedLate;
  private boolean reportedUnusable;

  Admission(
      WindowSpec spec,
      WindowPolicy policy,
      Counts counts,
      DelayAdvice advice,
      EngineOutput output) {
    this.spec = spec;
    this.policy = policy;
    this.counts = counts;
    this.advice = advice;
    this.output = output;
    this.asTheyCome = spec.order() == Order.ARRIVAL && policy.takesAnyTime();
  }

  /** The latest time of any row so far. */
  long newest() {
    return newest;
  }

  void admit(String id, Group group, Batch batch, int from, int to, long now) {
    TimeColumn times = batch.rows().times();
    long earliest = Long.MAX_VALUE;
    for (int row = from; row < to; row++) {
      long time = times.bits(row);
      earliest = Math.min(earliest, time);
      newest = Math.max(newest, time);
    }
    long floor = policy.floor(group);
    if (earliest >= floor || asTheyCome) {
      append(id, group, batch, from, to);
      return;
    }
    Batch late =
        batch.take(IntStream.range(from, to).filter(row -> times.bits(row) < floor).toArray());
    tellOfLate(id, group, late, advice.enough(floor, group.lastSeen, earliest, now));
    if (spec.keepsLateRows()) {
      append(id, group, batch, from, to);
      return;
    }
    counts.add(Figure.REJECTED_LATE, late.size());
    setAside(id, late, "late: " + why(group));
    Batch rest =
        batch.take(IntStream.range(from, to).filter(row -> times.bits(row) >= floor).toArray());
    if (rest.size() > 0) {
      append(id, group, rest, 0, rest.size());
    }
  }

  /** Rejects the late rows that an earlier start kept, if this one would not have. */
  void readmit(String id, Group group, long now) {
    PendingRows pending = group.pending;
    long floor = policy.floor(group);
    boolean hasLate = pending.size() > 0 && pending.earliest() < floor;
    if (hasLate && spec.late() == Late.REJECT && !asTheyCome) {
      pending.sort();
      Batch late = pending.first(pending.countUpTo(floor - 1));
      pending.drop(late.size());
      counts.add(Figure.WAITING, -late.size());
      admit(id, group, late, 0, late.size(), now);
    }
  }

  private void tellOfLate(String id, Group group, Batch late, long enough) {
    if (spec.late() == Late.FAIL) {
      throw new TidetableException(
          describe(id, group, late)
              + "; "
              + Counts.delayAdvice(Duration.ofMillis(enough))
              + ", and --late reject goes on");
    }
    counts.add(Figure.LATE, late.size());
    counts.add(Figure.ENOUGH_DELAY_MILLIS, enough);
    if (!reportedLate) {
      reportedLate = true;
      output.notice(
          describe(id, group, late)
              + (spec.keepsLateRows() ? "; it joins the next window" : "; it is rejected"));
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

  /** Sets aside rows that cannot be used, and tells of the first. */
  void reject(String id, Batch rows, String reason) {
    if (!reportedUnusable) {
      reportedUnusable = true;
      output.notice("rejected " + Amounts.of(rows.size(), "row") + ": " + reason);
    }
    setAside(id, rows, reason);
  }

  private void setAside(String id, Batch rows, String reason) {
    counts.add(Figure.REJECTED, rows.size());
    output.rejected(id, rows, reason);
  }

  private String describe(String id, Group group, Batch late) {
    String ofGroup = spec.groupBy().isEmpty() ? "" : " of group " + GroupId.plain(id);
    return "the row of " + late.rows().times().instant(0) + ofGroup + " is late: " + why(group);
  }

  private String why(Group group) {
    return policy.whyLate(TimeColumn.toInstant(policy.floor(group)));
  }
}
