package dev.tidetable.internal.plan;

import dev.tidetable.function.Aggregate;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.function.TimedFunction;
import dev.tidetable.function.Windows;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.chain.StepName;
import dev.tidetable.internal.spi.Ordering;
import dev.tidetable.options.Late;
import dev.tidetable.options.Order;
import dev.tidetable.table.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Where a chain's rows are cut into windows. The first stage gets the input, and there is always
 * one.
 */
public final class Stages {
  private static final int UNUSED = -1;

  private final WindowSpec spec;
  private final List<StreamFunction<?>> steps;
  private final List<Stage> all = new ArrayList<>();
  private final boolean hasTimedSteps;

  private Stages(WindowSpec spec, Chain chain) {
    this.spec = spec;
    this.steps = chain.steps();
    this.hasTimedSteps = steps.stream().anyMatch(TimedFunction.class::isInstance);
  }

  /** It refuses windows that no step could use as they were meant. */
  public static Stages of(WindowSpec spec, Chain chain) {
    Stages stages = new Stages(spec, chain);
    stages.divide();
    return stages;
  }

  public List<Stage> all() {
    return all;
  }

  public boolean hasTimedSteps() {
    return hasTimedSteps;
  }

  /** Whether anything happens by stream time. */
  public boolean usesStreamTime() {
    return hasTimedSteps || all.stream().anyMatch(stage -> !stage.windows().countsRows());
  }

  /** The position of the stage whose windows a run counts: the first that has any. */
  public int counted() {
    return all.size() > 1 && all.getFirst().streams() ? 1 : 0;
  }

  /** That of the stage whose windows decide which rows of the input are late. */
  public int judgesLateness() {
    boolean passesLateRowsOn =
        steps.subList(0, all.getFirst().to()).stream()
            .allMatch(step -> step.takesLateRows() && !(step instanceof TimedFunction));
    return passesLateRowsOn ? counted() : 0;
  }

  /**
   * Whether rows are taken to be in order as they come. Out of order they would make a step that
   * goes by time invent values, so it gets them sorted, or they are late.
   */
  public boolean takesRowsAsTheyCome() {
    return spec.order() == Order.ARRIVAL
        && steps.stream()
            .allMatch(step -> step.takesLateRows() || !(step instanceof TimedFunction));
  }

  /** Whether a late row reaches the steps. One whose time window has closed never does. */
  public boolean keepsLateRows() {
    return spec.late() == Late.KEEP && all.get(judgesLateness()).windows().countsRows();
  }

  /** Whether a timer can change a result, so that it must not run out during a backlog. */
  public boolean timesSilence() {
    return usesStreamTime()
        || spec.forgetAfter() != null
        || (spec.maxWait() != null && !all.getLast().isRowWise());
  }

  /** What readers have to do for the order of the rows. */
  Ordering ordering(Chain chain, boolean resumes) {
    boolean byTime = spec.order() == Order.TIME;
    // A wake-up between two rows that come in the wrong order is a result that a file would not
    // give.
    boolean losesNone = keepsLateRows() && chain.takesLateRows() && !hasTimedSteps;
    boolean looksAhead =
        Objects.requireNonNullElse(
            spec.options().find(WindowSpec.LOOK_AHEAD), !(resumes && losesNone));
    return new Ordering(
        spec.groupBy(),
        byTime && (!losesNone || chain.combinesRows()),
        byTime && looksAhead,
        timesSilence());
  }

  private void divide() {
    int runsCut = runsCut();
    int from = 0;
    for (int to = 1; to <= steps.size(); to++) {
      if (to == steps.size() || to == runsCut || steps.get(to).windows().isPresent()) {
        all.add(stage(from, to, from == runsCut));
        from = to;
      }
    }
    if (runsCut == UNUSED && (hasTimedSteps || hasWindowStep())) {
      Windows unused = spec.windows();
      refuseUnused(unused.session() != null, "--session");
      refuseUnused(unused.offset() != null, "--offset");
      refuseUnused(unused.closed() != null, "--closed");
      refuseUnused(unused.duration() != null && hasWindowStep(), "--duration");
      refuseUnused(spec.maxWait() != null && hasWindowStep(), "--max-wait");
    } else if (runsCut == UNUSED) {
      all.set(0, new Stage(Stage.Cut.BY_RUN, spec.windows(), 0, steps.size(), steps.size()));
    }
    refuseUnused(runsCut == UNUSED && spec.windows().step() != null, "--step");
    refuseUnused(runsCut == UNUSED && spec.windows().empty() == Windows.Empty.KEEP, "--empty keep");
  }

