package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.io.ScratchFile;
import dev.tidetable.internal.runtime.flink.data.Parcel;
import dev.tidetable.internal.runtime.flink.state.CheckingBackend;
import dev.tidetable.internal.runtime.flink.state.ChecksumStorage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.GlobalConfiguration;
import org.jspecify.annotations.Nullable;

/** Flink's settings for the job, and for the Flink that runs it inside this JVM. */
final class JobSettings {
  private static final String FILE = "config.yaml";

  private JobSettings() {}

  /** What the guarantees rest on. It is set on the job, so that it holds on any cluster. */
  static Configuration ofJob(
      JobRequest request, int parallelism, String startFolder, @Nullable String snapshot) {
    Map<String, String> settings = new HashMap<>();
    settings.put("pipeline.name", request.run().identity().name());
    settings.put("parallelism.default", String.valueOf(parallelism));
    settings.put("pipeline.max-parallelism", String.valueOf(Parcel.KEY_GROUPS));
    settings.put("execution.runtime-mode", "STREAMING");
    settings.put("pipeline.generic-types", "false");
    settings.put("pipeline.closure-cleaner-level", "NONE");
    // The outbox, the sink's writer and its committer must share a task, and pass objects as they
    // are.
    settings.put("pipeline.operator-chaining.enabled", "true");
    settings.put("pipeline.object-reuse", "true");
    settings.put("pipeline.auto-watermark-interval", "0");
    settings.put("state.backend.type", CheckingBackend.Factory.class.getName());
    settings.put("state.changelog.enabled", "false");
    settings.put("execution.checkpointing.mode", "EXACTLY_ONCE");
    settings.put("execution.checkpointing.interval", request.checkpointEvery().toMillis() + " ms");
    // With much state a checkpoint can take longer than the interval, and rows must still get a
    // turn.
    settings.put(
        "execution.checkpointing.min-pause", request.checkpointEvery().toMillis() / 2 + " ms");
    // A parcel spans key groups, so one in flight could not be shared out after rescaling.
    settings.put("execution.checkpointing.unaligned.enabled", "false");
    settings.put("execution.checkpointing.max-concurrent-checkpoints", "1");
    settings.put("execution.checkpointing.storage", ChecksumStorage.class.getName());
    settings.put("execution.checkpointing.file-merging.enabled", "false");
    settings.put("execution.checkpointing.dir", startFolder);
    settings.put("execution.checkpointing.savepoint-dir", startFolder);
    settings.put(
        "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION");
    // Waiting for a broker takes a minute a try, so only a failure that comes back at once uses
    // these up.
    settings.put("restart-strategy.type", "exponential-delay");
    settings.put("restart-strategy.exponential-delay.initial-backoff", "200 ms");
    settings.put("restart-strategy.exponential-delay.max-backoff", "5 s");
    settings.put("restart-strategy.exponential-delay.backoff-multiplier", "2");
    settings.put("restart-strategy.exponential-delay.reset-backoff-threshold", "15 s");
    settings.put("restart-strategy.exponential-delay.attempts-before-reset-backoff", "15");
    if (snapshot != null) {
      settings.put("execution.state-recovery.path", snapshot);
    }
    return Configuration.fromMap(settings);
  }

  /** {@code flink-conf/config.yaml}, then what differs because all of Flink is in one process. */
  static Configuration embedded(JobRequest request, int parallelism, Optional<String> scratch) {
    Configuration settings = sharedWithCluster();
    Map<String, String> own = new HashMap<>();
    own.put("execution.attached", "true");
    own.put("taskmanager.numberOfTaskSlots", String.valueOf(parallelism));
    own.put("taskmanager.memory.managed.size", "1m");
    own.put("taskmanager.memory.network.min", (4 + parallelism * parallelism / 4) + "m");
    own.put("taskmanager.memory.network.max", (4 + parallelism * parallelism / 4) + "m");
    own.put("rest.bind-port", String.valueOf(request.uiPort()));
    // No part can die alone, and a process that was paused must not think that one has.
    own.put("heartbeat.timeout", "1 d");
    own.put("heartbeat.interval", "10 s");
    // A function's jar holds nothing that this JVM's own classes should give way to.
    own.put("classloader.resolve-order", "parent-first");
    own.put("classloader.check-leaked-classloader", "false");
    scratch.ifPresent(folder -> own.put("io.tmp.dirs", folder));
    scratch.ifPresent(folder -> own.put("web.tmpdir", folder));
    settings.addAll(Configuration.fromMap(own));
    return settings;
  }

  /** From the folder that {@code bin/tidetable} names, or else the copy inside the jar. */
  private static Configuration sharedWithCluster() {
    String folder = System.getProperty("tidetable.flinkConf");
    if (folder != null) {
      return GlobalConfiguration.loadConfiguration(folder);
    }
    try (InputStream packed =
        Objects.requireNonNull(
            JobSettings.class.getResourceAsStream("/dev/tidetable/flink-conf/" + FILE))) {
      Path copy = Files.createTempDirectory("tidetable-conf");
      try {
        Files.copy(packed, copy.resolve(FILE));
        return GlobalConfiguration.loadConfiguration(copy.toString());
      } finally {
        Files.deleteIfExists(copy.resolve(FILE));
        Files.delete(copy);
      }
    } catch (IOException e) {
      throw ScratchFile.failure(e);
    }
  }
}
