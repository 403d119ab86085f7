package dev.tidetable.internal.connector.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.spi.Origin;
import dev.tidetable.internal.spi.Rejected;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.SimpleRecord;

class RejectedRecordsTest {
  @Property(tries = 300, seed = "7")
  void anyEventFitsItsTopicAsKafkaMeasuresIt(@ForAll Random random) {
    int limit = 1000 + random.nextInt(1 << random.nextInt(20));
    boolean compacted = random.nextBoolean();
    List<Rejected.Header> headers =
        Stream.generate(() -> new Rejected.Header("né", bytes(random, limit)))
            .limit(random.nextInt(4))
            .toList();
    byte[] key = random.nextBoolean() ? null : bytes(random, limit);
    String reason = "€".repeat(bytes(random, limit).length);
    Rejected event =
        new Rejected(new Origin("in", 3, 42), 5, key, bytes(random, limit), headers, reason);

    ProducerRecord<byte[], byte[]> record =
        RejectedRecords.of(event, "t", new TopicRules(1, false, limit, -1, 0, compacted));

    SimpleRecord sent =
        new SimpleRecord(0, record.key(), record.value(), record.headers().toArray());
    for (Compression codec :
        List.of(Compression.NONE, Compression.lz4().build(), Compression.gzip().build())) {
      assertThat(MemoryRecords.withRecords(codec, sent).sizeInBytes()).isLessThanOrEqualTo(limit);
    }
    assertThat(record.headers().lastHeader("tidetable-offset").value()).asString().isEqualTo("42");
    assertThat(record.key() != null).isEqualTo(compacted || key != null);
    int differs = Arrays.mismatch(event.value(), record.value());
    if (record.headers().lastHeader("tidetable-cut") == null) {
      assertThat(differs).isEqualTo(-1);
      assertThat(record.headers().headers("né")).hasSameSizeAs(headers);
    } else {
      assertThat(differs).isIn(-1, record.value().length);
    }
  }

  private static byte[] bytes(Random random, int limit) {
    byte[] bytes = new byte[random.nextInt(random.nextInt(3) == 0 ? 2 * limit : 30)];
    random.nextBytes(bytes);
    return bytes;
  }
}
