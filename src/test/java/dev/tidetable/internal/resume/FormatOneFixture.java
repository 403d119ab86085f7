package dev.tidetable.internal.resume;

import static org.apache.flink.core.fs.Path.fromLocalFile;

import dev.tidetable.testing.Await;
import dev.tidetable.testing.KafkaFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/**
 * A state folder that release 0.1.0 wrote, and in ledger.txt the entries of its run's ledger. Of
 * the stored files only the two topic ids are replaced, since a broker makes those up.
 */
record FormatOneFixture(String name, String run) {
  static final Path RESOURCES = Path.of("src", "test", "resources");

  String in() {
    return run + "-in";
  }

  String out() {
    return run + "-out";
  }

  String ledger() {
    return "_tidetable-run-" + run;
  }

  /**
   * Puts both in place, for topics that exist. Without the receipts, it is as if the last
   * transaction had never been committed.
   */
  void install(KafkaFixture kafka, Path state, boolean withReceipts) throws IOException {
    var topics =
        Await.result(
            () -> kafka.admin().describeTopics(List.of(in(), out())).allTopicNames().get());
    UnaryOperator<String> withIds =
        json ->
            json.replaceFirst(
                    "(?<=\"inputTopicId\":\")[^\"]+", topics.get(in()).topicId().toString())
                .replaceFirst(
                    "(?<=\"outputTopicId\":\")[^\"]+", topics.get(out()).topicId().toString());
    Path folder = RESOURCES.resolve(name);
    FileUtils.copy(
        fromLocalFile(folder.resolve("state").toFile()), fromLocalFile(state.toFile()), false);
    Path manifest = state.resolve("run.json");
    Files.writeString(manifest, withIds.apply(Files.readString(manifest)));
    kafka.createTopic(ledger(), 1, Map.of("cleanup.policy", "compact"));
    kafka.produce(
        Files.readAllLines(folder.resolve("ledger.txt")).stream()
            .filter(line -> withReceipts || line.startsWith("run "))
            .map(line -> withIds.apply(line).split(" ", 2))
            .map(entry -> KafkaFixture.event(ledger(), 0, 0, entry[0], entry[1]))
            .toList());
  }

  void deleteTopics(KafkaFixture kafka) {
    Stream.of(in(), out(), out() + ".rejected", ledger())
        .filter(kafka.topics()::contains)
        .forEach(kafka::deleteTopic);
  }
}
