package dev.tidetable.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import dev.tidetable.testing.KafkaFixture;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Holds one output against its reference: each key's rows once, in order, by time and value. */
final class Check {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int SECONDS_END = "2024-01-01T00:00:00".length();

  private final Reference reference;
  private final @Nullable IntToLongFunction times;
  private final Reference.Rows[] expected;
  private final int[] seen;
  private final Map<String, String> row = new HashMap<>();
  private String second = "none yet";
  private long secondMillis;

  Check(Workload workload, Reference reference) {
    this(workload, reference, Workload::millis);
  }

  /** With other times than the workload's; null for a program that cannot set them. */
  Check(Workload workload, Reference reference, @Nullable IntToLongFunction times) {
    this.reference = reference;
    this.times = times;
    expected = new Reference.Rows[workload.keys()];
    Arrays.setAll(expected, key -> reference.expected().apply(workload.eventsOf(key)));
    seen = new int[expected.length];
  }

  /** Checks all committed records of a topic. */
  void topic(KafkaFixture kafka, String topic) throws IOException {
    kafka.awaitMarkers();
    try (var consumer = kafka.consumer(Map.of())) {
      List<TopicPartition> partitions = KafkaFixture.partitions(consumer, topic);
      consumer.assign(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      while (partitions.stream().anyMatch(part -> consumer.position(part) < ends.get(part))) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
          record(record);
        }
      }
    }
    complete();
  }

  /** Checks one record, and returns the number of the event that it answers. */
  int record(ConsumerRecord<byte[], byte[]> record) throws IOException {
    readJson(record.value());
    return next(new String(record.key(), UTF_8), record.timestamp());
  }

  /** Checks a CSV file, which must also be in time order as a whole. */
  void csv(Path file) throws IOException {
    try (CsvReader<NamedCsvRecord> lines = CsvReader.builder().ofNamedCsvRecord(file)) {
      long previous = Long.MIN_VALUE;
      for (NamedCsvRecord line : lines) {
        for (int i = 0; i < line.getFieldCount(); i++) {
          row.put(line.getHeader().get(i), line.getField(i));
        }
        long millis = millis(row.get("timestamp"));
        if (millis < previous) {
          throw new AssertionError("out of time order: " + row);
        }
        previous = millis;
        next(row.get("key"), millis);
      }
    }
    complete();
  }

  /** Checks a file of JSON objects that have their time and key as fields. */
  void jsonLines(Path file) throws IOException {
    try (BufferedReader lines = Files.newBufferedReader(file)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        readJson(line.getBytes(UTF_8));
        next(row.get("key"), millis(row.get("timestamp")));
      }
    }
    complete();
  }

  private void readJson(byte[] json) throws IOException {
    row.clear();
    try (JsonParser parser = JSON.createParser(json)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token.isScalarValue()) {
          row.put(parser.currentName(), parser.getText());
        }
      }
    }
  }

  /** Milliseconds as they are, or a date and time in UTC however its program spells that. */
  private long millis(String time) {
    if (time.length() < SECONDS_END) {
      return Long.parseLong(time);
    }
    if (!time.startsWith(second)) {
      second = time.substring(0, SECONDS_END);
      secondMillis =
          LocalDateTime.parse(second.replace(' ', 'T')).toEpochSecond(ZoneOffset.UTC) * 1000;
    }
    long millis = secondMillis;
    if (time.startsWith(".", SECONDS_END)) {
      int at = SECONDS_END + 1;
      for (int unit = 100; at < time.length() && Character.isDigit(time.charAt(at)); unit /= 10) {
        millis += (long) unit * Character.digit(time.charAt(at++), 10);
      }
    }
    return millis;
  }

  private int next(String key, long millis) {
    int index = Integer.parseInt(key.substring(Workload.KEY_PREFIX.length()));
    Reference.Rows rows = expected[index];
    int position = seen[index]++;
    if (position >= rows.events().length) {
      throw new AssertionError("a row too many for " + key + ": " + row);
    }
    int event = rows.events()[position];
    long rightMillis = times == null ? millis : times.applyAsLong(event);
    double right = rows.values()[position];
    double actual = reference.actual().applyAsDouble(row);
    boolean close =
        Double.isNaN(right)
            ? Double.isNaN(actual)
            : Math.abs(actual - right) <= reference.tolerance() * Math.max(1, Math.abs(right));
    if (!close || millis != rightMillis) {
      throw new AssertionError(
          "row %d of %s is %s at %d, and should be %s at %d: %s"
              .formatted(position, key, actual, millis, right, rightMillis, row));
    }
    return event;
  }

  private void complete() {
    for (int key = 0; key < seen.length; key++) {
      if (seen[key] != expected[key].events().length) {
        throw new AssertionError(
            "key %d has %d rows of %d".formatted(key, seen[key], expected[key].events().length));
      }
    }
  }
}
