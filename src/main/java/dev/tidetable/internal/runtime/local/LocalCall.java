package dev.tidetable.internal.runtime.local;

import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.engine.Counts.Figure;
import dev.tidetable.internal.engine.Gatherer;
import dev.tidetable.internal.engine.WindowEngine;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.plan.RunSpec;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.runtime.RunObserver;
import dev.tidetable.internal.spi.Feed;
import dev.tidetable.internal.text.Amounts;
import dev.tidetable.options.Order;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** One run to a goal. Unless it is live, what it has written counts only once it is finished. */
public final class LocalCall implements AutoCloseable {
  private static final Duration LAST_READ = Duration.ofSeconds(1);

  private final RunSpec spec;
  private final Goal goal;
  private final RunObserver observer;
  private final Feed feed;
  private final WindowEngine engine;
  private final Gatherer gatherer;
  private final ResultWriters writers;
  private final SetAside setAside;
  private final Counts before;

  /** Whether a later call takes up the rows that wait, as a later start between topics would. */
  private final boolean leavesRows;

  private boolean live;
  private boolean begun;
  private boolean reachedEnd;
  private boolean caughtUp;
  private boolean finished;
  private boolean closed;
  private long readUpTo = Watermarks.NONE;

  LocalCall(
      RunSpec spec,
      Goal goal,
      RunObserver observer,
      Feed feed,
      WindowEngine engine,
      ResultWriters writers,
      SetAside setAside,
      Counts before) {
    this.spec = spec;
    this.goal = goal;
    this.observer = observer;
    this.feed = feed;
    this.engine = engine;
    this.writers = writers;
    this.setAside = setAside;
    this.before = before;
    this.gatherer = new Gatherer(spec.windows().groupBy(), 1, id -> 0);
    this.leavesRows = spec.first().source().manualClock().isPresent();
  }

  /** The figures of all calls so far. */
  static Counts counts(WindowEngine engine, SetAside setAside) {
    Counts counts = engine.counts().copy();
    counts.add(Figure.REJECTED, setAside.rejectedCount());
    counts.add(Figure.REJECTED_RESULTS, setAside.resultCount());
    counts.add(Figure.SKIPPED, setAside.skippedCount());
    return counts;
  }

  void open() {
    feed.stopAtPresentEnd(
        goal.untilEnd() || (goal.countsWindows() && !spec.first().source().waitsForRows()));
    if (spec.first().request().ordering().looksAhead()) {
      feed.lookAhead();
    }
    live = feed.isLive();
    if (live) {
      writers.forEach(ResultWriter::goLive);
    } else if (spec.windows().order() == Order.TIME) {
      writers.forEach(ResultWriter::sortFirst);
    }
    observer.started();
    begun = true;
    engine.setLive(live);
    engine.allow(goal.windows(), engine.heldBack());
  }

  /** Whether the engine has moved on by rows whose results were not all committed. */
  boolean hasFailed() {
    return begun && !finished;
  }

  /** Takes what the input has now. False once the goal is reached. */
  public boolean step() {
    if (engine.isDone()) {
      return false;
    }
    Feed.Chunk chunk = feed.poll();
    chunk.batches().forEach(gatherer::add);
    reachedEnd = chunk.watermark() >= Watermarks.END;
    caughtUp = chunk.batches().isEmpty();
    boolean gathers = !live && !goal.countsWindows() && chunk.controls().isEmpty();
    if (gathers && !reachedEnd && !gatherer.hasEnough()) {
      return true;
    }
    engine.take(gatherer.take(), chunk.controls(), reachedEnd ? atEnd() : chunk.watermark());
    readUpTo = reachedEnd ? readUpTo : Math.max(readUpTo, chunk.watermark());
    if (feed.isLive()) {
      engine.tick();
    }
    if (live) {
      flush();
    }
    observer.status(done());
    return !reachedEnd && !engine.isDone();
  }

  /** Commits the results, and gives this call's counts. */
  public Counts finish() {
    if (!reachedEnd && !goal.countsWindows() && !leavesRows) {
      runWaitingRows();
    }
    setAside.commit();
    writers.commit();
    finished = true;
    if (!reachedEnd && !engine.isDone() && !leavesRows) {
      observer.notice("stopped before the end of " + whatIsLeft());
    }
    return done();
  }

  @Override
  public void close() {
    boolean keeps = live && !finished && !closed;
    closed = true;
    try (setAside;
        writers) {
      if (keeps) {
        keepResults();
      }
    }
  }

  private Counts done() {
    return counts(engine, setAside).since(before);
  }

  private void flush() {
    writers.forEach(ResultWriter::flush);
    setAside.flush();
  }

  /** The run has failed, and each result so far is of a whole window. */
  private void keepResults() {
    try {
      if (!writers.areSound()) {
        setAside.flush();
        return;
      }
      flush();
    } catch (TidetableException | UncheckedIOException outputFailed) {
      // The failure that ended the run is the one to show.
      return;
    }
    long results = done().get(Figure.ROWS_OUT) - done().get(Figure.REJECTED_RESULTS);
    if (results > 0 && !leavesRows) {
      observer.notice(
          "kept the "
              + Amounts.of(results, "result")
              + " from before the failure. The run stops in "
              + whatIsLeft());
    }
  }

  private String whatIsLeft() {
    long waiting = engine.counts().get(Figure.WAITING);
    return spec.describeInputs()
        + (readUpTo < TimeColumn.MIN_NANOS || readUpTo > TimeColumn.MAX_NANOS
            ? ""
            : ", which was read up to "
                + TimeColumn.toInstant(readUpTo + 1).truncatedTo(ChronoUnit.MILLIS))
        + writers.newestTime().map(newest -> "; the newest result is of " + newest).orElse("")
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
    feed.stopAtPresentEnd(true);
    // A pipe has no end to look up, and is there when it has nothing to give.
    boolean pipe = feed.isLive();
    Instant giveUpAt = Instant.now().plus(LAST_READ);
    boolean more = true;
    while (more && Instant.now().isBefore(giveUpAt)) {
      more = step() && !(pipe && caughtUp);
    }
    // It has no rows in another order either, so a row-wise function can always have its rows.
    boolean rowWise = spec.chain().rowWise() && spec.windows().windows().countsRows();
    if (pipe && !reachedEnd && (caughtUp || rowWise)) {
      engine.advance(Watermarks.FINAL);
      reachedEnd = caughtUp;
    }
  }

  /** A run that nothing goes on from closes its time windows. */
  private long atEnd() {
    if (!leavesRows || goal.drain()) {
      return Watermarks.FINAL;
    }
    return goal.untilEnd() ? Watermarks.END : Watermarks.ALL;
  }
}
