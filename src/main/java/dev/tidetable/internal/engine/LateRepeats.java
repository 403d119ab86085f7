package dev.tidetable.internal.engine;

import dev.tidetable.function.StatelessFunction;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.chain.StepName;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.List;
import java.util.stream.IntStream;

/** Asks the first step with a state, such as dedupe, which late rows it has no use for. */
final class LateRepeats implements Window.Listener {
  private static final int NO_STEP = -1;

  private final Chain chain;
  private final WindowSpec spec;
  private final int asked;

  LateRepeats(Chain chain, WindowSpec spec) {
    this.chain = chain;
    this.spec = spec;
    List<StreamFunction<?>> steps = chain.steps();
    int step = 0;
    while (step < steps.size() && canBeTried(steps.get(step))) {
      step++;
    }
    this.asked =
        step < steps.size() && !(steps.get(step) instanceof StatelessFunction) ? step : NO_STEP;
  }

  /** A user's function could have side effects. */
  private static boolean canBeTried(StreamFunction<?> step) {
    return step instanceof StatelessFunction
        && step.rowWise()
        && StepName.isBuiltIn(step.getClass());
  }

  Batch without(Group group, Batch late) {
    if (asked == NO_STEP || !group.hasStates()) {
      return late;
    }
    return late.take(
        IntStream.range(0, late.size())
            .filter(row -> !isDropped(group, late.rows().slice(row, row + 1)))
            .toArray());
  }

  private boolean isDropped(Group group, Timetable row) {
    Window window = Window.ofRows(row, spec.groupBy()).withZone(spec.zone()).withListener(this);
    Object[] states = group.states(chain);
    Timetable rows = window;
    try {
      for (int step = 0; step < asked && !rows.isEmpty(); step++) {
        rows = chain.applyStep(step, window, rows, states);
      }
    } catch (TidetableException unusable) {
      // Then it is no repeat of a row that got through, and is rejected as late.
      return false;
    }
    return !rows.isEmpty() && chain.dropsLateRow(asked, window.withRows(rows), states);
  }

  @Override
  public void notice(String message) {}

  @Override
  public void write(String output, Timetable rows) {}
}
