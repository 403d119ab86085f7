package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.progress.InputProgress;
import dev.tidetable.internal.progress.Newest;
import dev.tidetable.internal.spi.ColumnSurvey;
import dev.tidetable.internal.spi.Feed;
import dev.tidetable.internal.spi.FeedListener;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.LocalTypes;
import dev.tidetable.internal.spi.RunTypes;
import dev.tidetable.table.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A whole topic, read in the calling thread with no Flink. */
public final class TopicFeed implements Feed {
  private final Topic topic;
  private final FeedRequest request;
  private final FeedListener listener;
  private final Cluster cluster;
  private final SameTopic sameTopic;
  private final BrokerWatch watch;
  private final RecordFormat format;
  private final Schema schema;
  private final SampledTypes sampled;
  private final Map<Integer, Long> starts;
  private final Map<Integer, ReadPosition> positions = new HashMap<>();
  private InputProgress.Report report = InputProgress.Report.UNHEARD;
  private RunTypes types = new LocalTypes();
  private Backlog backlog;
  private boolean looksAhead;
  private Newest newest = Newest.NONE;
  private @Nullable TopicFetcher fetcher;
  private @Nullable Backlog stopsAt;

  public TopicFeed(Topic topic, RecordFormat given, FeedRequest request, FeedListener listener) {
    this.topic = topic;
    this.request = request;
    this.listener = listener;
    this.cluster = Cluster.of(topic);
    try {
      sameTopic = new SameTopic(cluster, topic.name());
      TopicSurvey survey = new TopicSurvey(cluster, topic);
      backlog = Backlog.of(survey.ends());
      starts = survey.starts(request.from(), given);

      sampled = survey.typed(given, request, starts);
      format = sampled.format();
      schema = new TopicInput(topic, format, request).columns();
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
    watch = new BrokerWatch(topic, listener::notice);
    cover(starts.size());
  }

  @Override
  public Chunk poll() {
    cover(watch.check());
    TopicFetcher.Fetched fetched = sameTopic.next(fetcher()::fetch);
    if (fetched == null) {
      return new Chunk(List.of(), sameTopic.watermark());
    }
    fetched.rejected().forEach(listener::rejected);
    listener.skipped(fetched.tombstones());
    fetched.notices().forEach(listener::notice);
    positions.putAll(fetched.positions());
    newest = fetched.newest();
    report = fetched.report();
    if (stopsAt != null) {
      long total = stopsAt.countFrom(starts);
      listener.progress(total - stopsAt.countFrom(offsets(ReadPosition::offset)), total);
    }
    return new Chunk(fetched.batches(), fetched.controls(), fetched.watermark());
  }

  /** Reading starts anew from the present positions, as a run between topics does. */
  @Override
  public void lookAhead() {
    Backlog present = stopsAt == null ? present() : stopsAt;
    Map<Integer, Long> known = offsets(at -> Math.max(at.offset(), at.looked().offset()));
    if (present.countFrom(known) > 0) {
      present.reportLookAhead(known, listener::notice);
      closeFetcher();
      sameTopic.rewind();
      backlog = present;
      looksAhead = true;
      cover(present.ends().size());
    }
  }

  @Override
  public void stopAtPresentEnd(boolean stop) {
    stopsAt = stop ? present() : null;
    report = InputProgress.Report.UNHEARD;
    if (stopsAt != null) {
      cover(stopsAt.ends().size());
      if (!request.ordering().matters()) {
        stopsAt.reportHiddenRows(cluster, topic.name(), listener::notice);
      }
    }
    if (fetcher != null) {
      fetcher.stopAt(stopsAt);
    }
  }

  @Override
  public InputProgress.Report progress() {
    return report;
  }

  @Override
  public void hearOtherInputs(InputProgress.Report others) {
    fetcher().hearOtherInputs(others);
  }

  @Override
  public void share(RunTypes shared) {
    types = shared;
  }

  @Override
  public boolean isLive() {
    return stopsAt == null;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public ColumnSurvey survey() {
    return sampled.survey();
  }

  @Override
  public void close() {
    watch.close();
    closeFetcher();
    cluster.close();
  }

  /** Nothing goes on from here later, so rows that a transaction hides have to be waited for. */
  private Backlog present() {
    Backlog committed = Backlog.of(cluster, topic.name());
    return request.ordering().matters()
        ? committed.withOpenTransactions(cluster, topic.name(), listener::notice)
        : committed;
  }

  private TopicFetcher fetcher() {
    if (fetcher == null) {
      TopicFetcher opened =
          new TopicFetcher(
              new TopicInput(topic, format, request.lookingAhead(looksAhead)),
              types,
              backlog,
              0,
              1,
              false);
      fetcher = opened;
      opened.recall(newest);
      positions.forEach(opened::assign);
      opened.stopAt(stopsAt);
    }
    return fetcher;
  }

  private void closeFetcher() {
    if (fetcher != null) {
      fetcher.close();
      fetcher = null;
    }
  }

  private void cover(int partitions) {
    for (int partition = positions.size(); partition < partitions; partition++) {
      ReadPosition start = ReadPosition.at(starts.getOrDefault(partition, 0L));
      positions.put(partition, start);
      if (fetcher != null) {
        fetcher.assign(partition, start);
        fetcher.stopAt(stopsAt);
      }
    }
  }

  private Map<Integer, Long> offsets(ToLongFunction<ReadPosition> which) {
    Map<Integer, Long> offsets = new HashMap<>();
    positions.forEach((partition, position) -> offsets.put(partition, which.applyAsLong(position)));
    return offsets;
  }
}
