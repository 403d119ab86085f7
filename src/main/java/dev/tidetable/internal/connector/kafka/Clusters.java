package dev.tidetable.internal.connector.kafka;

import java.util.HashMap;
import java.util.Map;

/** One client for each cluster that some topics are on, made when it is first asked for. */
public final class Clusters implements AutoCloseable {
  private final Map<Topic, Cluster> open = new HashMap<>();

  public Cluster of(Topic topic) {
    Topic known = open.keySet().stream().filter(topic::hasClientOf).findFirst().orElse(topic);
    return open.computeIfAbsent(known, Cluster::of);
  }

  @Override
  public void close() {
    open.values().forEach(Cluster::close);
  }
}
