package dev.tidetable.internal.connector.kafka;

import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.ByteUtils;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** How much of a topic's {@link TopicRules#room} the parts of a record take. */
final class RecordSizes {
  private RecordSizes() {}

  static long of(ProducerRecord<byte[], byte[]> record) {
    long bytes = of(record.key()) + of(record.value());
    for (Header header : record.headers()) {
      bytes += ofHeader(header.key(), header.value());
    }
    return bytes;
  }

  static long ofHeader(String name, byte @Nullable [] value) {
    return withLength(Utils.utf8Length(name)) + withLength((int) of(value));
  }

  static long of(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }

  private static long withLength(int bytes) {
    return (long) ByteUtils.sizeOfVarint(bytes) + bytes;
  }
}
