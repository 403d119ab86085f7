package dev.tidetable.internal.resume;

import static dev.tidetable.testing.KafkaFixture.text;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.loader.FunctionLoader;
import dev.tidetable.internal.runtime.flink.StoredState;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.assertj.core.api.Assertions;
import org.jspecify.annotations.Nullable;

/** A running sum for each key between two new topics, and a check that uses none of the product. */
final class SumRun {
  static final int PARTITIONS = 3;
  static final int KEYS = 12;

  private static final long FIRST_MILLIS = 1_700_000_000_000L;
  private static final int UNREADABLE_EVERY = 97;
  private static final ObjectMapper JSON = new ObjectMapper();

  /** How the output differs from one result, or one rejection, for each event. */
  record Verdict(int expected, int missing, int repeated, int wrong, int outOfOrder) {
    boolean isExact() {
      return missing + repeated + wrong + outOfOrder == 0;
    }
  }

  final KafkaFixture kafka;
  final String in;
  final String out = KafkaFixture.uniqueName("sums");
  final Path state;

  /**
   * If it is not null, it has every third of each key's events, and the results have two copies.
   */
  final @Nullable String secondIn;

  private volatile int events;

  SumRun(KafkaFixture kafka, Path dir) {
    this(kafka, dir, null);
  }

  SumRun(KafkaFixture kafka, Path dir, @Nullable String secondIn) {
    this.secondIn = secondIn;
    this.kafka = kafka;
    this.in = kafka.newTopic("readings", PARTITIONS);
    this.state = dir.resolve(out);
  }

  String name() {
    return in + "-to-" + out;
  }

  /** The next events, which from now on count as written. */
  synchronized List<ProducerRecord<byte[], byte[]>> next(int count) {
    events += count;
    return IntStream.range(events - count, events)
        .mapToObj(i ->
            secondIn != null && i / KEYS % 3 == 0
                ? KafkaFixture.event(secondIn, null, FIRST_MILLIS + i, "k" + i % KEYS, body(i))
                : KafkaFixture.event(
                    in, i % KEYS % PARTITIONS, FIRST_MILLIS + i, "k" + i % KEYS, body(i)))
        .toList();
  }

  SumRun append(int count) {
    kafka.produce(next(count));
    return this;
  }

  /** The arguments of {@code run}, for the command line or a cluster. */
  List<String> arguments(String... more) {
    List<String> all = new ArrayList<>(List.of("cumsum", "column=R"));
    if (secondIn != null) {
      all.addAll(List.of("then", "tee", "to=near", "then", "tee", "to=far"));
    }
    all.addAll(
        List.of(
            "--group-by", "key", "--rows", "10", "--in", kafka.uri(in), "--out", kafka.uri(out)));
    all.addAll(List.of("--state", state.toUri().toString(), "--on-error", "reject"));
    if (secondIn != null) {
      // Under another address, an output commits apart, as one on another cluster does.
      String far =
          "far=kafka://" + kafka.bootstrap() + "," + kafka.bootstrap() + "/" + out + "-far";
      all.addAll(
          List.of(
              "--in",
              kafka.uri(secondIn),
              "--out",
              "near=" + kafka.uri(out + "-near"),
              "--out",
              far));
    }
    all.addAll(List.of(more));
    return all;
  }

  Processes.Launch command(String... more) {
    List<String> all = arguments(more);
    all.add(0, "run");
    return Processes.cli(all);
  }

  /** The same run through the library. */
  ProcessorBuilder builder() {
    return builder(builtin("cumsum", "column=R"));
  }

  ProcessorBuilder builder(StreamFunction<?> function) {
    return EventStreamProcessor.builder(KafkaStream.of(kafka.bootstrap(), in), function)
        .output(KafkaStream.of(kafka.bootstrap(), out))
        .groupBy("key")
        .rows(10)
        .state(state.toUri().toString());
  }

  static StreamFunction<?> builtin(String... words) {
    try (FunctionLoader loader = new FunctionLoader(List.of())) {
      return loader.load(List.of(words)).get(0);
    }
  }

  SumRun runToEnd() {
    builder().build().runToEnd();
    return this;
  }

  String newestSnapshot() {
    try (StateFolder folder = new StateFolder(state.toString())) {
      return folder.newestSnapshot();
    }
  }

  StoredState stored() {
    return StoredState.read(newestSnapshot());
  }

