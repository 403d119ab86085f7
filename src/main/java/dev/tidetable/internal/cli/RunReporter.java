package dev.tidetable.internal.cli;

import dev.tidetable.internal.spi.Source;
import dev.tidetable.internal.text.Durations;
import dev.tidetable.internal.text.Terminal;
import dev.tidetable.options.Order;
import dev.tidetable.processor.RunListener;
import dev.tidetable.processor.RunSummary;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Shows a run on standard error: its notices, a status line or progress bar, and its closing
 * summary.
 */
final class RunReporter implements RunListener, AutoCloseable {
  private static final long ON_TERMINAL_MILLIS = 500;
  private static final long IN_LOG_MILLIS = 10_000;

  private final String inputs;
  private final boolean live;
  private final boolean rewritesLine;
  private final ProgressLine progress;
  private volatile boolean started;
  private long shownAt = System.currentTimeMillis();
  private String shown = "";

  RunReporter(List<Source> inputs, boolean live, boolean printsResults, Order order) {
    this.inputs = inputs.stream().map(Source::name).collect(Collectors.joining(" and "));
    this.live = live;
    this.rewritesLine = Terminal.isStderr() && !(printsResults && Terminal.isStdout());
    // In time order, no result is printed before the last row is in.
    this.progress =
        new ProgressLine(inputs.getFirst(), rewritesLine || order == Order.TIME ? "running" : null);
  }

  @Override
  public void notice(String message) {
    Stderr.say(message);
  }

  @Override
  public void started() {
    started = true;
    if (live) {
      Stderr.say("running on " + inputs + "; Ctrl-C stops");
    }
  }

  @Override
  public void progress(long done, long total) {
    progress.at(done, live ? -1 : total);
  }

  /** In a log it comes seldom, and only if something has happened. */
  @Override
  public void status(RunSummary soFar) {
    long now = System.currentTimeMillis();
    if (!live || now - shownAt < (rewritesLine ? ON_TERMINAL_MILLIS : IN_LOG_MILLIS)) {
      return;
    }
    shownAt = now;
    String lag =
        soFar.lag().toSeconds() < 1 ? "" : "; event time is " + roughly(soFar.lag()) + " behind";
    if (rewritesLine) {
      Stderr.showStatus(soFar + lag);
    } else if (!soFar.toString().equals(shown)) {
      Stderr.say(soFar + lag);
    }
    shown = soFar.toString();
  }

  void explainOpenWindows(RunSummary summary) {
    if (summary.openWindows() > 0) {
      notice("an open time window gives its results once a later row or --drain closes it");
    } else if (summary.waiting() > 0) {
      notice(
          "rows wait for the next run or --drain: their window is not full, or earlier rows may"
              + " still come");
    }
  }

  void explainUnkeptRows(RunSummary summary) {
    if (summary.rejected() > summary.rejectedResults()) {
      notice("the rejected rows are left only in the input; --rejected FILE keeps them");
    }
  }

  /**
   * A detached job on a cluster has not started as far as this process knows, and has no summary.
   */
  void finish(RunSummary summary) {
    progress.close();
    if (started) {
      Stderr.say(summary.toString());
    }
  }

  @Override
  public void close() {
    progress.close();
    Stderr.clearStatus();
  }

  private static String roughly(Duration lag) {
    return Durations.format(
        lag.truncatedTo(
            lag.toDays() > 1
                ? ChronoUnit.DAYS
                : lag.toHours() > 1
                    ? ChronoUnit.HOURS
                    : lag.toMinutes() > 1 ? ChronoUnit.MINUTES : ChronoUnit.SECONDS));
  }
}
