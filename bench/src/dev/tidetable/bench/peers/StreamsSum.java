package dev.tidetable.bench.peers;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiFunction;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

/**
 * A running sum per key in Kafka Streams, in order of arrival. After the job's arguments come any
 * of {@code --all-columns}, {@code --live} and {@code --commit-every-100ms}.
 */
public final class StreamsSum {
  private static final String STORE = "sums";

  private final Map<Integer, Long> lastOffsets;
  private final CountDownLatch unfinished;

  private StreamsSum(Map<Integer, Long> lastOffsets) {
    this.lastOffsets = lastOffsets;
    this.unfinished = new CountDownLatch(Math.max(1, lastOffsets.size()));
  }

  public static void main(String[] args) throws InterruptedException {
    Job job = Job.of(args);
    List<String> flags = List.of(args);
    StreamsSum app = new StreamsSum(flags.contains("--live") ? Map.of() : lastOffsets(job));
    Topology topology =
        flags.contains("--all-columns")
            ? app.topology(job, Serdes.Double(), 0.0, (sum, event) -> sum + Json.readScore(event))
            : app.topology(job, Serdes.Long(), 0L, (sum, event) -> sum + Json.readR(event));
    int commitMillis = flags.contains("--commit-every-100ms") ? 100 : Job.COMMIT_MILLIS;
    try (KafkaStreams streams = new KafkaStreams(topology, settings(job, commitMillis))) {
      streams.setUncaughtExceptionHandler(failure -> {
        failure.printStackTrace();
        Runtime.getRuntime().halt(1);
        return null;
      });
      streams.start();
      app.unfinished.await();
    }
  }

  private static Properties settings(Job job, int commitMillis) {
    Properties settings = new Properties();
    settings.putAll(job.consumer());
    settings.putAll(job.producer());
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, job.out());
    settings.put(StreamsConfig.STATE_DIR_CONFIG, job.state().toString());
    settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, commitMillis);
    settings.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, Job.THREADS);
    // Room for every key, so that the changelog gets one record a key and commit.
    settings.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 256L << 20);
    return settings;
  }

  /** Kafka Streams has no notion of an end, so the program looks it up. */
  private static Map<Integer, Long> lastOffsets(Job job) {
    var bytes = new ByteArrayDeserializer();
    Map<Integer, Long> last = new HashMap<>();
    try (var consumer = new KafkaConsumer<>(new HashMap<>(job.consumer()), bytes, bytes)) {
      consumer
          .endOffsets(
              consumer.partitionsFor(job.in()).stream()
                  .map(info -> new TopicPartition(job.in(), info.partition()))
                  .toList())
          .forEach((partition, end) -> last.put(partition.partition(), end - 1));
    }
    last.values().removeIf(offset -> offset < 0);
    return last;
  }

  private <N extends Number> Topology topology(
      Job job, Serde<N> serde, N zero, BiFunction<N, byte[], N> add) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.addStateStore(
        Stores.keyValueStoreBuilder(Stores.inMemoryKeyValueStore(STORE), Serdes.String(), serde)
            .withCachingEnabled());
    builder.stream(job.in(), Consumed.with(Serdes.String(), Serdes.ByteArray()))
        .processValues(() -> new Summing<>(zero, add), STORE)
        .to(job.out(), Produced.with(Serdes.String(), Serdes.ByteArray()));
    return builder.build();
  }

  private final class Summing<N extends Number>
      implements FixedKeyProcessor<String, byte[], byte[]> {
    private final N zero;
    private final BiFunction<N, byte[], N> add;
    private FixedKeyProcessorContext<String, byte[]> context;
    private KeyValueStore<String, N> sums;
    private long lastOffset;

    Summing(N zero, BiFunction<N, byte[], N> add) {
      this.zero = zero;
      this.add = add;
    }

    @Override
    public void init(FixedKeyProcessorContext<String, byte[]> newContext) {
      context = newContext;
      sums = context.getStateStore(STORE);
      lastOffset = lastOffsets.getOrDefault(context.taskId().partition(), -1L);
    }

    @Override
    public void process(FixedKeyRecord<String, byte[]> event) {
      N before = sums.get(event.key());
      N sum = add.apply(before == null ? zero : before, event.value());
      sums.put(event.key(), sum);
      context.forward(event.withValue(Json.writeSum(sum)));
      if (context.recordMetadata().orElseThrow().offset() == lastOffset) {
        unfinished.countDown();
      }
    }
  }
}
