package dev.tidetable.internal.runtime.local;

import dev.tidetable.internal.spi.FeedListener;
import dev.tidetable.internal.spi.Rejected;
import java.util.Arrays;

/** Tells how far a run's inputs have been read as if they were one. */
final class SummedProgress {
  private final FeedListener run;
  private final long[] done;
  private final long[] totals;
  private boolean opening = true;

  SummedProgress(FeedListener run, int inputs) {
    this.run = run;
    this.done = new long[inputs];
    this.totals = new long[inputs];
  }

  /** Files are counted through as they are opened, and then again from the start. */
  void opened() {
    opening = false;
    Arrays.fill(done, 0);
    Arrays.fill(totals, 0);
  }

  FeedListener of(int input) {
    return done.length == 1 ? run : new Share(input);
  }

  private final class Share implements FeedListener {
    private final int input;

    Share(int input) {
      this.input = input;
    }

    @Override
    public void progress(long inputDone, long inputTotal) {
      done[input] = inputDone;
      totals[input] = inputTotal;
      // The size of a file is not known until it is opened, but it must not look as if all are
      // read.
      long unopened = opening && input < done.length - 1 ? 1 : 0;
      run.progress(
          Arrays.stream(done).sum(),
          Arrays.stream(totals).anyMatch(total -> total < 0)
              ? -1
              : Arrays.stream(totals).sum() + unopened);
    }

    @Override
    public void rejected(Rejected event) {
      run.rejected(event);
    }

    @Override
    public void notice(String message) {
      run.notice(message);
    }

    @Override
    public void skipped(int tombstones) {
      run.skipped(tombstones);
    }
  }
}
