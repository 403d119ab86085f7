package dev.tidetable.internal.engine;

import dev.tidetable.function.Aggregate;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.chain.AggregateStep;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.plan.Stage;
import dev.tidetable.internal.plan.Stages;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.options.Late;
import dev.tidetable.options.Order;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stage of the plan with what the engine runs it by. */
final class RunStage {
  /** A call costs about as much as keeping so many rows. */
  private static final int WORTH_FOLDING = 64;

  final int index;
  final Stage plan;
  final WindowPolicy policy;

  /** The first step that is not row-wise, if that is an aggregate and gets its rows in order. */
  final @Nullable AggregateStep aggregate;

  private final List<String> groupBy;
  private final int windowsHash;
  private final boolean takesLateRowsWhenFolded;
  private final boolean foldsUnhurried;
  private final boolean datesByNewRow;

  private RunStage(int index, Stages stages, WindowSpec spec, Chain chain) {
    this.index = index;
    this.plan = stages.all().get(index);
    this.groupBy = spec.groupBy();
    this.windowsHash = plan.describe(spec.zone()).hashCode();
    List<StreamFunction<?>> steps = chain.steps().subList(plan.from(), plan.to());
    boolean staysWhole =
        spec.maxWait() == null && steps.stream().anyMatch(StreamFunction::wantsWholeWindows);
    this.policy = WindowPolicy.of(plan.windows(), staysWhole, spec);
    boolean aggregates =
        plan.perWindow() < plan.to() && chain.steps().get(plan.perWindow()) instanceof Aggregate;
    boolean inOrder =
        !policy.takesAnyTime() || (spec.order() == Order.TIME && spec.late() != Late.KEEP);
    this.aggregate = aggregates && inOrder ? new AggregateStep(chain, plan.perWindow()) : null;
    this.takesLateRowsWhenFolded =
        aggregate != null
            && aggregate.addsInAnyOrder()
            && !policy.takesAnyTime()
            && steps.subList(0, plan.perWindow() - plan.from()).stream()
                .allMatch(StatelessFunction.class::isInstance);
    this.foldsUnhurried = takesLateRowsWhenFolded || index > stages.judgesLateness();
    this.datesByNewRow = aggregates && policy.takesAnyTime() && plan.windows().step() != null;
  }

  static List<RunStage> of(Stages stages, WindowSpec spec, Chain chain) {
    List<RunStage> all = new ArrayList<>();
    for (int index = 0; index < stages.all().size(); index++) {
      all.add(new RunStage(index, stages, spec, chain));
    }
    return all;
  }

  /**
   * Whether to add so many rows to the aggregate before their window is complete. Where a late row
   * could then no longer be sorted in, only the want of memory is a reason.
   */
  boolean folds(int rows, boolean isCrowded) {
    return aggregate != null && (isCrowded || (foldsUnhurried && rows >= WORTH_FOLDING));
  }

  /** The earliest time that is not late. */
  long floor(StageState state) {
    long floor = policy.floor(state);
    return takesLateRowsWhenFolded ? floor : Math.max(floor, state.latest(0));
  }

  String whyLate(StageState state) {
    Instant floor = TimeColumn.toInstant(Math.min(floor(state), TimeColumn.MAX_NANOS));
    boolean wasPassedEarly =
        plan.isRowWise() && !policy.takesAnyTime() && policy.holdsFrom(state) < state.cursor;
    return floor(state) == policy.floor(state) && !wasPassedEarly
        ? policy.whyLate(floor)
        : "to save memory, the rows of its window up to " + floor + " have been used already";
  }

  /** The earliest time of a result that the stage may give with no new row, or for its old ones. */
  long holdsFrom(StageState state) {
    return datesByNewRow && policy.completeAt(state, Reach.OPEN) == Group.NEVER
        ? Group.NEVER
        : policy.holdsFrom(state);
  }

  /** Keeps what a window with no rows is made of. */
  void noteColumns(StageState state, Timetable rows) {
    StageState.Blank known = state.blank;
    if (known == null || !known.row().schema().equals(rows.schema())) {
      Timetable row = rows.select(groupBy).take(new int[1]).conform(rows.schema());
      state.blank = new StageState.Blank(row, plan.from(), windowsHash);
    }
  }

  /** Fits what an earlier start has stored to this one's windows, or refuses it. */
  void takeUp(StageState state) {
    StageState.Blank stored = state.blank;
    if (stored != null && (stored.windows() != windowsHash || stored.firstStep() != plan.from())) {
      boolean isSameStage = stored.firstStep() == plan.from();
      if (state.holdsRows()
          && !(isSameStage && (state.panes == null || policy.refit(state.panes)))) {
        throw cannotCutAnew();
      }
      state.nextStart = StageState.NONE;
      state.blank = new StageState.Blank(stored.row(), plan.from(), windowsHash);
    }
    if (state.panes != null) {
      if (aggregate == null) {
        throw cannotCutAnew();
      }
      state.panes.all().forEach(pane -> pane.copy().partial(aggregate));
    }
  }

  static TidetableException cannotCutAnew() {
    return new TidetableException(
        "open windows in the stored state hold totals, or rows that steps have worked on, which"
            + " cannot be cut into these windows; go on with the earlier settings and --restore"
            + " latest, or start over with --fresh");
  }
}