  private Stage stage(int from, int to, boolean isRuns) {
    int perWindow = from;
    while (perWindow < to && steps.get(perWindow).rowWise()) {
      perWindow++;
    }
    Optional<Windows> asked = steps.get(from).windows();
    if (asked.isPresent()) {
      try {
        WindowRules.checkParameters(asked.get());
      } catch (UsageException e) {
        throw new UsageException(name(from) + ": " + e.getMessage());
      }
      return checked(new Stage(Stage.Cut.BY_STEP, asked.get(), from, to, perWindow));
    }
    if (isRuns) {
      return new Stage(Stage.Cut.BY_RUN, spec.windows(), from, to, perWindow);
    }
    // Only --windows goes by this size.
    Integer rows = to == steps.size() ? spec.windows().rows() : null;
    return new Stage(Stage.Cut.NONE, Windows.ofRows(rows == null ? 1 : rows), from, to, perWindow);
  }

  private Stage checked(Stage stage) {
    if (stage.windows().closed() == Windows.Closed.RIGHT
        && !all.isEmpty()
        && givesStartsClosedRight(all.getLast())) {
      throw new UsageException(
          "window: the results before it are dated by their windows' starts, so with closed=right"
              + " the first of each would count in the window before; leave closed=right out here");
    }
    for (int step = stage.from(); step < stage.perWindow(); step++) {
      if (stage.overlaps() && needsEachRowOnce(step)) {
        throw new UsageException(
            name(step)
                + " would get each row once for every window that has it; put it before window");
      }
    }
    return stage;
  }

  /**
   * The position of the step before which the run's own windows are cut: the first, or the one
   * after the last that goes by time.
   */
  private int runsCut() {
    int cut = UNUSED;
    int afterTimed = 0;
    boolean hasOwnWindows = false;
    boolean awaitsUse = false;
    for (int step = 0; step < steps.size(); step++) {
      if (steps.get(step).windows().isPresent()) {
        hasOwnWindows = true;
        awaitsUse = true;
      }
      if (!steps.get(step).rowWise()) {
        if (!hasOwnWindows && (awaitsUse || (cut != UNUSED && cut < afterTimed))) {
          throw new UsageException(
              "%s gives rows at times of its own, so %s needs its windows cut after that; put \"window duration=D then\" or \"window rows=N then\" right before %2$s"
                  .formatted(name(afterTimed - 1), name(step)));
        }
        cut = hasOwnWindows || cut != UNUSED ? cut : pastLeadingSteps(afterTimed, step);
        awaitsUse = false;
      } else if (steps.get(step) instanceof TimedFunction) {
        afterTimed = step + 1;
        hasOwnWindows = false;
      }
    }
    return cut;
  }

  /**
   * Sessions and whole windows are of the rows that a filter leaves. And overlapping windows would
   * give a step with a state the same rows again, out of order.
   */
  private int pastLeadingSteps(int from, int to) {
    Windows windows = spec.windows();
    if (windows.session() != null || (windows.countsRows() && windows.step() != null)) {
      return to;
    }
    int cut = from;
    for (int step = from; step < to && WindowRules.overlap(windows); step++) {
      cut = needsEachRowOnce(step) ? step + 1 : cut;
    }
    return cut;
  }

  private boolean givesStartsClosedRight(Stage stage) {
    return stage.windows().closed() == Windows.Closed.RIGHT
        && stage.perWindow() < stage.to()
        && steps.get(stage.perWindow()) instanceof Aggregate
        && steps.subList(stage.from(), stage.to()).stream()
            .noneMatch(TimedFunction.class::isInstance);
  }

  private boolean needsEachRowOnce(int step) {
    return !(steps.get(step) instanceof StatelessFunction)
        || !steps.get(step).namedOutputs().isEmpty();
  }

  private boolean hasWindowStep() {
    return steps.stream().anyMatch(step -> step.windows().isPresent());
  }

  private void refuseUnused(boolean isGiven, String option) {
    if (isGiven) {
      throw new UsageException(
          option
              + " is for the run's own windows, which no step here works on: each is row-wise"
              + (hasWindowStep()
                  ? ", or comes after a step window, which has its own parameters"
                  : ""));
    }
  }

  private String name(int step) {
    return StepName.shown(steps.get(step));
  }
}
