package dev.tidetable.internal.engine;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.plan.Stage;
import dev.tidetable.internal.plan.Stages;
import dev.tidetable.internal.plan.WindowSpec;
import java.util.List;

/** What the engine works out once from a run's options and steps. */
record EngineParts(
    WindowSpec spec, Chain chain, Stages plan, List<RunStage> stages, Deadlines deadlines) {
  static EngineParts of(WindowSpec spec, Chain chain) {
    Stages plan = Stages.of(spec, chain);
    List<RunStage> stages = RunStage.of(plan, spec, chain);
    return new EngineParts(
        spec, chain, plan, stages, new Deadlines(stages, chain, spec.closeAfter()));
  }

  /** Whether each row is in one window, which passes through the whole chain in one call. */
  boolean isOneCall() {
    Stage first = plan.all().getFirst();
    return !hasLastResults() && first.windows().step() == null && !first.keepsEmpty();
  }

  /** Whether anything but the first stage's windows can be left at the input's end. */
  boolean hasLastResults() {
    return stages.size() > 1 || plan.hasTimedSteps();
  }

  /** The stage whose windows --max-wait is about. */
  RunStage waitingStage() {
    for (RunStage stage : stages) {
      if (stage.plan.cut() == Stage.Cut.BY_RUN) {
        return stage;
      }
    }
    return stages.getFirst();
  }
}
