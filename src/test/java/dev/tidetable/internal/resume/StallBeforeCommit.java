package dev.tidetable.internal.resume;

import dev.tidetable.testing.Await;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Holds a job up, once, between a transaction's last record and its commit, until the broker has
 * timed that transaction out. The checkpoint then completes with results that Kafka has aborted. A
 * signal would have to hit a gap of milliseconds to do the same.
 *
 * <p>Consumers get the same properties as producers, so it is a consumer's interceptor too.
 */
public final class StallBeforeCommit
    implements ProducerInterceptor<byte[], byte[]>, ConsumerInterceptor<byte[], byte[]> {
  static final String STALLED = "stalled before a commit";
  static final int DIED = 77;

  private static final String INTERCEPT =
      "-Xinterceptor.classes=" + StallBeforeCommit.class.getName();
  private static final String DIE_AT_ONCE = "die.at.once";
  private static final String THEN_DIE = "stall.then.die";
  private static final Duration TIMEOUT = Duration.ofSeconds(4);
  private static volatile boolean stalled;

  private boolean transactional;
  private boolean thenDie;
  private boolean dieAtOnce;
  private volatile boolean hasResults;
  private volatile boolean expired;

  /** The options of a run that stalls, and with {@code thenDie} dies when its commit fails. */
  static String[] options(boolean thenDie) {
    return new String[] {
      INTERCEPT,
      "-Xtransaction.timeout.ms=" + TIMEOUT.toMillis(),
      "-X" + THEN_DIE + "=" + thenDie,
      // A second worker's own transaction could expire first, and keep the checkpoint from
      // completing.
      "--parallelism=" + (thenDie ? 1 : 2)
    };
  }

  /** The options of a command that dies as soon as its transaction has a record. */
  static List<String> dieAtFirstRecord() {
    return List.of(INTERCEPT, "-X" + DIE_AT_ONCE + "=true");
  }

  @Override
  public void configure(Map<String, ?> settings) {
    transactional = settings.get("transactional.id") != null;
    dieAtOnce = settings.containsKey(DIE_AT_ONCE);
    thenDie = "true".equals(settings.get(THEN_DIE));
  }

  @Override
  public void onAcknowledgement(RecordMetadata record, Exception error) {
    if (dieAtOnce) {
      Runtime.getRuntime().halt(DIED);
    }
    if (transactional
        && hasResults
        && error == null
        && record.topic().startsWith("_tidetable")
        && !stalled) {
      stalled = true;
      Await.sleep(TIMEOUT.plusSeconds(3));
      System.err.println(STALLED);
      expired = true;
    }
  }

  @Override
  public void close() {
    if (expired && thenDie) {
      Runtime.getRuntime().halt(DIED);
    }
  }

  @Override
  public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
    // The first transaction may hold only rejected events, which wait for no watermark.
    if (!record.topic().startsWith("_tidetable") && !record.topic().endsWith(".rejected")) {
      hasResults = true;
    }
    return record;
  }

  @Override
  public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
    return records;
  }

  @Override
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}
}
