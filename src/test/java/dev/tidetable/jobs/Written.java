package dev.tidetable.jobs;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.KafkaFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** A result, as a program that knows nothing of Tidetable reads it. */
record Written(Instant time, JsonNode cells) {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

  static List<Written> inFile(Path file) {
    return Await.result(() -> Files.readAllLines(file)).stream()
        .map(line -> Await.result(() -> JSON.readTree(line)))
        .map(cells -> new Written(Instant.parse(cells.path("timestamp").asText()), cells))
        .toList();
  }

  static List<Written> inTopic(KafkaFixture kafka, String topic) {
    return kafka.readCommitted(topic).stream()
        .map(record ->
            new Written(
                Instant.ofEpochMilli(record.timestamp()),
                Await.result(() -> JSON.readTree(record.value()))))
        .toList();
  }
}
