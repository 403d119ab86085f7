package dev.tidetable.bench.peers;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What every peer is told, and the client settings that all of them share. */
public record Job(String bootstrap, String in, String out, Path state) {
  public static final int THREADS = 2;
  public static final int WINDOW_ROWS = 100;
  static final int COMMIT_MILLIS = 1000;

  static Job of(String[] args) {
    return new Job(args[0], args[1], args[2], Path.of(args[3]));
  }

  /** The first four arguments of a peer. */
  public List<String> args() {
    return List.of(bootstrap, in, out, state.toString());
  }

  Map<String, String> consumer() {
    return client(
        Map.of(
            "max.poll.records", "1000",
            "isolation.level", "read_committed",
            "auto.offset.reset", "earliest"));
  }

  Map<String, String> producer() {
    return client(
        Map.of(
            "compression.type", "lz4",
            "batch.size", "262144",
            "linger.ms", "20",
            "transaction.timeout.ms", "600000"));
  }

  private Map<String, String> client(Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.put("bootstrap.servers", bootstrap);
    all.put("enable.metrics.push", "false");
    all.put("metric.reporters", "");
    all.put("retry.backoff.ms", "10");
    return all;
  }
}
