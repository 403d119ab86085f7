package dev.tidetable.stream;

import dev.tidetable.internal.io.Endpoint;
import dev.tidetable.internal.io.SetAside;
import dev.tidetable.internal.io.StreamParts;
import dev.tidetable.internal.io.TableSink;
import dev.tidetable.internal.io.WindowReader;
import dev.tidetable.internal.window.Feed;
import dev.tidetable.internal.window.FeedRequest;
import dev.tidetable.internal.window.WindowSpec;
import dev.tidetable.options.Order;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** All that the kinds of stream share. {@code S} is the kind, so that its settings chain. */
abstract sealed class BaseStream<S extends EventStream> implements EventStream
    permits KafkaStream, FileStream, InMemoryStream, TestStream {
  private static final int PREVIEW_ROWS = 8;

  private int rows = WindowSpec.DEFAULT_ROWS;
  private @Nullable Duration duration;
  private StartAt start = StartAt.BEGINNING;
  private long rowsRead;
  private @Nullable WindowReader reader;

  abstract Endpoint endpoint();

  abstract S self();

  abstract void configure(ReadOptions options);

  /** How long a read waits for a full window. */
  Duration timeout() {
    return Duration.ZERO;
  }

  /** The order in which a read gives rows. */
  Order order(boolean byDuration) {
    return endpoint().readOptions().order();
  }

  /** Makes a window this many rows, for reads and for a processor. The default is 50. */
  public final S rows(int count) {
    requireUnread();
    rows = count;
    duration = null;
    spec(rows, null);
    return self();
  }

  /** Makes a window this long, on the clock and calendar of the zone in {@link #options}. */
  public final S duration(Duration length) {
    requireUnread();
    duration = length;
    spec(rows, length);
    return self();
  }

  /** Sets where the rows' times are, their zone, the columns' types and the order. */
  public final S options(ReadOptions options) {
    requireUnread();
    configure(options);
    return self();
  }

  @Override
  public final String name() {
    return endpoint().name();
  }

  @Override
  public void writeTimetable(Timetable table) {
    try (TableSink sink = endpoint().write()) {
      sink.write(sink.hasKeys() ? table.sortByTime() : table);
      sink.commit();
    }
  }

  @Override
  public final Timetable readTimetable() {
    if (reader == null) {
      reader = open(rows, duration);
    }
    Timetable window = reader.next(timeout());
    rowsRead += window.rowCount();
    return window;
  }

  @Override
  public final Timetable preview() {
    try (WindowReader ahead = open(Math.toIntExact(rowsRead + PREVIEW_ROWS), null)) {
      Timetable upToThere = ahead.next(Duration.ZERO);
      return upToThere.slice((int) Math.min(rowsRead, upToThere.rowCount()), upToThere.rowCount());
    }
  }

  @Override
  public final void seek(StartAt position) {
    stop();
    start = position;
    if (position instanceof StartAt.Last) {
      // The end is that of this moment, not of the next read.
      reader = open(rows, duration);
    }
  }

  @Override
  public final Schema schema() {
    try (Feed feed =
        endpoint().read(FeedRequest.everything(StartAt.BEGINNING, null), SetAside.logged())) {
      return feed.schema();
    }
  }

  @Override
  public void stop() {
    if (reader != null) {
      reader.close();
      reader = null;
    }
    rowsRead = 0;
  }

  @Override
  public final StreamParts parts() {
    return new StreamParts(endpoint(), rows, duration);
  }

  @Override
  public final String toString() {
    return getClass().getSimpleName() + " " + name();
  }

  final void requireUnread() {
    if (reader != null) {
      throw new UsageException(
          "the stream " + name() + " is being read; stop() it before changing its settings");
    }
  }

  private WindowSpec spec(int count, @Nullable Duration length) {
    return WindowSpec.forReading(
        count, length, endpoint().readOptions().zone(), order(duration != null));
  }

  private WindowReader open(int count, @Nullable Duration length) {
    return new WindowReader(
        endpoint(), spec(count, length), FeedRequest.everything(start, null), SetAside.logged());
  }
}
