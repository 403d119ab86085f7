package dev.tidetable.internal.cli;

import dev.tidetable.internal.connector.kafka.KafkaConnector;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.io.IoErrors;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** The options of every command that can reach a broker. */
final class KafkaOptions {
  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      order = 80,
      description = "Kafka client properties, as for TLS or SASL.")
  List<String> files = new ArrayList<>();

  @Option(
      names = "-X",
      paramLabel = "NAME=VALUE",
      order = 81,
      description =
          "One Kafka client property. Others can see arguments, so keep secrets in the file.")
  List<String> given = new ArrayList<>();

  /** The brokers of {@code kafka://HOST:PORT}, in which the scheme may be left out. */
  static String brokers(String location) {
    return location.replaceFirst("^" + Topic.SCHEME, "").replaceFirst("/$", "");
  }

  /** The topic at {@code kafka://HOST:PORT/TOPIC}. */
  KafkaStream topic(String location) {
    Topic topic = KafkaConnector.topic(location, properties());
    return KafkaStream.of(topic.bootstrap(), topic.name()).properties(topic.properties());
  }

  /** For a command that reaches one cluster. */
  Map<String, String> properties() {
    if (files.size() > 1) {
      throw new UsageException("--kafka-config is given twice");
    }
    Map<String, String> properties =
        new HashMap<>(files.isEmpty() ? Map.of() : read(files.getFirst()));
    properties.putAll(overrides());
    return properties;
  }

  /** Those of -X. */
  Map<String, String> overrides() {
    Map<String, String> properties = new HashMap<>();
    for (String setting : given) {
      int equals = setting.indexOf('=');
      if (equals < 1) {
        throw new UsageException("-X takes NAME=VALUE, such as -X security.protocol=SSL");
      }
      properties.put(setting.substring(0, equals), setting.substring(equals + 1));
    }
    return properties;
  }

  /**
   * The topics that get the shared file and -X. One with a file of its own gets neither, since both
   * may hold another cluster's credentials.
   */
  List<CommandStream> sharers(List<CommandStream> streams, OptionValues config) {
    List<CommandStream> topics = streams.stream().filter(stream -> stream.takes("-X")).toList();
    List<CommandStream> sharers = topics.stream().filter(topic -> !config.hasOwn(topic)).toList();
    if (!given.isEmpty() && sharers.isEmpty()) {
      throw new UsageException(
          topics.isEmpty()
              ? "-X is for a topic"
              : "-X is for the topics that have no --kafka-config of their own; put the property in"
                  + " their files");
    }
    for (CommandStream topic : topics) {
      if (overrides().getOrDefault(topic.name(), "").contains("=")) {
        throw new UsageException(
            "-X names no stream; put the property in a file, and give --kafka-config "
                + topic.name()
                + "=FILE");
      }
    }
    if (!given.isEmpty() || config.shared() != null) {
      refuseStraying(sharers, topics.stream().filter(config::hasOwn).toList());
    }
    return sharers;
  }

  /**
   * A second topic of the cluster that has its own file must not get the other cluster's by
   * oversight.
   */
  private static void refuseStraying(List<CommandStream> sharers, List<CommandStream> others) {
    if (sharers.stream().map(KafkaOptions::cluster).distinct().count() < 2) {
      return;
    }
    for (CommandStream sharer : sharers) {
      for (CommandStream other : others) {
        if (cluster(sharer).equals(cluster(other))) {
          throw new UsageException(
              "%1$s is on the brokers of %2$s, but would get the properties that other brokers get; give --kafka-config %1$s=FILE too"
                  .formatted(sharer.name(), other.name()));
        }
      }
    }
  }

  private static String cluster(CommandStream topic) {
    return KafkaConnector.topic(topic.location(), Map.of()).bootstrap();
  }

  static Map<String, String> read(String file) {
    Properties properties = new Properties();
    try (Reader in = Files.newBufferedReader(Path.of(file))) {
      properties.load(in);
    } catch (IOException e) {
      throw new TidetableException(
          "--kafka-config: cannot read " + file + ": " + IoErrors.reason(e), e);
    } catch (IllegalArgumentException e) {
      throw new TidetableException(
          "--kafka-config: " + file + " has a backslash that should be doubled", e);
    }
    return properties.stringPropertyNames().stream()
        .collect(Collectors.toMap(name -> name, properties::getProperty));
  }
}
