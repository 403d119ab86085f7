package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.chain.StepName;
import dev.tidetable.internal.connector.kafka.KafkaEndpoint;
import dev.tidetable.internal.connector.kafka.Rejections;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.plan.RunSpec;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.resume.Identity;
import dev.tidetable.internal.resume.RunRequest;
import dev.tidetable.internal.runtime.Driver;
import dev.tidetable.internal.runtime.RunObserver;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.UsageException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns a run's options into the Flink job's request. Each call is one start, from the state
 * folder.
 */
public final class TopicDriver implements Driver {
  private static final Duration DEFAULT_CHECKPOINT_INTERVAL = Duration.ofSeconds(1);
  private static final Duration SHORTEST_CHECKPOINT_INTERVAL = Duration.ofMillis(10);

  private final RunSpec settings;
  private final KafkaEndpoint input;
  private final KafkaEndpoint output;
  private final Identity identity;
  private final Topic rejected;
  private boolean startedBefore;

  /** Whether a later process can go on where a run between these streams has stopped. */
  public static boolean resumes(Source input, @Nullable Sink output) {
    return input instanceof KafkaEndpoint && output instanceof KafkaEndpoint;
  }

  public TopicDriver(RunSpec settings, KafkaEndpoint input, KafkaEndpoint output) {
    this.settings = settings;
    this.input = input;
    this.output = output;
    RunSpec.Resumable options = settings.resumable();
    if (options.fresh() && options.restore() != null) {
      throw new UsageException("--fresh starts over, and --restore goes on; give one of them");
    }
    WindowSpec.requireWithin(
        "--checkpoint-every", options.checkpointEvery(), SHORTEST_CHECKPOINT_INTERVAL);
    List<StepName> steps = settings.chain().steps().stream().map(StepName::of).toList();

    this.identity =
        new Identity(
            Objects.requireNonNullElse(
                options.name(), Identity.defaultName(input.name(), output.name())),
            steps.stream().map(StepName::name).toList(),
            steps.stream().map(StepName::parameters).toList(),
            settings.windows().groupBy(),
            settings.windows().describeWindows() + timedBy(),
            input.name(),
            output.name());
    this.rejected = rejectedTopic();
  }

  @Override
  public @Nullable Counts run(Goal goal, RunObserver observer) {
    RunSpec.Resumable options = settings.resumable();
    if (goal.countsWindows() && options.parallelism() > 1) {
      throw new UsageException("--windows counts at parallelism 1; leave out --parallelism");
    }
    // Starting over, or from a savepoint, is done once, even if that call then fails.
    RunRequest run =
        new RunRequest(
            identity,
            input.topic(),
            input.format(),
            settings.feed(),
            output.topic(),
            output.missing(),
            rejected,
            Objects.requireNonNullElse(options.state(), ".tidetable/" + identity.name()),
            options.fresh() && !startedBefore,
            startedBefore ? null : options.restore(),
            Objects.requireNonNullElse(options.checkpointEvery(), DEFAULT_CHECKPOINT_INTERVAL));
    JobRequest job =
        new JobRequest(
            run,
            settings.chain(),
            settings.windows(),
            output.format(),
            goal,
            options.parallelism(),
            options.uiPort(),
            options.jars());
    return FlinkDriver.run(job, observer, () -> startedBefore = true);
  }

  @Override
  public void close() {}

  /** The options that turn a field into the rows' times. Time windows name their zone already. */
  private String timedBy() {
    ReadOptions read = input.readOptions();
    if (read.time() == null) {
      return "";
    }
    ZoneId zone = read.zone().normalized();
    boolean zoned = settings.windows().duration() == null && !zone.equals(ZoneOffset.UTC);
    return " --time "
        + read.time()
        + (read.timeFormat() == null ? "" : " --time-format " + read.timeFormat())
        + (zoned ? " --zone " + zone : "");
  }

  private Topic rejectedTopic() {
    if (settings.rejected() == null) {
      return output.topic().sibling(output.name() + Rejections.TOPIC_SUFFIX);
    }
    if (!(settings.rejected() instanceof KafkaEndpoint topic)
        || !topic.topic().bootstrap().equals(output.topic().bootstrap())) {
      throw new UsageException(
          "between topics, --rejected is a topic at "
              + output.topic().bootstrap()
              + ", so that one transaction covers it and the results");
    }
    if (topic.name().equals(output.name()) || topic.name().equals(input.name())) {
      throw new UsageException("--rejected needs a topic of its own, not that of --in or --out");
    }
    return topic.topic();
  }
}
