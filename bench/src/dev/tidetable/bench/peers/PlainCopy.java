package dev.tidetable.bench.peers;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The floor: one consumer and one transactional producer, with no parsing. */
public final class PlainCopy {
  private PlainCopy() {}

  public static void main(String[] args) {
    Job job = Job.of(args);
    Map<String, Object> reading = new HashMap<>(job.consumer());
    reading.putAll(Map.of("group.id", job.out(), "enable.auto.commit", false));
    Map<String, Object> writing = new HashMap<>(job.producer());
    writing.put("transactional.id", job.out());
    var deserializer = new ByteArrayDeserializer();
    var serializer = new ByteArraySerializer();
    try (var consumer = new KafkaConsumer<>(reading, deserializer, deserializer);
        var producer = new KafkaProducer<>(writing, serializer, serializer)) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(job.in()).stream()
              .map(info -> new TopicPartition(job.in(), info.partition()))
              .toList();
      consumer.assign(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      producer.initTransactions();
      for (boolean more = true; more; ) {
        producer.beginTransaction();
        long due = System.currentTimeMillis() + Job.COMMIT_MILLIS;
        while (more && System.currentTimeMillis() < due) {
          for (ConsumerRecord<byte[], byte[]> in : consumer.poll(Duration.ofMillis(100))) {
            producer.send(
                new ProducerRecord<>(
                    job.out(), in.partition(), in.timestamp(), in.key(), in.value()));
          }
          more = partitions.stream().anyMatch(part -> consumer.position(part) < ends.get(part));
        }
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        partitions.forEach(
            part -> offsets.put(part, new OffsetAndMetadata(consumer.position(part))));
        producer.sendOffsetsToTransaction(offsets, consumer.groupMetadata());
        producer.commitTransaction();
      }
    }
  }
}
