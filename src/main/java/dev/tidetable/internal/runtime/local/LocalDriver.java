package dev.tidetable.internal.runtime.local;

import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.engine.EngineOutput;
import dev.tidetable.internal.engine.HeapStore;
import dev.tidetable.internal.engine.WindowEngine;
import dev.tidetable.internal.format.json.RowEvents;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.plan.Plan;
import dev.tidetable.internal.plan.RunSpec;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.runtime.Driver;
import dev.tidetable.internal.runtime.RunObserver;
import dev.tidetable.internal.spi.Feed;
import dev.tidetable.internal.spi.Origin;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.time.InstantSource;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Runs a plan in the calling thread. Its position and state last from call to call, in memory. */
public final class LocalDriver implements Driver {
  private final RunSpec spec;
  private final SetAside setAside;
  private @Nullable Feed feed;
  private @Nullable WindowEngine engine;
  private @Nullable RunObserver observer;
  private @Nullable ResultWriters writers;
  private @Nullable LocalCall call;

  public LocalDriver(RunSpec spec) {
    this.spec = spec;
    this.setAside =
        new SetAside(
            spec.outputs().rejected(),
            message -> observer().notice(message),
            (done, total) -> observer().progress(done, total));
    if (spec.first().source().manualClock().isPresent()) {
      spec.chain().checkPortable();
    }
  }

  @Override
  public Counts run(Goal goal, RunObserver follower) {
    try (LocalCall running = begin(goal, follower)) {
      boolean more = true;
      while (more && !follower.stopRequested()) {
        more = running.step();
      }
      return running.finish();
    }
  }

  /** Starts a call that its caller takes step by step. */
  public LocalCall begin(Goal goal, RunObserver follower) {
    if (call != null && call.hasFailed()) {
      throw new TidetableException(
          "this processor has failed, and only one between topics can go on from there; build a new"
              + " one");
    }
    observer = follower;
    Counts before = engine == null ? new Counts() : LocalCall.counts(engine, setAside);
    ResultWriters opened = new ResultWriters(spec, setAside);
    writers = opened;
    try {
      if (feed == null || engine == null) {
        OpenPlan open = OpenPlan.of(spec, setAside);
        feed = open.feed();
        engine = engineFor(open.plan());
      }
    } catch (RuntimeException e) {
      try (setAside;
          opened) {
        throw e;
      }
    }
    LocalCall started = new LocalCall(spec, goal, follower, feed, engine, opened, setAside, before);
    call = started;
    try {
      started.open();
    } catch (RuntimeException e) {
      started.close();
      throw e;
    }
    return started;
  }

  /** A shutdown hook and the program's own thread may both call it. */
  @Override
  public synchronized void close() {
    if (feed != null) {
      feed.close();
      feed = null;
    }
  }

  /** Under a test's clock, functions and state go through what they would on a cluster. */
  private WindowEngine engineFor(Plan plan) {
    return spec.first()
        .source()
        .manualClock()
        .map(clock ->
            new WindowEngine(
                spec.windows(),
                plan.chain().checkPortable().unpack(),
                StoredGroups.storedGroups(),
                new Results(),
                clock))
        .orElseGet(() ->
            new WindowEngine(
                spec.windows(),
                plan.chain(),
                new HeapStore(),
                new Results(),
                InstantSource.system()));
  }

  private RunObserver observer() {
    return Objects.requireNonNull(observer);
  }

  private final class Results implements EngineOutput {
    @Override
    public void results(String output, String groupId, Timetable results, Batch window) {
      Objects.requireNonNull(writers).write(output, groupId, results, window);
    }

    @Override
    public void rejectedByStep(String step, String groupId, Timetable rows, String reason) {
      keep(rows, row -> Origin.step(step), reason);
    }

    @Override
    public void rejected(String groupId, Batch rows, String reason) {
      keep(rows.rows(), row -> spec.origin(rows.places()[row]), reason);
    }

    @Override
    public void notice(String message) {
      observer().notice(message);
    }

    private void keep(Timetable rows, IntFunction<Origin> origin, String reason) {
      for (int row = 0; spec.outputs().rejected() != null && row < rows.rowCount(); row++) {
        setAside.keep(RowEvents.rejected(origin.apply(row), rows, row, null, reason));
      }
    }
  }
}
