package dev.tidetable.internal.cli;

import dev.tidetable.internal.runtime.local.PresentRows;
import dev.tidetable.internal.runtime.local.SetAside;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.internal.text.Amounts;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Timetable;
import org.jspecify.annotations.Nullable;

/** One pass over the rows that a stream has now, with a progress bar and the bad rows set aside. */
final class Reading implements AutoCloseable {
  private final ProgressLine progress;
  private final SetAside setAside;
  private final PresentRows rows;

  Reading(Streams streams, Columns columns, StartAt from) {
    this(streams, columns, from, null);
  }

  /** {@code work} is as for {@link ProgressLine}. */
  Reading(Streams streams, Columns columns, StartAt from, @Nullable String work) {
    Source source = streams.source(streams.input());
    progress = new ProgressLine(source, work);
    setAside =
        new SetAside(streams.rejected().map(streams::sink).orElse(null), Stderr::say, progress);
    try (progress) {
      rows = new PresentRows(source, new FeedRequest(columns, from, streams.onError()), setAside);
    } catch (RuntimeException e) {
      setAside.close();
      throw e;
    }
  }

  /** The next rows, or null after the last. */
  @Nullable Timetable next() {
    return rows.next();
  }

  /** A table with the stream's columns and no rows. */
  Timetable header() {
    return Timetable.empty().conform(rows.schema());
  }

  boolean isLive() {
    return rows.isLive();
  }

  /** Keeps the rejected rows, and says how many records gave no row. */
  void finish() {
    setAside.commit();
    if (setAside.rejectedCount() + setAside.skippedCount() > 0) {
      Stderr.say(
          Amounts.of(setAside.rejectedCount())
              + " rejected"
              + (setAside.skippedCount() == 0
                  ? ""
                  : ", " + Amounts.of(setAside.skippedCount(), "tombstone") + " skipped"));
    }
  }

  @Override
  public void close() {
    progress.close();
    rows.close();
    setAside.close();
  }
}
