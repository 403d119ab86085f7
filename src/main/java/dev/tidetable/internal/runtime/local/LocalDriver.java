package dev.tidetable.internal.runtime.local;

import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.engine.Counts.Figure;
import dev.tidetable.internal.engine.EngineOutput;
import dev.tidetable.internal.engine.Gatherer;
import dev.tidetable.internal.engine.GroupStore;
import dev.tidetable.internal.engine.WindowEngine;
import dev.tidetable.internal.format.json.RowEvents;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.plan.RunSpec;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.runtime.Driver;
import dev.tidetable.internal.runtime.RunObserver;
import dev.tidetable.internal.spi.Feed;
import dev.tidetable.internal.spi.ManualClock;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.text.Amounts;
import dev.tidetable.options.Order;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the window engine in the calling thread, for every pairing of streams but two topics. */
public final class LocalDriver implements Driver {
  private static final Duration LAST_READ = Duration.ofSeconds(1);

  private final RunSpec settings;
  private final WindowEngine engine;
  private final Gatherer gatherer;
  private final SetAside setAside;
  private final @Nullable ManualClock rehearsal;
  private @Nullable Feed feed;
  private @Nullable Call call;
  private boolean broken;

  public LocalDriver(RunSpec settings) {
    refuseWhatNeedsTopics(settings);
    this.settings = settings;
    this.gatherer = new Gatherer(settings.windows().groupBy(), 1, id -> 0);
    this.rehearsal = settings.input().manualClock().orElse(null);
    this.setAside =
        new SetAside(
            settings.rejected(),
            message -> current().observer.notice(message),
            (done, total) -> current().observer.progress(done, total));
    this.engine =
        rehearsal == null
            ? new WindowEngine(
                settings.windows(),
                settings.chain(),
                GroupStore.inMemory(),
                new Results(),
                InstantSource.system())
            : new WindowEngine(
                settings.windows(),
                settings.chain().checkPortable().unpack(),
                StoredGroups.storedGroups(),
                new Results(),
                rehearsal);
  }

  @Override
  public Counts run(Goal goal, RunObserver observer) {
    try (Call running = begin(goal, observer)) {
      boolean more = true;
      while (more && !observer.stopRequested()) {
        more = running.step();
      }
      return running.finish();
    }
  }

