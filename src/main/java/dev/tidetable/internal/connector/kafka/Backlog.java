package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.io.Pause;
import dev.tidetable.internal.progress.PresentEnd;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.text.Amounts;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;

/**
 * The records that a topic has when a run starts.
 *
 * @param askedAt by the clock, when {@code committed} was known
 * @param committed each partition's committed end at that moment
 * @param ends how far the run looks ahead, and where it stops if it is to stop
 * @param hiddenAfter for each partition in which an open transaction hides rows past those ends, a
 *     time that they are all later than
 * @param holdsMerge whether it is one of several inputs and had a record within --idle, so that a
 *     run which stops here leaves the others' later rows
 */
public record Backlog(
    long askedAt,
    Map<Integer, Long> committed,
    Map<Integer, Long> ends,
    Map<Integer, Long> hiddenAfter,
    boolean holdsMerge)
    implements Serializable {
  /** A producer that commits every second or so should not hold a scheduled run's rows back. */
  private static final Duration TRANSACTION_PATIENCE = Duration.ofSeconds(2);

  private static final long MANY_RECORDS = 10_000_000;

  /** What is committed now. */
  public static Backlog of(Cluster cluster, String topic) {
    return of(cluster.ends(topic, IsolationLevel.READ_COMMITTED));
  }

  public static Backlog of(Map<Integer, Long> committed) {
    return new Backlog(System.currentTimeMillis(), committed, committed, Map.of(), false);
  }

  /** Also what open transactions hide, for which a reader then waits. */
  public Backlog withOpenTransactions(Cluster cluster, String topic, Consumer<String> notices) {
    Map<Integer, Long> written = cluster.ends(topic, IsolationLevel.READ_UNCOMMITTED);
    if (!behind(awaitVisible(written, cluster, topic), written).isEmpty()) {
      notices.accept(hides(topic) + "; waiting for that, since they may be earlier than others");
    }
    return new Backlog(askedAt, committed, written, Map.of(), false);
  }

  /**
   * For a run that stops at the end and goes on later: also the rows that were on their way, as far
   * as a short wait brings them.
   */
  public Backlog withRowsUnderWay(Cluster cluster, TopicInput input, Consumer<String> notices) {
    Topic topic = input.topic();
    FeedRequest request = input.request();
    if (PresentEnd.waitsOut(request.maxDelay())) {
      long delay = request.maxDelay().toMillis();
      Pause.of(
          Duration.ofMillis(Math.clamp(askedAt + delay - System.currentTimeMillis(), 0, delay)));
    }
    Map<Integer, Long> written = cluster.ends(topic.name(), IsolationLevel.READ_UNCOMMITTED);
    Map<Integer, Long> visible = awaitVisible(written, cluster, topic.name());
    Map<Integer, Long> hidden = new HashMap<>();
    if (!behind(visible, written).isEmpty()) {
      notices.accept(
          hides(topic.name()) + "; rows that may be later than those wait for the next run");
      try (HiddenRows rows = new HiddenRows(topic, input.format(), request)) {
        for (int partition : behind(visible, written)) {
          hidden.put(
              partition,
              rows.laterThan(partition, offset(visible, partition), offset(written, partition)));
        }
      }
    }
    return new Backlog(
        askedAt,
        committed,
        visible,
        hidden,
        request.slot().isMerged()
            && hadRecord(cluster, topic.name(), written, request.options().get(FeedRequest.IDLE)));
  }

  /** Says so if an open transaction hides rows, which are then left out. */
  public void reportHiddenRows(Cluster cluster, String topic, Consumer<String> notices) {
    if (!behind(committed, cluster.ends(topic, IsolationLevel.READ_UNCOMMITTED)).isEmpty()
        && cluster.ends(topic, IsolationLevel.READ_COMMITTED).equals(committed)) {
      notices.accept(hides(topic));
    }
  }

  /** Says so if a first pass from these offsets will take a while. */
  public void reportLookAhead(Map<Integer, Long> starts, Consumer<String> notices) {
    if (countFrom(starts) >= MANY_RECORDS) {
      notices.accept(
          "looking ahead over "
              + Amounts.of(countFrom(starts), "event")
              + ", so that none of them is late; --no-look-ahead skips that");
    }
  }

  /** How many offsets lie between these and the ends. */
  public long countFrom(Map<Integer, Long> starts) {
    return ends.entrySet().stream()
        .mapToLong(end -> Math.max(0, end.getValue() - starts.getOrDefault(end.getKey(), 0L)))
        .sum();
  }

  long end(int partition) {
    return offset(ends, partition);
  }

  long committedEnd(int partition) {
    return offset(committed, partition);
  }

  /** This run has watched for a moment only, so it also goes by the records' own timestamps. */
  private boolean hadRecord(
      Cluster cluster, String topic, Map<Integer, Long> written, Duration within) {
    OffsetSpec since = OffsetSpec.forTimestamp(Math.max(0, askedAt - within.toMillis()));
    return !within.isZero()
        && (!behind(committed, written).isEmpty()
            || cluster
                .ask(() ->
                    cluster.offsets(
                        topic, written.keySet(), since, IsolationLevel.READ_UNCOMMITTED))
                .values()
                .stream()
                .anyMatch(offset -> offset >= 0));
  }

  /** The committed ends, once they have reached {@code written} or had their time to. */
  private Map<Integer, Long> awaitVisible(
      Map<Integer, Long> written, Cluster cluster, String topic) {
    long began = System.nanoTime();
    Map<Integer, Long> visible = committed;
    while (!behind(visible, written).isEmpty()
        && System.nanoTime() - began < TRANSACTION_PATIENCE.toNanos()) {
      Pause.of(Duration.ofMillis(20));
      visible = cluster.ends(topic, IsolationLevel.READ_COMMITTED);
    }
    return visible;
  }

  private static List<Integer> behind(Map<Integer, Long> visible, Map<Integer, Long> written) {
    return written.keySet().stream()
        .filter(partition -> offset(visible, partition) < offset(written, partition))
        .toList();
  }

  /** A partition that was added later had nothing. */
  private static long offset(Map<Integer, Long> offsets, int partition) {
    return offsets.getOrDefault(partition, 0L);
  }

  private static String hides(String topic) {
    return "an open transaction on "
        + topic
        + " hides its own rows and all written after it, until it commits or times out";
  }
}
