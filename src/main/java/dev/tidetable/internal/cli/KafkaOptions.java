package dev.tidetable.internal.cli;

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
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that can reach a broker. */
final class KafkaOptions {
  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      order = 80,
      description = "Kafka client properties, as for TLS or SASL.")
  @Nullable Path file;

  @Option(
      names = "-X",
      paramLabel = "NAME=VALUE",
      order = 81,
      description =
          "One Kafka client property. Others can see arguments, so keep secrets in the file.")
  List<String> given = new ArrayList<>();

  static boolean isTopic(String location) {
    return location.startsWith(Topic.SCHEME);
  }

  /** The brokers of {@code kafka://HOST:PORT}, in which the scheme may be left out. */
  static String brokers(String location) {
    return location.replaceFirst("^" + Topic.SCHEME, "").replaceFirst("/$", "");
  }

  /** The topic at {@code kafka://HOST:PORT/TOPIC}. */
  KafkaStream topic(String location) {
    int slash = location.indexOf('/', Topic.SCHEME.length());
    if (!isTopic(location) || slash < 0 || slash == location.length() - 1) {
      throw new UsageException(
          "a topic is named kafka://HOST:PORT/TOPIC, such as kafka://localhost:9092/readings");
    }
    return KafkaStream.of(
            location.substring(Topic.SCHEME.length(), slash), location.substring(slash + 1))
        .properties(properties());
  }

  Map<String, String> properties() {
    Properties properties = new Properties();
    if (file != null) {
      try (Reader in = Files.newBufferedReader(file)) {
        properties.load(in);
      } catch (IOException e) {
        throw new TidetableException(
            "--kafka-config: cannot read " + file + ": " + IoErrors.reason(e), e);
      } catch (IllegalArgumentException e) {
        throw new TidetableException(
            "--kafka-config: " + file + " has a backslash that should be doubled", e);
      }
    }
    for (String setting : given) {
      int equals = setting.indexOf('=');
      if (equals < 1) {
        throw new UsageException("-X takes NAME=VALUE, such as -X security.protocol=SSL");
      }
      properties.setProperty(setting.substring(0, equals), setting.substring(equals + 1));
    }
    return properties.stringPropertyNames().stream()
        .collect(Collectors.toMap(name -> name, properties::getProperty));
  }
}
