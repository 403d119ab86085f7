package dev.tidetable.internal.cli;

import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidetable topic}. */
@Command(
    name = "topic",
    description = "Creates, deletes or lists Kafka topics.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "",
      "Examples:",
      "  tidetable topic create kafka://localhost:9092/readings --partitions 4",
      "  tidetable topic list kafka://localhost:9092"
    })
final class TopicCommand implements Runnable {
  @Parameters(
      index = "0",
      paramLabel = "create|delete|list",
      description = {
        "create makes a topic that keeps rows whatever their age.",
        "delete removes a topic with all its rows.",
        "list prints the names of the broker's topics."
      })
  String action;

  @Parameters(
      index = "1",
      paramLabel = "STREAM",
      description = "kafka://HOST:PORT/TOPIC, or for list kafka://HOST:PORT.")
  String location;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      order = 1,
      description = "For create. Default: 1.")
  int partitions = 1;

  @Mixin KafkaOptions kafka;

  @Override
  public void run() {
    switch (action) {
      case "create" -> create(kafka.topic(location).partitions(partitions));
      case "delete" -> delete(kafka.topic(location));
      case "list" -> list();
      default ->
          throw new UsageException(
              Spelling.unknown("action", action, List.of("create", "delete", "list")));
    }
  }

  private static void create(KafkaStream topic) {
    if (!topic.createTopic()) {
      throw new TidetableException("the topic " + topic.name() + " exists already");
    }
    Stderr.say("created " + topic.name());
  }

  private static void delete(KafkaStream topic) {
    if (!topic.deleteTopic()) {
      throw new TidetableException(
          "there is no topic "
              + topic.name()
              + "; \"tidetable topic list\" shows those that there are");
    }
    Stderr.say("deleted " + topic.name());
  }

  private void list() {
    String bootstrap = KafkaOptions.brokers(location);
    try (Cluster cluster = Cluster.of(new Topic(bootstrap, "any", kafka.properties()))) {
      cluster.topics().forEach(System.out::println);
    }
  }
}
