package dev.tidetable.internal.broker;

import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;

/** A single-node KRaft Kafka in this JVM, which only this machine can reach. */
public final class Broker implements AutoCloseable {
  static final int NODE_ID = 1;
  static final String CONTROLLER_LISTENER = "CONTROLLER";
  private static final String HOST = "127.0.0.1";

  private static final Map<String, String> DEFAULTS =
      Map.ofEntries(
          Map.entry("offsets.topic.replication.factor", "1"),
          Map.entry("offsets.topic.num.partitions", "1"),
          Map.entry("transaction.state.log.replication.factor", "1"),
          Map.entry("transaction.state.log.min.isr", "1"),
          Map.entry("transaction.state.log.num.partitions", "2"),
          Map.entry("share.coordinator.state.topic.replication.factor", "1"),
          Map.entry("share.coordinator.state.topic.min.isr", "1"),
          Map.entry("share.coordinator.state.topic.num.partitions", "1"),
          Map.entry("group.initial.rebalance.delay.ms", "0"),
          // An event of 16 MB, with room for its key and headers.
          Map.entry("message.max.bytes", String.valueOf(17 << 20)),
          // The default takes 128 MB of a heap that a job may share.
          Map.entry("log.cleaner.dedupe.buffer.size", String.valueOf(16 << 20)),
          // Otherwise the metadata log grows twice a second with nothing happening.
          Map.entry("metadata.max.idle.interval.ms", "0"),
          // After a crash the broker waits for its own earlier session to run out.
          Map.entry("broker.session.timeout.ms", "5000"),
          Map.entry("broker.heartbeat.interval.ms", "250"));

  private static final int MOST_TRIES = 3;

  private final KafkaRaftServer server;
  private final DataFolder folder;
  private final int port;
  private boolean closed;

  private Broker(KafkaRaftServer server, DataFolder folder, int port) {
    this.server = server;
    this.folder = folder;
    this.port = port;
  }

  /**
   * Starts a broker, and returns once it takes requests.
   *
   * @param port 0 picks a free one
   * @param dir where topics are kept between starts; null for a folder that goes with the broker
   * @param settings Kafka's own broker settings, which win over the defaults
   */
  public static Broker start(int port, @Nullable Path dir, Map<String, String> settings) {
    for (int tries = 1; ; tries++) {
      try {
        return startOnce(port, dir, settings);
      } catch (TidetableException e) {
        // Any process may take a port between its being found free and Kafka's binding it.
        if (tries == MOST_TRIES || !(ExceptionUtils.getRootCause(e) instanceof BindException)) {
          throw e;
        }
      }
    }
  }

  private static Broker startOnce(int port, @Nullable Path dir, Map<String, String> settings) {
    Ports ports = Ports.find(port);
    DataFolder folder = dir == null ? DataFolder.temporary() : DataFolder.open(dir);
    KafkaRaftServer server = null;
    try {
      KafkaConfig config = config(ports, folder, settings);
      folder.formatIfNew();
      server = new KafkaRaftServer(config, Time.SYSTEM);
      server.startup();
      return new Broker(server, folder, ports.clients());
    } catch (RuntimeException e) {
      try (folder) {
        if (server != null) {
          server.shutdown();
        }
      }
      throw e instanceof TidetableException
          ? e
          : new TidetableException("the broker did not start: " + e.getMessage(), e);
    }
  }

  private static KafkaConfig config(Ports ports, DataFolder folder, Map<String, String> settings) {
    String clients = "PLAINTEXT://" + HOST + ":" + ports.clients();
    String controller = HOST + ":" + ports.controller();
    Map<String, String> all = new HashMap<>(DEFAULTS);
    all.put("process.roles", "broker,controller");
    all.put("node.id", String.valueOf(NODE_ID));
    all.put("listeners", clients + "," + CONTROLLER_LISTENER + "://" + controller);
    all.put("advertised.listeners", clients);
    all.put("controller.listener.names", CONTROLLER_LISTENER);
    all.put("controller.quorum.voters", NODE_ID + "@" + controller);
    all.put("log.dirs", folder.logs().toString());
    all.putAll(settings);
    try {
      return new KafkaConfig(all, false);
    } catch (ConfigException | IllegalArgumentException e) {
      throw new UsageException("wrong broker setting: " + e.getMessage());
    }
  }

  /** The address that clients connect to, as {@code HOST:PORT}. */
  public String bootstrap() {
    return HOST + ":" + port;
  }

  /** Stops the broker. A second call waits for the first, and then does nothing. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (folder) {
      server.shutdown();
      server.awaitShutdown();
    }
  }

  private record Ports(int clients, int controller) {
    /** Tries the ports first, as Kafka would take seconds to fail and bury the reason. */
    static Ports find(int wanted) {
      if (wanted < 0 || wanted > 65535) {
        throw new UsageException("port " + wanted + " is not between 0 and 65535");
      }
      try (ServerSocket clients = new ServerSocket(wanted, 1, InetAddress.getLoopbackAddress());
          ServerSocket controller = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        return new Ports(clients.getLocalPort(), controller.getLocalPort());
      } catch (IOException e) {
        throw new TidetableException(
            "cannot listen on port "
                + wanted
                + " ("
                + e.getMessage()
                + "); choose another with --port",
            e);
      }
    }
  }
}
