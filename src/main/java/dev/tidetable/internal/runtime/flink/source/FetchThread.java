package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.connector.kafka.Clients;
import dev.tidetable.internal.connector.kafka.ReadPosition;
import dev.tidetable.internal.connector.kafka.TopicFetcher;
import dev.tidetable.internal.engine.Gatherer;
import dev.tidetable.internal.engine.GroupedBatch;
import dev.tidetable.internal.engine.HeapGuard;
import dev.tidetable.internal.format.json.RowEvents;
import dev.tidetable.internal.plan.Merge;
import dev.tidetable.internal.progress.Control;
import dev.tidetable.internal.progress.InputProgress;
import dev.tidetable.internal.progress.Newest;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.resume.InputStart;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.Place;
import dev.tidetable.internal.runtime.flink.data.ControlRouter;
import dev.tidetable.internal.runtime.flink.data.Parcel;
import dev.tidetable.internal.spi.Origin;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.internal.spi.RunTypes;
import dev.tidetable.options.OnError;
import dev.tidetable.table.TidetableException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Fetches, parses and routes one input's records beside the task's own thread. */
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
  private final int rank;
  private final InputStart start;
  private final Deliveries deliveries;
  private final RunTypes types;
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

  private volatile boolean closed;

  FetchThread(
      SourceSpec spec, int rank, int reader, int lanes, Deliveries deliveries, RunTypes types) {
    this.types = types;
    this.rank = rank;
    this.start = spec.inputs().get(rank);
    this.deliveries = deliveries;
    this.spec = spec;
    this.reader = reader;
    this.lanes = lanes;
    ToIntFunction<String> laneOf = Parcel.lanes(Parcel.KEY_GROUPS, lanes);
    this.gatherer = new Gatherer(start.input().request().ordering().groupBy(), lanes, laneOf);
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
      topic.stopAt(spec.goal().untilEnd() ? start.backlog() : null);
      if (spec.goal().goesOnLater() && start.input().request().ordering().matters()) {
        topic.leaveUnsettledRows();
      }
      partitions += positions.size();
    });
  }

  void hear(SourceEvents.Others others) {
    order(topic -> {
      topic.hear(others.peers());
      topic.hearOtherInputs(others.otherInputs());
    });
  }

  @Override
  public void close() {
    closed = true;
    deliveries.release(rank);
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
            start.input(), types, start.backlog(), reader, lanes, spec.goal().countsWindows())) {
      fetcher = topic;
      topic.hear(InputProgress.Report.UNHEARD);
      if (spec.merge() != null) {
        topic.hearOtherInputs(InputProgress.Report.UNHEARD);
      }
      Delivery last = null;
      while (!closed && !deliveries.hasFailed()) {
        for (Consumer<TopicFetcher> order = orders.poll(); order != null; order = orders.poll()) {
          order.accept(topic);
        }
        Delivery next = route(topic.fetch());
        if (last == null
            || !next.positions().isEmpty()
            || !next.parcels().isEmpty()
            || next.watermark() != last.watermark()
            || next.tell()) {
          deliveries.put(next);
          last = next;
        }
      }
    } catch (TidetableException e) {
      deliveries.fail(e);
    } catch (OutOfMemoryError e) {
      deliveries.fail(HeapGuard.refusal("the run is"));
    } catch (InterruptedException | RuntimeException | Error e) {
      deliveries.fail(
          new IllegalStateException("reading " + spec.topic(rank).name() + " failed", e));
    }
  }

  private Delivery route(TopicFetcher.Fetched fetched) {
    List<Rejected> rejected = new ArrayList<>(fetched.rejected());
    fetched.batches().forEach(batch -> gather(batch, rejected));

    gatheredPositions.putAll(fetched.positions());
    SourceEvents.Own own = new SourceEvents.Own(rank, partitions, fetched.report());
    boolean setAside = !rejected.isEmpty() || fetched.tombstones() > 0;
    List<Control> controls = new ArrayList<>(fetched.controls());
    fetched.notices().forEach(message -> controls.add(new Control.Notice(message)));
    if (!setAside && controls.isEmpty() && waitsForMore(fetched)) {
      // The other readers still hear of the progress, or they would pause.
      return new Delivery(
          List.of(), Map.of(), deliveredWatermark, fetched.newest(), own, isNews(own));
    }
    List<Parcel> parcels = new ArrayList<>();
    gatherer.take().forEach(rows -> parcels.add(Parcel.of(rows)));
    if (setAside) {
      parcels.add(Parcel.of(GroupedBatch.EMPTY, rejected, fetched.tombstones()));
    }
    parcels.addAll(router.route(controls));
    Map<Integer, ReadPosition> positions = Map.copyOf(gatheredPositions);
    gatheredPositions.clear();
    deliveredWatermark = fetched.watermark();

    return new Delivery(parcels, positions, deliveredWatermark, fetched.newest(), own, isNews(own));
  }

  private void gather(Batch batch, List<Rejected> rejected) {
    Merge merge = spec.merge();
    Batch rows =
        merge == null
            ? batch
            : merge.conform(batch, (row, reason) -> rejected.add(misfit(row, reason)));
    if (rows.size() > 0) {
      gatherer.add(rows);
    }
  }

  private Rejected misfit(Batch row, String reason) {
    long place = Place.withinInput(row.places()[0], spec.inputs().size());
    Rejected event =
        RowEvents.rejected(
            new Origin(spec.topic(rank).name(), Place.partition(place), Place.offset(place)),
            row.rows(),
            0,
            null,
            reason);
    if (start.input().request().onError() == OnError.FAIL) {
      throw new TidetableException(event.describe() + "; --on-error reject sets such events aside");
    }
    return event;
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
            || (lanes * spec.inputs().size() > 1
                && !told.equals(own)
                && System.nanoTime() - toldAt > TELL_NANOS);
    if (news) {
      told = own;
      toldAt = System.nanoTime();
    }
    return news;
  }
}
