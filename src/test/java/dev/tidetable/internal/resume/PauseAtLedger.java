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
 * Pauses its own process, once, when a worker has read the ledger up to its own uncommitted
 * receipt: it has seen that it holds the lock, and is about to commit. Producers get the same
 * properties.
 */
public final class PauseAtLedger
    implements ConsumerInterceptor<byte[], byte[]>, ProducerInterceptor<byte[], byte[]> {
  static final String OPTION = "-Xinterceptor.classes=" + PauseAtLedger.class.getName();
  static final String PAUSING = "pausing before a commit";

  private static final AtomicBoolean PAUSED = new AtomicBoolean();

  @Override
  public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
    boolean inWorker = Thread.currentThread().getName().contains("Committer");
    for (ConsumerRecord<byte[], byte[]> record : records) {
      if (inWorker
          && "writer-0".equals(KafkaFixture.text(record.key()))
          && !PAUSED.getAndSet(true)) {
        System.err.println(PAUSING);
        Processes.command(List.of("sh", "-c", "kill -STOP " + ProcessHandle.current().pid())).run();
      }
    }
    return records;
  }

  @Override
  public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
    return record;
  }

  @Override
  public void onAcknowledgement(RecordMetadata record, Exception error) {}

  @Override
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}
}
