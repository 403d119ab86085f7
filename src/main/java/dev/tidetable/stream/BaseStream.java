package dev.tidetable.stream;

import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.runtime.local.SetAside;
import dev.tidetable.internal.runtime.local.WindowReader;
import dev.tidetable.internal.spi.Feed;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.OpaqueStream;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.internal.spi.StreamParts;
import dev.tidetable.options.Order;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** All that the kinds of stream share. {@code S} is the kind, so that its settings chain. */
abstract sealed class BaseStream<S extends EventStream> extends OpaqueStream implements EventStream
    permits KafkaStream, FileStream, InMemoryStream, TestStream, ConnectorStream {
  static final Duration USUAL_TIMEOUT = Duration.ofSeconds(5);

  private static final int PREVIEW_ROWS = 8;

  private int rows = WindowSpec.DEFAULT_ROWS;
  private @Nullable Duration duration;
  private StartAt start = StartAt.BEGINNING;
  private @Nullable WindowReader reader;

  abstract Source source();

  abstract Sink sink();

  abstract S self();

  abstract void configure(ReadOptions options);

  /** How long a read waits for a full window. */
  Duration timeout() {
    return Duration.ZERO;
  }

  /** The order in which a read gives rows. */
  Order order(boolean byDuration) {
    return source().readOptions().order();
  }

  @Override
  public final S rows(int count) {
    requireUnread();
    spec(count, null);
    rows = count;
    duration = null;
    return self();
  }

  @Override
  public final S duration(Duration length) {
    requireUnread();
    spec(rows, length);
    duration = length;
    return self();
  }

  @Override
  public final S options(ReadOptions options) {
    requireUnread();
    configure(options);
    return self();
  }

  @Override
  public final String name() {
    return source().name();
  }

  @Override
  public void writeTimetable(Timetable table) {
    try (SinkWriter sink = sink().write()) {
      sink.write(sink.hasKeys() ? table.sortByTime() : table);
      sink.commit();
    }
  }

  @Override
  public final Timetable readTimetable() {
    if (reader == null) {
      reader = open();
    }
    return reader.next(timeout());
  }

  @Override
  public final Timetable preview() {
    if (reader != null) {
      return reader.peek(PREVIEW_ROWS);
    }
    try (WindowReader ahead = open()) {
      return ahead.peek(PREVIEW_ROWS);
    }
  }

  @Override
  public final void seek(StartAt position) {
    stop();
    start = position;
    if (position instanceof StartAt.Last) {
      // The end is that of this moment, not of the next read.
      reader = open();
    }
  }

  @Override
  public final Schema schema() {
    try (Feed feed =
        source().read(FeedRequest.everything(StartAt.BEGINNING, null), SetAside.logged())) {
      return feed.schema();
    }
  }

  @Override
  public void stop() {
    if (reader != null) {
      reader.close();
      reader = null;
    }
  }

  @Override
  protected final StreamParts parts() {
    return new StreamParts(source(), sink(), rows, duration);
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
        count, length, source().readOptions().zone(), order(length != null));
  }

  private WindowReader open() {
    return new WindowReader(
        source(), spec(rows, duration), FeedRequest.everything(start, null), SetAside.logged());
  }
}
