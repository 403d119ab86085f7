package dev.tidetable.internal.connector;

import dev.tidetable.internal.connector.file.FileConnector;
import dev.tidetable.internal.connector.kafka.KafkaConnector;
import dev.tidetable.internal.spi.Connector;
import dev.tidetable.table.UsageException;
import java.util.List;
import java.util.StringJoiner;

/** The kinds of stream, and the choice among them. */
public final class Connectors {
  /** A new kind is one more line here. Files come last, as they take what is left. */
  private static final List<Connector> ALL =
      List.of(
          new KafkaConnector(), // In the order in which they are asked.
          new FileConnector());

  private Connectors() {}

  public static Connector of(String location) {
    for (Connector connector : ALL) {
      if (connector.takes(location)) {
        return connector;
      }
    }
    // Not the location itself, which may hold a password.
    throw new UsageException(
        (location.isEmpty() ? "a stream's name is empty; " : "") + "a stream is " + forms());
  }

  /** The ways to name a stream, for messages and the help. */
  public static String forms() {
    StringJoiner forms = new StringJoiner(", ");
    for (Connector connector : ALL) {
      forms.add(connector.form());
    }
    return forms.toString();
  }
}
