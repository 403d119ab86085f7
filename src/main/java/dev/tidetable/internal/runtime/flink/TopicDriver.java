package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.chain.StepName;
import dev.tidetable.internal.connector.kafka.KafkaEndpoint;
import dev.tidetable.internal.connector.kafka.Rejections;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.plan.RunSpec;
import dev.tidetable.internal.resume.Identity;
import dev.tidetable.internal.resume.RunRequest;
import dev.tidetable.internal.runtime.Driver;
import dev.tidetable.internal.runtime.RunObserver;
import dev.tidetable.internal.spi.Options;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.UsageException;
import java.nio.file.Path;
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

  private static final Duration SHORTEST_CHECKPOINT_INTERVAL = Duration.ofMillis(10);

  private final RunSpec settings;
  private final KafkaEndpoint input;
  private final KafkaEndpoint output;
  private final Identity identity;
  private final Topic rejected;
  private boolean startedBefore;

  public TopicDriver(RunSpec settings) {
    this.settings = settings;
    this.input = (KafkaEndpoint) settings.first().source();
    this.output = (KafkaEndpoint) settings.outputs().ofResults().values().iterator().next();
    Options options = settings.options();
    if (options.get(RunRequest.FRESH) && options.find(RunRequest.RESTORE) != null) {
      throw new UsageException("--fresh starts over, and --restore goes on; give one of them");
    }
    options.requireAtLeast(RunRequest.CHECKPOINT_EVERY, SHORTEST_CHECKPOINT_INTERVAL);
    List<StepName> steps = settings.chain().steps().stream().map(StepName::of).toList();

    this.identity =
        new Identity(
            Objects.requireNonNullElse(
                options.find(RunRequest.NAME), Identity.defaultName(input.name(), output.name())),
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
    Options options = settings.options();
    if (goal.countsWindows() && options.get(JobRequest.PARALLELISM) > 1) {
      throw new UsageException("--windows counts at parallelism 1; leave out --parallelism");
    }
    // Starting over, or from a savepoint, is done once, even if that call then fails.
    RunRequest run =
        new RunRequest(
            identity,
            input.topic(),
            input.format(),
            settings.first().request(),
            output.topic(),
            output.missing(),
            rejected,
            Objects.requireNonNullElse(
                options.find(RunRequest.STATE), ".tidetable/" + identity.name()),
            options.get(RunRequest.FRESH) && !startedBefore,
            startedBefore ? null : options.find(RunRequest.RESTORE),
            options.get(RunRequest.CHECKPOINT_EVERY));
    JobRequest job =
        new JobRequest(
            run,
            settings.chain(),
            settings.windows(),
            output.format(),
            goal,
            options.get(JobRequest.PARALLELISM),
            options.get(JobRequest.UI_PORT),
            options.get(JobRequest.JARS).stream().map(Path::of).toList());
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
    if (settings.outputs().rejected() == null) {
      return output.topic().sibling(output.name() + Rejections.TOPIC_SUFFIX);
    }
    if (!(settings.outputs().rejected() instanceof KafkaEndpoint topic)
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