  /** Starts a call that its caller takes step by step. */
  public Call begin(Goal goal, RunObserver observer) {
    if (broken) {
      throw new TidetableException(
          "this processor has failed, and only one between topics can go on from there; build a new"
              + " one");
    }
    Call started = new Call(goal, observer);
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

  private Call current() {
    return Objects.requireNonNull(call);
  }

  private static void refuseWhatNeedsTopics(RunSpec settings) {
    RunSpec.Resumable options = settings.resumable();
    Map<String, Boolean> given =
        new TreeMap<>(
            Map.of(
                "--state",
                options.state() != null,
                "--fresh",
                options.fresh(),
                "--restore",
                options.restore() != null,
                "--checkpoint-every",
                options.checkpointEvery() != null,
                "--ui",
                options.uiPort() != 0));
    given.forEach((option, isGiven) -> {
      if (isGiven) {
        throw new UsageException(
            option + " is for a run from one Kafka topic to another, the only kind that resumes");
      }
    });
    for (Sink written :
        Stream.of(settings.output(), settings.rejected()).filter(Objects::nonNull).toList()) {
      if (settings.input().isChangedBy(written)) {
        throw new UsageException(
            "the run would write over its own input, "
                + settings.input().name()
                + "; name another output");
      }
    }
  }

  /** One run to a goal. Unless it is live, what it has written counts only once it is finished. */
  public final class Call implements AutoCloseable {
    private final Goal goal;
    private final RunObserver observer;
    private final Counts before = counts();
    private final @Nullable ResultWriter writer =
        settings.output() == null ? null : new ResultWriter(settings.output().write(), setAside);
    private boolean live;
    private boolean reachedEnd;
    private boolean caughtUp;
    private boolean finished;
    private long readUpTo = Watermarks.NONE;

    private Call(Goal goal, RunObserver observer) {
      this.goal = goal;
      this.observer = observer;
    }

    private void open() {
      feed = feed == null ? settings.input().read(settings.feed(), setAside) : feed;
      feed.stopAtPresentEnd(
          goal.untilEnd() || (goal.countsWindows() && !settings.input().waitsForRows()));
      if (settings.feed().ordering().looksAhead()) {
        feed.lookAhead();
      }
      live = feed.isLive();
      if (writer != null && live) {
        writer.goLive();
      } else if (writer != null && settings.windows().order() == Order.TIME) {
        writer.sortFirst();
      }
      observer.started();
      broken = true;
      engine.allow(goal.windows(), engine.heldBack());
    }

    /** Takes what the input has now. False once the goal is reached. */
    public boolean step() {
      Feed input = Objects.requireNonNull(feed);
      if (engine.isDone()) {
        return false;
      }
      Feed.Chunk chunk = input.poll();
      chunk.batches().forEach(gatherer::add);
      reachedEnd = chunk.watermark() >= Watermarks.END;
      caughtUp = chunk.batches().isEmpty();
      boolean gathers = !live && !goal.countsWindows() && chunk.controls().isEmpty();
      if (gathers && !reachedEnd && !gatherer.hasEnough()) {
        return true;
      }
      gatherer.take().forEach(engine::add);
      chunk.controls().forEach(engine::hear);
      engine.advance(reachedEnd ? atEnd() : chunk.watermark());
      readUpTo = reachedEnd ? readUpTo : Math.max(readUpTo, chunk.watermark());
      if (input.isLive()) {
        engine.tick();
      }
      if (live) {
        flush();
      }
      observer.status(counts().since(before));
      return !reachedEnd && !engine.isDone();
    }

    /** Commits the results, and gives this call's counts. */
    public Counts finish() {
      if (!reachedEnd && !goal.countsWindows() && rehearsal == null) {
        runWaitingRows();
      }
      setAside.commit();
      if (writer != null) {
        writer.commit();
      }
      broken = false;
      finished = true;
      if (!reachedEnd && !engine.isDone() && rehearsal == null) {
        observer.notice("stopped before the end of " + settings.input().name() + whatIsLeft());
      }
      return counts().since(before);
    }

    @Override
    public void close() {
      try (setAside;
          writer) {
        if (live && !finished) {
          keepResults();
        }
      }
    }

    private void flush() {
      if (writer != null) {
        writer.flush();
      }
      setAside.flush();
    }

    /** The run has failed, and each result so far is of a whole window. */
    private void keepResults() {
      finished = true;
      try {
        if (writer == null || writer.hasFailed()) {
          setAside.flush();
          return;
        }
        flush();
      } catch (TidetableException | UncheckedIOException outputFailed) {
        // The failure that ended the run is the one to show.
        return;
      }
      Counts done = counts().since(before);
      long results = done.get(Figure.ROWS_OUT) - done.get(Figure.REJECTED_RESULTS);
      if (results > 0 && rehearsal == null) {
        observer.notice(
            "kept the "
                + Amounts.of(results, "result")
                + " from before the failure. The run stops in "
                + settings.input().name()
                + whatIsLeft());
      }
    }

    private String whatIsLeft() {
      long waiting = engine.counts().get(Figure.WAITING);
      Instant newest = writer == null ? null : writer.newestTime();
      return (readUpTo < TimeColumn.MIN_NANOS || readUpTo > TimeColumn.MAX_NANOS
              ? ""
              : ", which was read up to "
                  + TimeColumn.toInstant(readUpTo + 1).truncatedTo(ChronoUnit.MILLIS))
          + (newest == null ? "" : "; the newest result is of " + newest)
          + ". Left unprocessed: "
          + (waiting > 0 ? Amounts.of(waiting, "row") + " that had been read, and " : "")
          + "all that is unread";
    }

    /**
     * A stopped run cannot resume, so the rows that wait should run. But they may wait for unread
     * ones, and would then give wrong results: they run only if the input's end is near.
     */
    private void runWaitingRows() {
      if (!live) {
        return;
      }
      Feed input = Objects.requireNonNull(feed);
      input.stopAtPresentEnd(true);
      // A pipe has no end to look up, and is there when it has nothing to give.
      boolean pipe = input.isLive();
      Instant giveUpAt = Instant.now().plus(LAST_READ);
      boolean more = true;
      while (more && Instant.now().isBefore(giveUpAt)) {
        more = step() && !(pipe && caughtUp);
      }
      // It has no rows in another order either, so a row-wise function can always have its rows.
      boolean rowWise = settings.chain().rowWise() && settings.windows().duration() == null;
      if (pipe && !reachedEnd && (caughtUp || rowWise)) {
        engine.advance(Watermarks.FINAL);
        reachedEnd = caughtUp;
      }
    }

    /**
     * A run that cannot resume closes its time windows. A rehearsal does what one between topics
     * would.
     */
    private long atEnd() {
      if (rehearsal == null || goal.drain()) {
        return Watermarks.FINAL;
      }
      return goal.untilEnd() ? Watermarks.END : Watermarks.ALL;
    }
  }

  private Counts counts() {
    Counts counts = engine.counts().copy();
    counts.add(Figure.REJECTED, setAside.rejectedCount());
    counts.add(Figure.REJECTED_RESULTS, setAside.resultCount());
    counts.add(Figure.SKIPPED, setAside.skippedCount());
    return counts;
  }

  private final class Results implements EngineOutput {
    @Override
    public void results(String groupId, Timetable results, long[] places) {
      ResultWriter writer = current().writer;
      if (writer != null) {
        writer.write(groupId, results, places);
      }
    }

    @Override
    public void rejected(String groupId, Batch rows, String reason) {
      for (int row = 0; settings.rejected() != null && row < rows.size(); row++) {

        setAside.keep(
            RowEvents.rejected(
                settings.input().origin(rows.places()[row]), rows.rows(), row, null, reason));
      }
    }

    @Override
    public void notice(String message) {
      current().observer.notice(message);
    }
  }
}
