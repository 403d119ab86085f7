package dev.tidetable.internal.resume;

import dev.tidetable.internal.connector.kafka.KafkaEndpoint;
import dev.tidetable.internal.connector.kafka.Rejections;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.connector.kafka.TopicInput;
import dev.tidetable.internal.plan.Identity;
import dev.tidetable.internal.plan.Input;
import dev.tidetable.internal.plan.Outputs;
import dev.tidetable.internal.plan.RunSpec;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Option;
import dev.tidetable.internal.spi.Options;
import dev.tidetable.internal.spi.ResumableSink;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.UsageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run that resumes, with its streams sorted by the parts that they play in the job.
 *
 * @param inputs in the order of their ranks. The first one's cluster holds the lock
 * @param home the topic beside which the ledger is kept: the main output, or else the first input
 * @param topics the outputs on that cluster, by name. They commit with the ledger
 * @param apart all the other outputs
 * @param isFirstCall whether --fresh and --restore apply, which a processor does only once
 */
public record RunRequest(
    RunSpec spec,
    Identity identity,
    List<TopicInput> inputs,
    Topic home,
    Map<String, KafkaEndpoint> topics,
    List<CommitGroup> apart,
    Topic rejected,
    boolean isFirstCall) {
  public static final String LATEST = "latest";
  public static final Option<String> NAME = Option.of("--name");
  public static final Option<String> STATE = Option.<String>of("--state").forResuming();
  public static final Option<Boolean> FRESH = Option.of("--fresh", false).forResuming();
  public static final Option<String> RESTORE = Option.<String>of("--restore").forResuming();
  public static final Option<Duration> CHECKPOINT_EVERY =
      Option.of("--checkpoint-every", Duration.ofSeconds(1)).forResuming();

  private static final Duration SHORTEST_CHECKPOINT_INTERVAL = Duration.ofMillis(10);

  /** The job reads with KafkaSource, so only topics can be its inputs. */
  public static RunRequest of(RunSpec spec) {
    Options options = spec.options();
    if (options.get(FRESH) && options.find(RESTORE) != null) {
      throw new UsageException("--fresh starts over, and --restore goes on; give one of them");
    }
    options.requireAtLeast(CHECKPOINT_EVERY, SHORTEST_CHECKPOINT_INTERVAL);
    List<TopicInput> inputs =
        spec.inputs().stream()
            .sorted(Comparator.comparingInt(Input::rank))
            .map(input -> ((KafkaEndpoint) input.source()).asInput(input.request()))
            .toList();
    List<Map<String, ResumableSink>> groups = commitGroups(spec.outputs());
    Identity identity = Identity.of(spec, options.find(NAME), describe(groups));
    Map<String, KafkaEndpoint> topics = new LinkedHashMap<>();
    if (groups.getFirst().get(Outputs.MAIN) instanceof KafkaEndpoint) {
      groups.removeFirst().forEach((name, sink) -> topics.put(name, (KafkaEndpoint) sink));
    }
    KafkaEndpoint main = topics.get(Outputs.MAIN);
    Topic home = main == null ? inputs.getFirst().topic() : main.topic();
    Topic rejected =
        rejected(
            spec,
            home.sibling((main == null ? identity.name() : main.name()) + Rejections.TOPIC_SUFFIX));
    List<CommitGroup> apart =
        groups.stream()
            .map(group ->
                new CommitGroup(
                    identity.name() + "-" + Identity.digest(group.keySet().iterator().next()),
                    group))
            .toList();
    return new RunRequest(spec, identity, inputs, home, topics, apart, rejected, true);
  }

  public RunRequest again() {
    return new RunRequest(spec, identity, inputs, home, topics, apart, rejected, false);
  }

  /** The state folder, as a path or URI. */
  public String state() {
    return Objects.requireNonNullElse(spec.options().find(STATE), ".tidetable/" + identity.name());
  }

  public boolean fresh() {
    return isFirstCall && spec.options().get(FRESH);
  }

  /** A savepoint or checkpoint, or {@link #LATEST}; either accepts changed parameters. */
  public @Nullable String restore() {
    return isFirstCall ? spec.options().find(RESTORE) : null;
  }

  public StartAt from() {
    return spec.options().get(FeedRequest.FROM);
  }

  public Duration checkpointEvery() {
    return spec.options().get(CHECKPOINT_EVERY);
  }

  /** The main output's group comes first. The order in which outputs were given changes nothing. */
  private static List<Map<String, ResumableSink>> commitGroups(Outputs outputs) {
    List<Map<String, ResumableSink>> groups = new ArrayList<>();
    Map<String, Sink> sorted =
        new TreeMap<>(
            Comparator.comparing((String name) -> !name.equals(Outputs.MAIN))
                .thenComparing(Comparator.naturalOrder()));
    sorted.putAll(outputs.ofResults());
    sorted.forEach((name, output) -> {
      ResumableSink sink = (ResumableSink) output;
      groups.stream()
          .filter(group -> group.values().iterator().next().commitsWith(sink))
          .findFirst()
          .orElseGet(() -> {
            groups.add(new LinkedHashMap<>());
            return groups.getLast();
          })
          .put(name, sink);
    });
    return groups;
  }

  /** Results that wait for their commit are stored by group, so the groups are part of the run. */
  private static String describe(List<Map<String, ResumableSink>> groups) {
    boolean lone = groups.size() == 1 && groups.getFirst().size() == 1;
    return groups.stream()
        .map(group ->
            group.entrySet().stream()
                .map(output -> (lone ? "" : output.getKey() + "=") + output.getValue().name())
                .collect(Collectors.joining(", ")))
        .collect(Collectors.joining(", and on another cluster or login "));
  }

  private static Topic rejected(RunSpec spec, Topic usual) {
    Sink given = spec.outputs().rejected();
    Topic rejected = given instanceof KafkaEndpoint endpoint ? endpoint.topic() : usual;
    if (given != null
        && !(given instanceof KafkaEndpoint && rejected.bootstrap().equals(usual.bootstrap()))) {
      throw new UsageException(
          "between topics, --rejected is a topic at "
              + usual.bootstrap()
              + ", so that one transaction covers it and the results");
    }
    // One broker has many addresses, so topics go by their names alone.
    if (Stream.concat(
            spec.inputs().stream().map(input -> input.source().name()),
            spec.outputs().ofResults().values().stream().map(Sink::name))
        .anyMatch(rejected.name()::equals)) {
      throw new UsageException("--rejected needs a topic of its own, not that of --in or --out");
    }
    return rejected;
  }
}
