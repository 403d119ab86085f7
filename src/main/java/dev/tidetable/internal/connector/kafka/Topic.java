package dev.tidetable.internal.connector.kafka;

import dev.tidetable.table.UsageException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * A topic, and how to reach it.
 *
 * @param properties the user's client properties. They hold secrets, so nothing prints or stores
 *     them.
 */
public record Topic(String bootstrap, String name, Map<String, String> properties)
    implements Serializable {
  public static final String SCHEME = "kafka://";

  public Topic {
    for (String server : bootstrap.split(",", -1)) {
      if (!server.matches("(\\[[0-9a-fA-F:.%\\w]+]|[\\w.-]+):\\d{1,5}")
          || Integer.parseInt(server.substring(server.lastIndexOf(':') + 1)) > 65_535) {
        throw new UsageException(
            server.contains("@")
                ? "a broker's address takes no user or password; put those in --kafka-config"
                : "the broker \"" + server + "\" is not HOST:PORT, such as localhost:9092");
      }
    }
    if (!name.matches("[a-zA-Z0-9._-]{1,249}") || name.equals(".") || name.equals("..")) {
      throw new UsageException(
          "\""
              + name
              + "\" is no topic name; use up to 249 letters, digits, dots, hyphens and"
              + " underscores");
    }
    properties = Map.copyOf(properties);
  }

  /** Another topic on the same cluster. */
  public Topic sibling(String other) {
    return new Topic(bootstrap, other, properties);
  }

  /** Whether one client serves both: the same brokers, with the same properties. */
  public boolean hasClientOf(Topic other) {
    return bootstrap.equals(other.bootstrap) && properties.equals(other.properties);
  }

  public Topic withProperties(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(properties);
    all.putAll(more);
    return new Topic(bootstrap, name, all);
  }

  public TopicPartition partition(int number) {
    return new TopicPartition(name, number);
  }

  @Override
  public String toString() {
    return SCHEME + bootstrap + "/" + name;
  }
}