  int committedResults() {
    return kafka.readCommitted(out).size();
  }

  /** Deletes a partition's events before an offset, as retention does. */
  void expire(int partition, long before) {
    var range = Map.of(new TopicPartition(in, partition), RecordsToDelete.beforeOffset(before));
    Await.result(() -> kafka.admin().deleteRecords(range).all().get());
  }

  /** The ids of those of the run's transactions that are open. */
  List<String> openTransactions() {
    return transactions().stream()
        .filter(listing -> listing.state() == TransactionState.ONGOING)
        .map(TransactionListing::transactionalId)
        .toList();
  }

  List<TransactionListing> transactions() {
    return Await.result(() -> kafka.admin().listTransactions().all().get()).stream()
        .filter(listing -> listing.transactionalId().contains(out))
        .toList();
  }

  boolean hasUncommittedResults() {
    return !ends(out, "read_committed").equals(ends(out, "read_uncommitted"));
  }

  Map<TopicPartition, Long> ends(String topic, String isolation) {
    try (var consumer = kafka.consumer(Map.of("isolation.level", isolation))) {
      return consumer.endOffsets(KafkaFixture.partitions(consumer, topic));
    }
  }

  Map<TopicPartition, Long> committedOffsets() {
    var group = kafka.admin().listConsumerGroupOffsets(name());
    Map<TopicPartition, Long> offsets = new HashMap<>();
    Await.result(() -> group.partitionsToOffsetAndMetadata().get())
        .forEach((partition, next) -> offsets.put(partition, next.offset()));
    return offsets;
  }

  String ledger() {
    return "_tidetable-run-" + name();
  }

  /** Waits for a live run to catch up, and checks what it wrote. */
  void awaitExact() {
    int unreadable = (int) IntStream.range(0, events).filter(SumRun::isUnreadable).count();
    kafka.awaitCommitted(out, events - unreadable);
    kafka.awaitCommitted(out + ".rejected", unreadable);
    assertExact();
  }

  void assertExact() {
    Verdict verdict = verdict();
    Assertions.assertThat(verdict.isExact()).as(verdict.toString()).isTrue();
  }

  Verdict verdict() {
    return verdict(out);
  }

  /** Of each output of results. */
  List<Verdict> verdicts() {
    return secondIn == null
        ? List.of(verdict())
        : List.of(verdict(), verdict(out + "-near"), verdict(out + "-far"));
  }

  private Verdict verdict(String topic) {
    long[] sums = new long[events];
    for (int i = 0; i < events; i++) {
      sums[i] = (i < KEYS ? 0 : sums[i - KEYS]) + (isUnreadable(i) ? 0 : value(i));
    }
    Set<Integer> seen = new HashSet<>();
    Map<String, Integer> lastOfKey = new HashMap<>();
    int repeated = 0;
    int wrong = 0;
    int outOfOrder = 0;
    for (ConsumerRecord<byte[], byte[]> result : kafka.readCommitted(topic)) {
      int i = (int) (result.timestamp() - FIRST_MILLIS);
      String key = text(result.key());
      long sum = Await.result(() -> JSON.readTree(result.value())).path("sum").asLong(-1);
      if (i >= events || isUnreadable(i) || sum != sums[i] || !key.equals("k" + i % KEYS)) {
        wrong++;
      } else if (!seen.add(i)) {
        repeated++;
      } else if (lastOfKey.merge(key, i, Math::max) != i) {
        outOfOrder++;
      }
    }
    for (ConsumerRecord<byte[], byte[]> event : kafka.readCommitted(out + ".rejected")) {
      long millis = Long.parseLong(text(event.headers().lastHeader("tidetable-timestamp").value()));
      int i = (int) (millis - FIRST_MILLIS);
      if (!isUnreadable(i) || !body(i).equals(text(event.value()))) {
        wrong++;
      } else if (!seen.add(i)) {
        repeated++;
      }
    }
    return new Verdict(events, events - seen.size(), repeated, wrong, outOfOrder);
  }

  private static String body(int i) {
    return isUnreadable(i) ? "garbled " + i : "{\"R\":" + value(i) + "}";
  }

  static long value(int i) {
    return i * 7919L % 1000 + 1;
  }

  private static boolean isUnreadable(int i) {
    return i % UNREADABLE_EVERY == UNREADABLE_EVERY - 1;
  }
}
