package dev.tidetable.internal.engine;

import dev.tidetable.function.TimedFunction;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.engine.Counts.Figure;
import dev.tidetable.internal.plan.Outputs;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.text.Amounts;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls the steps on a group's window, and passes on all that they give. */
final class ChainCalls implements Window.Listener {
  /** How a call went. */
  sealed interface Outcome {}

  record Results(Timetable rows) implements Outcome {}

  /** A number did not fit its type. The group's states are as they were. */
  record Overflow(String reason) implements Outcome {}

  private static final Timetable ONE_ROW =
      Timetable.of(TimeColumn.ofNanos(0), Schema.EMPTY, List.of());

  private final Chain chain;
  private final ZoneId zone;

  private final TimeCheck timeCheck;
  private final boolean survivesOverflow;
  private final Overflows overflows;
  private final EngineOutput output;
  private final Counts counts;
  private final Set<String> namedOutputs;

  /** What the present call has given besides its results. It counts only if the call succeeds. */
  private final List<BiConsumer<String, Batch>> given = new ArrayList<>();

  /** The states from before the present call, and the overflow for which it has to be undone. */
  private final Object[] before;

  private @Nullable Overflow overflow;
  private boolean canUndo;
  private boolean reportedRejection;
  private boolean noticed;

  ChainCalls(
      Chain chain,
      ZoneId zone,
      TimeCheck timeCheck,
      boolean survivesOverflow,
      Counts counts,
      EngineOutput output) {
    this.counts = counts;
    this.namedOutputs = chain.namedOutputs();
    this.chain = chain;
    this.zone = zone;
    this.timeCheck = timeCheck;
    this.survivesOverflow = survivesOverflow;
    this.output = output;
    this.overflows = new Overflows(chain);
    this.before = new Object[chain.steps().size()];
  }

  /** The window as a step gets it. */
  Window equip(Window window) {
    return window.withZone(zone).withListener(this);
  }

  /** Runs the whole chain on a window, as one call that {@link #deliver} completes. */
  Outcome apply(Window window, Group group) {
    given.clear();
    Object[] states = group.states(chain);
    System.arraycopy(states, 0, before, 0, states.length);
    overflow = null;
    canUndo = true;
    Timetable results = chain.apply(equip(window), states, this::callStep);
    if (overflow == null) {
      return new Results(results);
    }
    given.clear();
    System.arraycopy(before, 0, states, 0, states.length);
    return overflow;
  }

  /** One step's results for rows of an equipped window. What else it gives is passed on at once. */
  Timetable call(String id, Group group, int step, Window window, Timetable rows) {
    given.clear();
    canUndo = false;
    Timetable results = callStep(step, window, rows, group.states(chain));
    deliverGiven(id, group);
    return results;
  }

  /**
   * The same for a call with no rows. After an overflow, a row that stands for the window is
   * rejected.
   */
  Timetable call(String id, Group group, int step, Window window, Supplier<Timetable> work) {
    given.clear();
    Timetable results = Timetable.empty();
    try {
      results = work.get();
    } catch (TidetableException failure) {
      if (!survivesOverflow
          || !overflows.canGoOn(step, failure)
          || chain.steps().get(step) instanceof TimedFunction) {
        throw failure;
      }
      given.clear();
      reject(window.withGroupColumns(window.summary(1)), String.valueOf(failure.getMessage()));
    }
    deliverGiven(id, group);
    return results;
  }

  /** What results are ordered by, if they are not of one window of the input. */
  static Batch placed(long place) {
    return new Batch(ONE_ROW, new long[] {place});
  }

  private void deliverGiven(String id, Group group) {
    for (BiConsumer<String, Batch> more : given) {
      more.accept(id, placed(group.firstPlace));
    }
    given.clear();
  }

  /**
   * At an overflow the whole call is undone, so that no step keeps the value. Where that cannot be,
   * this step rejects the rows as any may.
   */
  private Timetable callStep(int step, Window window, Timetable rows, Object[] states) {
    timeCheck.require(step, window, rows);
    int givenBefore = given.size();
    try {
      return chain.applyStep(step, window, rows, states);
    } catch (TidetableException failure) {
      if (!survivesOverflow || !overflows.canGoOn(step, failure)) {
        throw failure;
      }
      given.subList(givenBefore, given.size()).clear();
      String reason = String.valueOf(failure.getMessage());
      int count = rows.rowCount();
      if (canUndo && overflows.canUndoBefore(step)) {
        overflow = new Overflow(reason);
      } else if (count > 1 && chain.steps().get(step).rowWise()) {
        // Halving finds the one row that is to blame.
        return Timetable.concat(
            List.of(
                callStep(step, window, rows.first(count / 2), states),
                callStep(step, window, rows.last(count - count / 2), states)));
      } else {
        reject(rows, reason);
      }
      return Timetable.empty();
    }
  }

  /** Passes on the last call's results, and what else it gave. */
  void deliver(String id, Timetable results, Batch window) {
    counts.add(Figure.ROWS_OUT, results.rowCount());
    output.results(Outputs.MAIN, id, results, window);
    for (BiConsumer<String, Batch> more : given) {
      more.accept(id, window);
    }
    given.clear();
  }

  @Override
  public void write(String name, Timetable rows) {
    if (!namedOutputs.contains(name)) {
      throw new TidetableException(
          "it writes to the output \"" + name + "\", so its namedOutputs() has to name that");
    }
    given.add((id, window) -> {
      counts.add(Figure.ROWS_OUT, rows.rowCount());
      output.results(name, id, rows, window);
    });
  }

  @Override
  public void reject(Timetable rows, String reason) {
    if (rows.isEmpty()) {
      return;
    }
    String step = chain.currentStep();
    given.add((id, window) -> {
      if (!reportedRejection) {
        reportedRejection = true;
        output.notice(step + " rejected " + Amounts.of(rows.rowCount(), "row") + ": " + reason);
      }
      counts.add(Figure.REJECTED, rows.rowCount());
      counts.add(Figure.REJECTED_BY_STEPS, rows.rowCount());
      output.rejectedByStep(step, id, rows, reason);
    });
  }

  @Override
  public void notice(String message) {
    if (!noticed) {
      noticed = true;
      output.notice(message);
    }
  }
}
