package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.spi.ColumnSurvey;
import dev.tidetable.internal.spi.Feed;
import dev.tidetable.internal.spi.FeedListener;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.options.OnError;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import java.io.File;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A file's rows, which come in time order already. If the file has grown by the next read, it goes
 * on.
 */
final class FileFeed implements Feed {
  private static final Duration BRIEFLY = Duration.ofMillis(20);

  private final FileEndpoint file;
  private final FeedRequest request;
  private final FeedListener listener;
  private final Queue<Rejected> rejected = new ConcurrentLinkedQueue<>();
  private final Set<String> told = new HashSet<>();
  private FileInput input;
  private long sizeWhenOpened;
  private long firstNewPlace;
  private long toSkip;
  private long totalBytes;
  private long rowsPassed;
  private boolean ended;
  private boolean grown;
  private @Nullable Future<@Nullable Batch> awaited;

  FileFeed(FileEndpoint file, FeedRequest request, FeedListener listener) {
    this.file = file;
    this.request = request;
    this.listener = listener;
    this.input = open();
    tellNotices();
    reportUnusedTypes();
    if (request.from() instanceof StartAt.Last last) {
      toSkip = Math.max(0, input.rowCount() - last.rows());
    }
  }

  @Override
  public Chunk poll() {
    if (ended && grown) {
      firstNewPlace = input.rowCount();
      input.close();
      input = open();
      grown = false;
      ended = false;
    }
    Batch batch = ended ? null : input.isLive() ? nextIfReady() : input.next();
    for (Rejected event = rejected.poll(); event != null; event = rejected.poll()) {
      listener.rejected(event);
    }
    if (awaited == null) {
      tellNotices();
    }
    if (batch == null) {
      ended = true;
      return new Chunk(List.of(), grown ? Watermarks.NONE : Watermarks.END);
    }
    if (batch.size() == 0) {
      return new Chunk(List.of(), Watermarks.NONE);
    }
    if (!input.isLive()) {
      rowsPassed += batch.size();
      listener.progress((long) (totalBytes * ((double) rowsPassed / input.rowCount())), totalBytes);
    }
    Batch wanted = request.deliver(unseen(batch));
    return new Chunk(
        wanted.size() == 0 ? List.of() : List.of(wanted),
        batch.rows().times().bits(batch.size() - 1));
  }

  /** A call reads the file as it is when the call starts, so even a growing one has an end. */
  @Override
  public void stopAtPresentEnd(boolean stop) {
    grown = size() != sizeWhenOpened;
  }

  @Override
  public boolean isLive() {
    return input.isLive();
  }

  @Override
  public Schema schema() {
    return input.schema();
  }

  @Override
  public ColumnSurvey survey() {
    return input.survey();
  }

  @Override
  public void close() {
    // A thread that waits on a pipe cannot be woken, and goes with the process.
    if (awaited == null) {
      input.close();
    }
  }

  private void tellNotices() {
    input.notices().stream().filter(told::add).forEach(listener::notice);
  }

  private FileInput open() {
    long size = size();
    rowsPassed = 0;
    Thread caller = Thread.currentThread();
    Consumer<Rejected> setAside =
        event -> {
          if (Thread.currentThread() == caller) {
            listener.rejected(event);
          } else {
            rejected.add(event);
          }
        };
    FileInput opened =
        FileInput.open(
            file.location(),
            System.in,
            file.readOptions(),
            request.columns(),
            request.onError() == OnError.REJECT ? setAside : null,
            (done, total) -> {
              totalBytes = total;
              listener.progress(done, total);
            });
    // Only now, so that a read that has failed is tried again and never taken for the end.
    sizeWhenOpened = size;
    return opened;
  }

  /** A misspelt name would leave the column that was meant with a type that was guessed. */
  private void reportUnusedTypes() {
    Schema given = file.readOptions().schema();
    Schema found = input.schema();
    for (String name : given.names()) {
      // The column of the rows' times is not among those found.
      boolean mayBeTime =
          name.equals(file.readOptions().time()) || given.type(name) == ColumnType.TIME;
      if (found.size() > 0
          && !request.slot().isMerged()
          && request.columns().reads(name)
          && !found.has(name)
          && !mayBeTime) {
        listener.notice("--schema: " + Spelling.unknown("column", name, found.names()));
      }
    }
  }

  private long size() {
    return new File(file.location()).length();
  }

  private Batch unseen(Batch batch) {
    int skipped = (int) Math.min(toSkip, batch.size());
    toSkip -= skipped;
    if (skipped == 0 && firstNewPlace == 0) {
      return batch;
    }
    return batch.take(
        IntStream.range(skipped, batch.size())
            .filter(row -> batch.places()[row] >= firstNewPlace)
            .toArray());
  }

  /**
   * A pipe is waited for in another thread, so that the clock and Ctrl-C still count in this one.
   */
  private @Nullable Batch nextIfReady() {
    if (awaited == null) {
      FutureTask<@Nullable Batch> task = new FutureTask<>(input::next);
      Thread thread = new Thread(task, "tidetable-pipe");
      thread.setDaemon(true);
      thread.start();
      awaited = task;
    }
    try {
      Batch batch = awaited.get(BRIEFLY.toMillis(), TimeUnit.MILLISECONDS);
      awaited = null;
      return batch;
    } catch (TimeoutException notYet) {
      return Batch.EMPTY;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException known ? known : new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TidetableException("interrupted", e);
    }
  }
}
