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
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Lets rows into their group, and deals with those that are late or do not fit. */
final class Admission {
  private final WindowSpec spec;
  private final RunStage judge;
  private final boolean keepsLateRows;
  private final boolean notesArrivals;
  private final LateRepeats repeats;
  private final Counts counts;
  private final EngineOutput output;
  private final boolean asTheyCome;
  private final DelayAdvice advice;
  private long newest = Long.MIN_VALUE;
  private boolean reportedLate;
  private boolean reportedUnusable;

  Admission(EngineParts parts, Counts counts, DelayAdvice advice, EngineOutput output) {
    this.spec = parts.spec();
    this.judge = parts.stages().get(parts.plan().judgesLateness());
    this.keepsLateRows = parts.plan().keepsLateRows();
    this.notesArrivals = parts.plan().usesStreamTime() || !parts.isOneCall();
    this.repeats = new LateRepeats(parts.chain(), spec);
    this.counts = counts;
    this.advice = advice;
    this.output = output;
    this.asTheyCome =
        parts.plan().takesRowsAsTheyCome() && parts.stages().getFirst().policy.takesAnyTime();
  }

  /** The latest time of any row so far. */
  long newest() {
    return newest;
  }

  /** {@code now} is by the clock, and {@code streamTime} is the group's own. */
  void admit(String id, Group group, Batch batch, int from, int to, long now, long streamTime) {
    TimeColumn times = batch.rows().times();
    long earliest = Long.MAX_VALUE;
    long latest = Long.MIN_VALUE;
    for (int row = from; row < to; row++) {
      earliest = Math.min(earliest, times.bits(row));
      latest = Math.max(latest, times.bits(row));
    }
    newest = Math.max(newest, latest);
    long floor = floor(group);
    boolean anyLate = earliest < floor && !(asTheyCome && judge.policy.takesAnyTime());
    String why = anyLate ? why(group) : "";
    if (notesArrivals && (!anyLate || keepsLateRows || latest >= floor)) {
      group.noteArrival(latest, batch.places()[from], streamTime);
    }
    if (!anyLate) {
      append(id, group, batch, from, to);
      return;
    }
    Batch late =
        repeats.without(
            group,
            batch.take(IntStream.range(from, to).filter(row -> times.bits(row) < floor).toArray()));
    if (late.size() > 0) {
      tellOfLate(
          id, why, late.rows(), advice.enough(floor, group.lastSeen, earliest, now), keepsLateRows);
    }
    if (keepsLateRows) {
      append(id, group, batch, from, to);
      return;
    }
    if (late.size() > 0) {
      counts.add(Figure.REJECTED_LATE, late.size());
      setAside(id, late, "late: " + why);
    }
    Batch rest =
        batch.take(IntStream.range(from, to).filter(row -> times.bits(row) >= floor).toArray());
    if (rest.size() > 0) {
      append(id, group, rest, 0, rest.size());
    }
  }

  /**
   * Lets a stage's results into the next stage, and sorts them. Those that are late are no events
   * of the input.
   */
  void admitToLater(String id, Group group, RunStage stage, Timetable results) {
    StageState state = group.stage(stage.index);
    boolean inAnyOrder = spec.order() == Order.ARRIVAL && stage.policy.takesAnyTime();
    boolean keeps = inAnyOrder || (spec.late() == Late.KEEP && stage.policy.takesAnyTime());
    long floor = keeps ? Long.MIN_VALUE : stage.floor(state);
    TimeColumn times = results.times();
    Timetable rows = results;
    if (IntStream.range(0, times.size()).anyMatch(row -> times.bits(row) < floor)) {
      Timetable late =
          results.take(
              IntStream.range(0, times.size()).filter(row -> times.bits(row) < floor).toArray());
      rows =
          results.take(
              IntStream.range(0, times.size()).filter(row -> times.bits(row) >= floor).toArray());
      tellOfLate(id, stage.whyLate(state), late, 0, /* isKept= */ false);
      counts.add(Figure.REJECTED_LATE, late.rowCount());
      counts.add(Figure.REJECTED, late.rowCount());
      output.rejectedByStep("window", id, late, "late: " + stage.whyLate(state));
    }
    if (!rows.isEmpty()) {
      stage.noteColumns(state, rows);
      append(
          state.pending,
          new Batch(rows, new long[rows.rowCount()]),
          0,
          rows.rowCount(),
          inAnyOrder,
          (misfit, reason) -> {
            tellOfUnusable(misfit, reason);
            counts.add(Figure.REJECTED, 1);
            counts.add(Figure.REJECTED_BY_STEPS, 1);
            output.rejectedByStep("window", id, misfit.rows(), reason);
          });
      state.pending.sort();
    }
  }

