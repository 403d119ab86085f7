package dev.tidetable.internal.engine;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.function.Windows;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.chain.StepName;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.List;

/**
 * Keeps a built-in from counting a row in a time window that an earlier step has moved it out of.
 */
final class TimeCheck {
  private final Chain chain;
  private final boolean[] isChecked;
  private final boolean[] hasItsEnd;

  TimeCheck(List<RunStage> stages, Chain chain) {
    this.chain = chain;
    List<StreamFunction<?>> steps = chain.steps();
    this.isChecked = new boolean[steps.size()];
    this.hasItsEnd = new boolean[steps.size()];
    for (RunStage stage : stages) {
      Windows windows = stage.plan.windows();
      // Of the steps that do not go by time, only a user's can move a row.
      boolean mayBeMoved = false;
      for (int step = stage.plan.from(); step < stage.plan.to(); step++) {
        boolean isBuiltIn = StepName.isBuiltIn(steps.get(step).getClass());
        isChecked[step] =
            mayBeMoved && isBuiltIn && !steps.get(step).rowWise() && !windows.countsRows();
        hasItsEnd[step] = windows.session() != null || windows.closed() == Windows.Closed.RIGHT;
        mayBeMoved |= !isBuiltIn;
      }
    }
  }

  void require(int step, Window window, Timetable rows) {
    if (!isChecked[step]) {
      return;
    }
    long first = TimeColumn.toNanos(window.start());
    long last = TimeColumn.toNanos(window.end()) - (hasItsEnd[step] ? 0 : 1);
    TimeColumn times = rows.times();
    for (int row = 0; row < times.size(); row++) {
      if (times.bits(row) < first || times.bits(row) > last) {
        throw new TidetableException(
            "%s got a row of %s in the window %s to %s, since a step before it moves rows to other times; cut the windows after that step, with \"then window duration=D then %1$s\""
                .formatted(
                    StepName.shown(chain.steps().get(step)),
                    times.instant(row),
                    window.start(),
                    window.end()));
      }
    }
  }
}
