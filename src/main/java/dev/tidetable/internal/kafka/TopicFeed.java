package dev.tidetable.internal.kafka;

import dev.tidetable.internal.format.lines.Chunk;
import dev.tidetable.internal.window.Feed;
import dev.tidetable.internal.window.FeedListener;
import dev.tidetable.internal.window.FeedRequest;
import dev.tidetable.table.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/** A whole topic, read in the calling thread with no Flink. */
public final class TopicFeed implements Feed {
  private final Topic topic;
  private final FeedListener listener;
  private final Cluster cluster;
  private final TopicFetcher fetcher;
  private final BrokerWatch watch;
  private final Schema schema;
  private final Map<Integer, Long> starts;
  private final Map<Integer, Long> positions = new HashMap<>();
  private @Nullable Map<Integer, Long> stops;

  public TopicFeed(Topic topic, RecordFormat format, FeedRequest request, FeedListener listener) {
    this.topic = topic;
    this.listener = listener;
    this.cluster = Cluster.of(topic);
    try {
      TopicSurvey survey = new TopicSurvey(cluster, topic);
      starts = survey.starts(request.from(), format);
      RecordFormat typed = survey.typed(format, request, starts);
      schema =
          new RecordDecoder(typed, request.columns())
              .decode(List.of(), Long.MAX_VALUE)
              .batch()
              .rows()
              .schema();
      fetcher = new TopicFetcher(topic, typed, request, survey.ends(), 1, false);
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
    TopicFetcher.Fetched fetched = fetcher.fetch();
    fetched.rejected().forEach(listener::rejected);
    listener.skipped(fetched.tombstones());
    positions.putAll(fetched.positions());
    if (stops != null) {
      listener.progress(sum(positions) - sum(starts), sum(stops) - sum(starts));
    }
    return new Chunk(fetched.batches(), fetched.watermark());
  }

  @Override
  public void stopAtPresentEnd(boolean stop) {
    stops = stop ? cluster.ends(topic.name(), IsolationLevel.READ_COMMITTED) : null;
    if (stops != null) {
      cover(stops.size());
      reportHiddenRows(cluster, topic.name(), stops, listener::notice);
    }
    fetcher.stopAt(stops);
  }

  /** Says so if the committed ends fall short of the real ones. */
  public static void reportHiddenRows(
      Cluster cluster, String topic, Map<Integer, Long> committedEnds, Consumer<String> notices) {
    if (sum(cluster.ends(topic, IsolationLevel.READ_UNCOMMITTED)) > sum(committedEnds)
        && cluster.ends(topic, IsolationLevel.READ_COMMITTED).equals(committedEnds)) {
      notices.accept(
          "an open transaction on "
              + topic
              + " hides its own rows and all written after it, until it commits or times out");
    }
  }

  @Override
  public boolean isLive() {
    return stops == null;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public void close() {
    watch.close();
    fetcher.close();
    cluster.close();
  }

  private void cover(int partitions) {
    for (int partition = positions.size(); partition < partitions; partition++) {
      long start = starts.getOrDefault(partition, 0L);
      positions.put(partition, start);
      fetcher.assign(partition, start);
      fetcher.stopAt(stops);
    }
  }

  private static long sum(Map<Integer, Long> offsets) {
    return offsets.values().stream().mapToLong(Long::longValue).sum();
  }
}
