package dev.tidetable.internal.runtime.flink;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Where a job runs: inside this JVM, or on the cluster that {@code flink run} was aimed at. */
interface FlinkHost extends AutoCloseable {
  /** Submits the job that {@code build} lays out, with these settings of its own. */
  JobClient submit(Configuration job, Consumer<StreamExecutionEnvironment> build) throws Exception;

  /** The accumulators of a running job, as lately as they can be had. */
  Future<Map<String, Object>> accumulators(JobClient job, String startId);

  /** How often it pays to ask for them. */
  Duration refreshEvery();

  @Override
  void close();
}
