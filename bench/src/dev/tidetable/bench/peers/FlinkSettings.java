package dev.tidetable.bench.peers;

import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.Configuration;

/** The embedded Flink that the Flink peers run on. */
final class FlinkSettings {
  private FlinkSettings() {}

  static Configuration of(Job job) {
    Map<String, String> settings = new HashMap<>();
    settings.put("parallelism.default", String.valueOf(Job.THREADS));
    settings.put("pipeline.object-reuse", "true");
    settings.put("pipeline.generic-types", "false");
    settings.put("execution.checkpointing.interval", Job.COMMIT_MILLIS + "ms");
    settings.put("execution.checkpointing.dir", job.state().toUri().toString());
    settings.put("restart-strategy.type", "none");
    settings.put("rest.bind-address", "127.0.0.1");
    settings.put("jobmanager.bind-host", "127.0.0.1");
    settings.put("taskmanager.bind-host", "127.0.0.1");
    return Configuration.fromMap(settings);
  }
}