  /** Whether a forgotten group needs no cursor, since no row would be late for it. */
  boolean keepsLateRows() {
    return keepsLateRows;
  }

  private long floor(Group group) {
    return judge.floor(group.stage(judge.index));
  }

  /**
   * Takes up waiting rows, and rejects the late ones that an earlier start kept if this one would
   * not have.
   */
  void readmit(String id, Group group, long now) {
    PendingRows pending = group.pending;
    if (notesArrivals && group.newest == Group.NONE) {
      IntStream.range(0, pending.size())
          .forEach(row -> group.noteArrival(pending.time(row), 0, Group.NONE));
    }
    long floor = floor(group);
    // Overlapping windows keep rows that they have had.
    boolean hasLate =
        pending.size() > 0 && pending.earliest() < floor && group.nextStart == Group.NONE;
    if (hasLate && spec.late() == Late.REJECT && !asTheyCome) {
      pending.sort();
      Batch late = pending.first(pending.countUpTo(floor - 1));
      pending.drop(late.size());
      counts.add(Figure.WAITING, -late.size());
      admit(id, group, late, 0, late.size(), now, Group.NONE);
    }
  }

  private void tellOfLate(String id, String why, Timetable late, long enough, boolean isKept) {
    if (spec.late() == Late.FAIL) {
      throw new TidetableException(
          describe(id, why, late)
              + "; "
              + (enough == 0 ? "" : Counts.delayAdvice(Duration.ofMillis(enough)) + ", and ")
              + "--late reject goes on");
    }
    counts.add(Figure.LATE, late.rowCount());
    counts.add(Figure.ENOUGH_DELAY_MILLIS, enough);
    if (!reportedLate) {
      reportedLate = true;
      output.notice(
          describe(id, why, late) + (isKept ? "; it joins the next window" : "; it is rejected"));
    }
  }

  private void append(String id, Group group, Batch batch, int from, int to) {
    append(
        group.pending, batch, from, to, asTheyCome, (misfit, reason) -> reject(id, misfit, reason));
  }

  /** Gives {@code refuse} each row that cannot be joined to the others, with the reason. */
  private void append(
      PendingRows pending,
      Batch batch,
      int from,
      int to,
      boolean inAnyOrder,
      BiConsumer<Batch, String> refuse) {
    try {
      pending.append(batch, from, to, inAnyOrder);
      counts.add(Figure.WAITING, to - from);
    } catch (TidetableException misfit) {
      // Two readers gave a new column different types, or a whole number cannot become a double.
      if (to - from == 1) {
        refuse.accept(batch.slice(from, to), String.valueOf(misfit.getMessage()));
        return;
      }
      for (int row = from; row < to; row++) {
        append(pending, batch, row, row + 1, inAnyOrder, refuse);
      }
    }
  }

  /** Sets aside rows that cannot be used, and tells of the first. */
  void reject(String id, Batch rows, String reason) {
    tellOfUnusable(rows, reason);
    setAside(id, rows, reason);
  }

  private void tellOfUnusable(Batch rows, String reason) {
    if (!reportedUnusable) {
      reportedUnusable = true;
      output.notice("rejected " + Amounts.of(rows.size(), "row") + ": " + reason);
    }
  }

  private void setAside(String id, Batch rows, String reason) {
    counts.add(Figure.REJECTED, rows.size());
    output.rejected(id, rows, reason);
  }

  private String describe(String id, String why, Timetable late) {
    String ofGroup = spec.groupBy().isEmpty() ? "" : " of group " + GroupId.plain(id);
    return "the row of " + late.times().instant(0) + ofGroup + " is late: " + why;
  }

  private String why(Group group) {
    long floor = floor(group);
    // Only a timer takes the floor past the group's newest row.
    return group.newest != Group.NONE && floor > group.newest
        ? "its group was silent, so all its windows up to "
            + TimeColumn.toInstant(Math.min(floor, TimeColumn.MAX_NANOS))
            + " have closed, by --close-after or --max-wait"
        : judge.whyLate(group.stage(judge.index));
  }
}
