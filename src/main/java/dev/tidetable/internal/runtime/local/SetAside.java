package dev.tidetable.internal.runtime.local;

import dev.tidetable.internal.spi.FeedListener;
import dev.tidetable.internal.spi.Progress;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.internal.text.Amounts;
import dev.tidetable.table.Timetable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the events that a reader in this thread rejects: it counts them, tells of the first few,
 * and keeps them if asked.
 */
public final class SetAside implements FeedListener, AutoCloseable {
  private static final int MOST_TOLD = 5;

  private final @Nullable Sink target;
  private final Consumer<String> notices;
  private final Progress progress;
  private @Nullable SinkWriter sink;
  private @Nullable SetAside ofResults;
  private long rejected;
  private long results;
  private long skipped;
  private boolean unflushed;

  /** With no target, the events stay only where they came from. */
  public SetAside(@Nullable Sink target, Consumer<String> notices, Progress progress) {
    this.target = target;
    this.notices = notices;
    this.progress = progress;
  }

  /** For the library's own reads, which tell the JDK's logger. */
  public static SetAside logged() {
    return new SetAside(null, SetAside::log, Progress.NONE);
  }

  /** Where notices go when nobody has asked for them. It prints even if no logging is set up. */
  public static void log(String message) {
    System.getLogger("dev.tidetable").log(System.Logger.Level.WARNING, message);
  }

  public long rejectedCount() {
    return rejected;
  }

  /** How many of those are results that the output could not take. */
  public long resultCount() {
    return results;
  }

  public long skippedCount() {
    return skipped;
  }

  @Override
  public void rejected(Rejected event) {
    rejected++;
    tell(rejected - results, "event", event);
    keep(event);
  }

  /** Takes a result that the output cannot. The first are told of, however many events were. */
  public void rejectedResult(Rejected result) {
    rejected++;
    tell(++results, "result", result);
    (ofResults == null ? this : ofResults).keep(result);
  }

  /** A result is in no input, so it is kept even if no place has been named for rejected events. */
  public void keepResultsIn(@Nullable Sink place) {
    if (target == null && ofResults == null && place != null) {
      ofResults = new SetAside(place, notices, progress);
    }
  }

  /** Keeps an event that has been counted and told of elsewhere. */
  public void keep(Rejected event) {
    if (target != null) {
      sink = sink == null ? target.write() : sink;
      sink.write(event);
      unflushed = true;
    }
  }

  @Override
  public void notice(String message) {
    notices.accept(message);
  }

  @Override
  public void skipped(int tombstones) {
    skipped += tombstones;
  }

  @Override
  public void progress(long done, long total) {
    progress.at(done, total);
  }

  /** For a run that has no end: keeps the events so far, whatever follows. */
  public void flush() {
    dropEarlierRows();
    if (sink != null && unflushed) {
      unflushed = false;
      sink.flush();
    }
    if (ofResults != null) {
      ofResults.flush();
    }
  }

  /** Ends the write. Another can begin only after {@link #close}. */
  public void commit() {
    if (ofResults != null) {
      ofResults.commit();
    }
    dropEarlierRows();
    if (sink != null) {
      unflushed = false;
      sink.commit();
    }
  }

  /** After the first few, each tenfold count is told of, so that a flood is never silent. */
  private void tell(long count, String kind, Rejected last) {
    if (count <= MOST_TOLD) {
      notices.accept("rejected " + last.describe());
    } else if (count % 100 == 0 && Long.toString(count).matches("10+")) {
      notices.accept(Amounts.of(count, kind) + " rejected so far, the last " + last.describe());
    }
  }

  private void dropEarlierRows() {
    // An earlier run's rejected rows would look like this one's.
    if (sink == null && target != null && target.replacesRows()) {
      sink = target.write();
      sink.write(Timetable.empty());
      unflushed = true;
    }
  }

  @Override
  public void close() {
    if (ofResults != null) {
      ofResults.close();
    }
    if (sink != null) {
      sink.close();
      sink = null;
    }
  }
}
