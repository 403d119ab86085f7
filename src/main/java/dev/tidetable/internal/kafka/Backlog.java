package dev.tidetable.internal.kafka;

import dev.tidetable.internal.text.Amounts;
import dev.tidetable.internal.window.Pause;
import dev.tidetable.internal.window.PresentEnd;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.common.IsolationLevel;

/**
 * The records that a topic has when a run starts.
 *
 * @param askedAt by the clock, when {@code committed} was known
 * @param committed each partition's committed end at that moment
 * @param ends how far the run looks ahead, and where it stops if it is to stop
 * @param hidden the partitions in which an open transaction hides records past those ends
 */
public record Backlog(
    long askedAt, Map<Integer, Long> committed, Map<Integer, Long> ends, Set<Integer> hidden)
    implements Serializable {
  /** A producer that commits every second or so should not hold a scheduled run's rows back. */
  private static final Duration TRANSACTION_PATIENCE = Duration.ofSeconds(2);

  private static final long MANY_RECORDS = 10_000_000;

  /** What is committed now. */
  public static Backlog of(Cluster cluster, String topic) {
    return of(cluster.ends(topic, IsolationLevel.READ_COMMITTED));
  }

  static Backlog of(Map<Integer, Long> committed) {
    return new Backlog(System.currentTimeMillis(), committed, committed, Set.of());
  }

  /** Also what open transactions hide, for which a reader then waits. */
  public Backlog withOpenTransactions(Cluster cluster, String topic, Consumer<String> notices) {
    Map<Integer, Long> written = cluster.ends(topic, IsolationLevel.READ_UNCOMMITTED);
    if (!awaitVisible(written, cluster, topic).hidden.isEmpty()) {
      notices.accept(hides(topic) + "; waiting for that, since they may be earlier than others");
    }
    return new Backlog(askedAt, committed, written, Set.of());
  }

  /**
   * For a run that stops at the end and goes on later: also the rows that were on their way, as far
   * as a short wait brings them.
   */
  public Backlog withRowsUnderWay(
      Cluster cluster, String topic, Duration maxDelay, Consumer<String> notices) {
    if (PresentEnd.waitsOut(maxDelay)) {
      long waited = System.currentTimeMillis() - askedAt;
      Pause.of(Duration.ofMillis(Math.max(0, maxDelay.toMillis() - Math.max(0, waited))));
    }
    Backlog visible =
        awaitVisible(cluster.ends(topic, IsolationLevel.READ_UNCOMMITTED), cluster, topic);
    if (!visible.hidden.isEmpty()) {
      notices.accept(hides(topic) + "; rows that may be later than those wait for the next run");
    }
    return visible;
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
    return ends.getOrDefault(partition, 0L);
  }

  /** Up to the committed ends, once they have reached {@code written} or had their time to. */
  private Backlog awaitVisible(Map<Integer, Long> written, Cluster cluster, String topic) {
    long began = System.nanoTime();
    Map<Integer, Long> visible = committed;
    while (!behind(visible, written).isEmpty()
        && System.nanoTime() - began < TRANSACTION_PATIENCE.toNanos()) {
      Pause.of(Duration.ofMillis(20));
      visible = cluster.ends(topic, IsolationLevel.READ_COMMITTED);
    }
    return new Backlog(askedAt, committed, visible, behind(visible, written));
  }

  private static Set<Integer> behind(Map<Integer, Long> visible, Map<Integer, Long> written) {
    return written.keySet().stream()
        .filter(
            partition -> visible.getOrDefault(partition, 0L) < written.getOrDefault(partition, 0L))
        .collect(Collectors.toUnmodifiableSet());
  }

  private static String hides(String topic) {
    return "an open transaction on "
        + topic
        + " hides its own rows and all written after it, until it commits or times out";
  }
}
