package dev.tidetable.internal.cli;

import dev.tidetable.internal.spi.Progress;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.internal.text.Terminal;
import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * A bar with rate and time left, once work on a terminal has gone on for a while. In a pipe it
 * shows nothing.
 */
final class ProgressLine implements Progress, AutoCloseable {
  private static final long AFTER_NANOS = 700_000_000;
  private static final int WIDTH = 79;

  private final boolean ofBytes;
  private final long startedAt = System.nanoTime();
  private final @Nullable String work;
  private @Nullable String task = "reading";
  private @Nullable Bar bar;

  /**
   * A file's progress is in bytes, and a topic's in events.
   *
   * @param work what is done with a file's rows once all are read; null for no bar meanwhile
   */
  ProgressLine(Source input, @Nullable String work) {
    this.work = work;
    this.ofBytes = !input.waitsForRows();
  }

  @Override
  public void at(long done, long total) {
    if (done >= total && total >= 0) {
      // Results may follow on the same terminal.
      close();
      task = work;
    } else if (task != null
        && Terminal.isStderr()
        && total > 0
        && System.nanoTime() - startedAt > AFTER_NANOS) {
      bar = bar == null ? new Bar(task, ofBytes, done, total) : bar;
      bar.shown.maxHint(total).stepTo(done);
    }
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.shown.close();
      bar = null;
      Stderr.clearStatus();
    }
  }

  /** Apart, so that a short command loads none of the library. */
  private static final class Bar {
    final ProgressBar shown;

    Bar(String task, boolean ofBytes, long done, long total) {
      shown =
          new ProgressBarBuilder()
              .setTaskName(task)
              .setInitialMax(total)
              .startsFrom(done, Duration.ZERO)
              .setStyle(ProgressBarStyle.ASCII)
              .setUnit(ofBytes ? " MB" : "k events", ofBytes ? 1 << 20 : 1000)
              .showSpeed()
              .setUpdateIntervalMillis(200)
              .setConsumer(new DelegatingProgressBarConsumer(Stderr::showStatus, WIDTH))
              .build();
    }
  }
}
