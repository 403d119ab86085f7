package dev.tidetable.internal.cli;

import dev.tidetable.internal.broker.Broker;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.table.UsageException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code tidetable broker}. */
@Command(
    name = "broker",
    description = "Runs a single-node Kafka that only this machine can reach, until Ctrl-C.",
    sortOptions = false,
    footer = {"", "Example:", "  tidetable broker --dir kafka-data"})
final class BrokerCommand implements Runnable {
  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "Default: 9092. With 0 it takes a free one.")
  int port = 9092;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Keeps the topics here. By default they go when the broker stops.")
  @Nullable Path dir;

  @Override
  public void run() {
    if (port < 0 || port > 65_535) {
      throw new UsageException("--port is from 0 to 65535, not " + port);
    }
    CompletableFuture<Boolean> stop = new CompletableFuture<>();
    Signals.onStop(() -> stop.complete(true));
    try (Broker broker = Broker.start(port, dir, Map.of())) {
      Stderr.say(
          "Kafka is ready at "
              + Topic.SCHEME
              + broker.bootstrap()
              + "; Ctrl-C stops it"
              + (dir == null ? " and deletes its topics" : ""));
      stop.join();
    }
  }
}
