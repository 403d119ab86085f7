package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.connector.kafka.Clients;
import dev.tidetable.internal.connector.kafka.ReadPosition;
import dev.tidetable.internal.connector.kafka.TopicFetcher;
import dev.tidetable.internal.engine.Gatherer;
import dev.tidetable.internal.engine.GroupedBatch;
import dev.tidetable.internal.engine.HeapGuard;
import dev.tidetable.internal.progress.InputProgress;
import dev.tidetable.internal.progress.Newest;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.runtime.flink.data.Failures;
import dev.tidetable.internal.runtime.flink.data.Parcel;
import dev.tidetable.table.TidetableException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.apache.flink.connector.base.source.reader.synchronization.FutureCompletingBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Fetches, parses and routes records beside the task's own thread, which must never block. */
final class FetchThread implements AutoCloseable {
  /**
   * What one fetch gave. Its rows and its offsets take effect together, so no row is held back at a
   * checkpoint.
   *
   * @param own how many partitions {@code watermark} speaks for, and their progress
   * @param tell whether the other readers are due to hear of that
   */
  record Delivery(
      List<Parcel> parcels,
      Map<Integer, ReadPosition> positions,
      long watermark,
      Newest newest,
      SourceEvents.Own own,
      boolean tell) {}

  /**
   * The other readers hear of this one's progress at most so often. A lone reader has only the
   * enumerator to tell.
   */
  private static final long TELL_NANOS = 25_000_000;

  private final SourceSpec spec;
  private final int reader;
  private final int lanes;
  private final FutureCompletingBlockingQueue<Delivery> deliveries =
      new FutureCompletingBlockingQueue<>(2);
  private final Queue<Consumer<TopicFetcher>> orders = new ConcurrentLinkedQueue<>();
  private final Thread thread = new Thread(this::run, "tidetable-fetcher");
  private final Gatherer gatherer;
  private final ControlRouter router;
  private final Map<Integer, ReadPosition> gatheredPositions = new HashMap<>();

  private long deliveredWatermark = Watermarks.NONE;

  private int partitions;
  private SourceEvents.@Nullable Own told;
  private long toldAt;
  private volatile @Nullable TopicFetcher fetcher;
  private volatile @Nullable Throwable failure;
  private volatile boolean closed;

  FetchThread(SourceSpec spec, int reader, int lanes) {
    this.spec = spec;
    this.reader = reader;
    this.lanes = lanes;
    ToIntFunction<String> laneOf = Parcel.lanes(Parcel.KEY_GROUPS, lanes);
    this.gatherer = new Gatherer(spec.request().ordering().groupBy(), lanes, laneOf);
    this.router = new ControlRouter(lanes, laneOf);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  void assign(Map<Integer, ReadPosition> positions, Newest newestBefore) {
    order(topic -> {
      topic.recall(newestBefore);
      positions.forEach(topic::assign);
      topic.stopAt(spec.goal().untilEnd() ? spec.backlog() : null);
      if (spec.goal().goesOnLater() && spec.request().ordering().matters()) {
        topic.leaveUnsettledRows();
      }
      partitions += positions.size();
    });
  }

  void hear(InputProgress.Report others) {
    order(topic -> topic.hear(others));
  }

  /** The next delivery, or null. A failure comes only after all that was fetched before it. */
  @Nullable Delivery poll() {
    Throwable thrown = failure;
    Delivery delivery = deliveries.poll();
    if (delivery == null && thrown != null) {
      if (thrown instanceof OutOfMemoryError) {
        throw Failures.inTask(HeapGuard.refusal("the run is"));
      }
      throw thrown instanceof TidetableException known
          ? Failures.inTask(known)
          : new IllegalStateException("reading " + spec.topic().name() + " failed", thrown);
    }
    return delivery;
  }

  CompletableFuture<Void> isAvailable() {
    return failure == null
        ? deliveries.getAvailabilityFuture()
        : FutureCompletingBlockingQueue.AVAILABLE;
  }

  void wakeTask() {
    deliveries.notifyAvailable();
  }

  @Override
  public void close() {
    closed = true;
    deliveries.wakeUpPuttingThread(0);
    order(topic -> {});
    try {
      thread.join(Clients.PATIENCE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void order(Consumer<TopicFetcher> order) {
    orders.add(order);
    TopicFetcher topic = fetcher;
    if (topic != null) {
      topic.wake();
    }
  }

  private void run() {
    try (TopicFetcher topic =
        new TopicFetcher(
            spec.topic(),
            spec.format(),
            spec.request(),
            spec.backlog(),
            reader,
            lanes,
            spec.goal().countsWindows())) {
      fetcher = topic;
      topic.hear(InputProgress.Report.UNHEARD);
      Delivery last = null;
      while (!closed) {
        for (Consumer<TopicFetcher> order = orders.poll(); order != null; order = orders.poll()) {
          order.accept(topic);
        }
        Delivery next = route(topic.fetch());
        if (last == null
            || !next.positions().isEmpty()
            || !next.parcels().isEmpty()
            || next.watermark() != last.watermark()
            || next.tell()) {
          deliveries.put(0, next);
          last = next;
        }
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      failure = e;
      wakeTask();
    }
  }

  private Delivery route(TopicFetcher.Fetched fetched) {
    fetched.batches().forEach(gatherer::add);

    gatheredPositions.putAll(fetched.positions());
    SourceEvents.Own own = new SourceEvents.Own(partitions, fetched.report());
    boolean setAside = !fetched.rejected().isEmpty() || fetched.tombstones() > 0;
    if (!setAside && fetched.controls().isEmpty() && waitsForMore(fetched)) {
      // The other readers still hear of the progress, or they would pause.
      return new Delivery(
          List.of(), Map.of(), deliveredWatermark, fetched.newest(), own, isNews(own));
    }
    List<Parcel> parcels = new ArrayList<>();
    gatherer.take().forEach(rows -> parcels.add(Parcel.of(rows)));
    if (setAside) {
      parcels.add(Parcel.of(GroupedBatch.EMPTY, fetched.rejected(), fetched.tombstones()));
    }
    parcels.addAll(router.route(fetched.controls()));
    Map<Integer, ReadPosition> positions = Map.copyOf(gatheredPositions);
    gatheredPositions.clear();
    deliveredWatermark = fetched.watermark();

    return new Delivery(parcels, positions, deliveredWatermark, fetched.newest(), own, isNews(own));
  }

  private boolean waitsForMore(TopicFetcher.Fetched fetched) {
    // The last watermark holds only for the partitions that there were then.
    return fetched.behind()
        && !gatherer.hasEnough()
        && !spec.goal().countsWindows()
        && fetched.watermark() < Watermarks.END
        && told != null
        && told.partitions() == partitions;
  }

  private boolean isNews(SourceEvents.Own own) {
    boolean news =
        told == null
            || told.partitions() != own.partitions()
            || (lanes > 1 && !told.equals(own) && System.nanoTime() - toldAt > TELL_NANOS);
    if (news) {
      told = own;
      toldAt = System.nanoTime();
    }
    return news;
  }
}
