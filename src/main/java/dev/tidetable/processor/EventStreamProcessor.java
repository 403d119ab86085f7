package dev.tidetable.processor;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.plan.RunSpec;
import dev.tidetable.internal.runtime.Driver;
import dev.tidetable.internal.runtime.flink.TopicDriver;
import dev.tidetable.internal.runtime.local.LocalDriver;
import dev.tidetable.internal.spi.ManualClock;
import dev.tidetable.stream.EventStream;
import dev.tidetable.table.UsageException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs a function on the windows of one stream, and writes its results to another. It has its own
 * position, and never moves or closes its streams. Each call goes on where the last one ended.
 *
 * <p>Between two Kafka topics it runs as a Flink job, writes each result exactly once, and keeps
 * its position and state in a folder, from which a later process goes on. With any other streams it
 * runs in the calling thread, and keeps them in memory.
 */
public final class EventStreamProcessor implements AutoCloseable {
  private final RunSpec settings;
  private final RunListener listener;
  private final Driver driver;
  private volatile RunSummary summary = RunSummary.of(new Counts());
  private @Nullable Run current;
  private boolean closed;
  private boolean stopRequested;

  EventStreamProcessor(RunSpec settings, RunListener listener) {
    this.settings = settings;
    this.listener = listener;
    this.driver = settings.resumes() ? new TopicDriver(settings) : new LocalDriver(settings);
  }

  /**
   * Starts to set up a processor. Its windows are those of {@code input}, unless the builder is
   * told otherwise.
   */
  public static ProcessorBuilder builder(EventStream input, StreamFunction<?> function) {
    return new ProcessorBuilder(input).then(function);
  }

  /** As above, with a name for {@code input}, as the first of several. */
  public static ProcessorBuilder builder(
      String name, EventStream input, StreamFunction<?> function) {
    return new ProcessorBuilder(name, input).then(function);
  }

  /**
   * Runs {@code windows} more windows. On Kafka it waits for their rows. On a test stream it
   * returns where Kafka would wait, and on other streams it ends with the rows.
   */
  public RunSummary execute(long windows) {
    return run(new Goal(false, false, requireSome(windows)));
  }

  /**
   * As {@link #execute}, but it also ends where the input ends now, with a short window if need be.
   */
  public RunSummary executeAvailable(long windows) {
    return run(new Goal(true, false, requireSome(windows)));
  }

  /**
   * Runs to where the input ends now. Between topics a time window stays open for the next call, so
   * that a scheduled run never cuts an hour in two.
   */
  public RunSummary runToEnd() {
    return run(new Goal(true, false, Goal.UNCOUNTED));
  }

  /**
   * As {@link #runToEnd}, but it closes every time window. That finishes a run between topics for
   * good.
   */
  public RunSummary drain() {
    return run(new Goal(true, true, Goal.UNCOUNTED));
  }

  /** Runs in the calling thread until another calls {@link #stop}, or a file ends. */
  public RunSummary run() {
    return run(Goal.UNTIL_STOPPED);
  }

  /**
   * Runs in the background until stopped. It returns once the run has passed its checks, and throws
   * if it has not.
   */
  public EventStreamProcessor start() {
    Run run = begin();
    Optional<ManualClock> clock = settings.first().source().manualClock();
    if (clock.isPresent()) {
      run.follow(clock.get(), (LocalDriver) driver);
    } else {
      run.inBackground(() -> driver.run(Goal.UNTIL_STOPPED, run));
    }
    return this;
  }

  /** Waits until the present run has ended, and throws what it failed with. */
  public RunSummary await() {
    Run run = present();
    if (run != null) {
      run.await();
    }
    return summary;
  }

  /**
   * Stops the present run, from any thread, and waits for that. Between topics it takes a
   * savepoint.
   */
  public RunSummary stop() {
    Run run = present();
    if (run != null) {
      run.stop();
    }
    return summary;
  }

  /**
   * Asks the present run, and any later one, to stop, without waiting. It suits a signal handler.
   */
  public synchronized void requestStop() {
    stopRequested = true;
    if (current != null) {
      current.requestStop();
    }
  }

  /** The figures of the present call so far, or of the last one. */
  public RunSummary summary() {
    return summary;
  }

  /**
   * Stops, and lets go of the input. A failure in the background that nobody has heard of is thrown
   * here.
   */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    try {
      stop();
    } finally {
      driver.close();
    }
  }

  private RunSummary run(Goal goal) {
    Run run = begin();
    run.here(() -> driver.run(goal, run));
    return summary;
  }

  private synchronized Run begin() {
    if (closed || (current != null && !current.hasEnded())) {
      throw new IllegalStateException(
          closed ? "the processor is closed" : "the processor is running; stop() it first");
    }
    current = new Run(listener, counts -> summary = counts);
    if (stopRequested) {
      current.requestStop();
    }
    return current;
  }

  private synchronized @Nullable Run present() {
    return current;
  }

  private static long requireSome(long windows) {
    if (windows < 1) {
      throw new UsageException("--windows must be 1 or more, not " + windows);
    }
    return Math.min(windows, Goal.UNCOUNTED - 1);
  }
}
