package dev.tidetable.internal.resume;

import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Pauses its own process, once, between a look at the ledger and what that look has allowed.
 * Consumers and producers get the same properties.
 */
public final class PauseAtLedger
    implements ConsumerInterceptor<byte[], byte[]>, ProducerInterceptor<byte[], byte[]> {
  static final String PAUSING = "pausing at the ledger";

  private static final String SETTING = "pause.before";
  private static final AtomicBoolean PAUSED = new AtomicBoolean();

  enum Before {
    /** A worker has read the ledger up to its own uncommitted receipt. */
    COMMIT,
    /** A start has passed all its checks. */
    TAKEOVER;

    String[] options() {
      return new String[] {
        "--parallelism=1",
        "-Xinterceptor.classes=" + PauseAtLedger.class.getName(),
        "-X" + SETTING + "=" + this
      };
    }
  }

  private Before point;

  @Override
  public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
    boolean inWorker = Thread.currentThread().getName().contains("Committer");
    for (ConsumerRecord<byte[], byte[]> record : records) {
      if (point == Before.COMMIT
          && inWorker
          && "writer-0".equals(KafkaFixture.text(record.key()))) {
        pause();
      }
    }
    return records;
  }

  @Override
  public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
    if (point == Before.TAKEOVER && "run".equals(KafkaFixture.text(record.key()))) {
      pause();
    }
    return record;
  }

  @Override
  public void onAcknowledgement(RecordMetadata record, Exception error) {}

  @Override
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

  @Override
  public void configure(Map<String, ?> settings) {
    point = Before.valueOf((String) settings.get(SETTING));
  }

  @Override
  public void close() {}

  private static void pause() {
    if (!PAUSED.getAndSet(true)) {
      System.err.println(PAUSING);
      Processes.command(List.of("sh", "-c", "kill -STOP " + ProcessHandle.current().pid())).run();
    }
  }
}
