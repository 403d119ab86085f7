package dev.tidetable.processor;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.function.Windows;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.plan.Outputs;
import dev.tidetable.internal.plan.RunSpec;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.resume.RunRequest;
import dev.tidetable.internal.runtime.flink.JobRequest;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Option;
import dev.tidetable.internal.spi.Options;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.internal.spi.StreamParts;
import dev.tidetable.options.Late;
import dev.tidetable.options.OnError;
import dev.tidetable.options.StartAt;
import dev.tidetable.stream.EventStream;
import dev.tidetable.table.UsageException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The options of a processor. They are those of the command {@code run}, with the same defaults.
 */
public final class ProcessorBuilder {
  private final Map<String, Source> inputs = new LinkedHashMap<>();
  private final List<StreamFunction<?>> steps = new ArrayList<>();
  private final Map<String, Sink> outputs = new LinkedHashMap<>();
  private RunListener listener = new RunListener() {};
  private Options options = Options.NONE;

  ProcessorBuilder(String name, EventStream input) {
    StreamParts parts = StreamParts.of(input);
    input(name, input).windows(WindowSpec.rowsOr(parts.rows(), parts.duration()));
  }

  ProcessorBuilder(EventStream input) {
    this(StreamParts.of(input).source().inputName(), input);
  }

  /**
   * Adds an input, which has its topic's name, or its file's without the extension. All inputs are
   * merged in time order into one table with all their columns, and a column {@code source} with
   * the name.
   */
  public ProcessorBuilder input(EventStream stream) {
    return input(StreamParts.of(stream).source().inputName(), stream);
  }

  /** Adds an input under this name. */
  public ProcessorBuilder input(String name, EventStream stream) {
    if (inputs.putIfAbsent(name, StreamParts.of(stream).source()) != null) {
      throw new UsageException(
          "two inputs are named " + name + "; give each its own, as in --in NAME=STREAM");
    }
    return this;
  }

  /** Adds a function that gets the results of the one before. */
  public ProcessorBuilder then(StreamFunction<?> function) {
    steps.add(Objects.requireNonNull(function, "function"));
    return this;
  }

  /** Where results go. With none, they are only counted. */
  public ProcessorBuilder output(EventStream stream) {
    return output(Outputs.MAIN, stream);
  }

  /**
   * An output that a step {@linkplain StreamFunction#namedOutputs writes to} by this name. The name
   * "out" stands for the last step's results, and "rejected" for the rejected events.
   */
  public ProcessorBuilder output(String name, EventStream stream) {
    outputs.put(name, StreamParts.of(stream).sink());
    return this;
  }

  void output(Sink destination) {
    outputs.put(Outputs.MAIN, destination);
  }

  /** Windows of so many rows. */
  public ProcessorBuilder rows(int count) {
    return windows(Windows.ofRows(count));
  }

  /** Windows of this length, on the clock and calendar of the run's {@link #zone}. */
  public ProcessorBuilder duration(Duration length) {
    return windows(Windows.of(length));
  }

  /** Windows of any kind: months, overlapping ones, sessions and so on. */
  public ProcessorBuilder windows(Windows windows) {
    return set(WindowSpec.WINDOWS, windows);
  }

  /**
   * Closes a time window or session with no later row of its group, once stream time is past its
   * end and has moved on this far since the group's last row came. The default is 7 days.
   */
  public ProcessorBuilder closeAfter(Duration silence) {
    return set(WindowSpec.CLOSE_AFTER, silence);
  }

  /** The zone of the run's windows. By default it is the first input's. */
  public ProcessorBuilder zone(ZoneId zone) {
    return set(WindowSpec.ZONE, zone);
  }

  /** Gives each combination of these columns' values its own windows and state. */
  public ProcessorBuilder groupBy(String... columns) {
    return set(WindowSpec.GROUP_BY, List.of(columns));
  }

  /** Where a run starts that has no state yet. By default it is the beginning. */
  public ProcessorBuilder from(StartAt start) {
    return set(FeedRequest.FROM, start);
  }

  /** How long rows on Kafka wait for earlier ones. The default is 1 second. */
  public ProcessorBuilder maxDelay(Duration delay) {
    return set(FeedRequest.MAX_DELAY, delay);
  }

  /**
   * How long one of several topics holds the others' rows up after its last record. The default is
   * 1 minute.
   */
  public ProcessorBuilder idle(Duration silence) {
    return set(FeedRequest.IDLE, silence);
  }

  /**
   * Runs a short row window once it has waited this long, and closes a time window once its group
   * has been silent this long. The default is 1 second for a row-wise function's row windows, and
   * else never.
   */
  public ProcessorBuilder maxWait(Duration wait) {
    return set(WindowSpec.MAX_WAIT, wait);
  }

  /**
   * Rejects rows on Kafka that are dated further than this ahead of the clock. The default is 1
   * hour.
   */
  public ProcessorBuilder maxAhead(Duration ahead) {
    return set(FeedRequest.MAX_AHEAD, ahead);
  }

  /**
   * Whether to pass over a topic's backlog before reading it, so that none of its rows is late
   * against another. That is the default, except between topics if every function takes late rows.
   */
  public ProcessorBuilder lookAhead(boolean looks) {
    return set(WindowSpec.LOOK_AHEAD, looks);
  }

  /**
   * What becomes of late rows. By default they are kept if every function {@linkplain
   * StreamFunction#takesLateRows takes them}, and else rejected.
   */
  public ProcessorBuilder late(Late choice) {
    return set(WindowSpec.LATE, choice);
  }

  /**
   * What becomes of rows that cannot be read. By default a file's fail the run, and a topic's are
   * rejected.
   */
  public ProcessorBuilder onError(OnError choice) {
    return set(FeedRequest.ON_ERROR, choice);
  }

  /** Where rejected events go. Between topics the default is the output's name with ".rejected". */
  public ProcessorBuilder rejected(EventStream stream) {
    return output(Outputs.REJECTED, stream);
  }

  /**
   * Drops the state of a group that has been silent this long, so that its next row starts anew.
   */
  public ProcessorBuilder forgetGroupsAfter(Duration silence) {
    return set(WindowSpec.FORGET_AFTER, silence);
  }

  /**
   * Names a run between topics, and so its consumer group. By default the name is made from the
   * topics'.
   */
  public ProcessorBuilder name(String runName) {
    return set(RunRequest.NAME, runName);
  }

  /**
   * The folder where a run between topics keeps its state. The default is {@code .tidetable/NAME}.
   */
  public ProcessorBuilder state(Path folder) {
    return state(folder.toString());
  }

  /** The state folder as a path, or as a URI that every node of a cluster reaches. */
  public ProcessorBuilder state(String location) {
    return set(RunRequest.STATE, location);
  }

  /** Deletes the stored state and starts over, which writes earlier results again. */
  public ProcessorBuilder fresh() {
    return set(RunRequest.FRESH, true);
  }

  /**
   * Goes on from this savepoint, or with "latest" from the newest, even if the parameters have
   * changed.
   */
  public ProcessorBuilder restore(String savepoint) {
    return set(RunRequest.RESTORE, savepoint);
  }

  /** How often results are committed between topics. The default is every second. */
  public ProcessorBuilder checkpointEvery(Duration interval) {
    return set(RunRequest.CHECKPOINT_EVERY, interval);
  }

  /**
   * How many workers share the groups between topics. By default there is one, or with groups one
   * for each partition and core, up to 8.
   */
  public ProcessorBuilder parallelism(int workers) {
    if (workers < 1) {
      throw new UsageException("--parallelism must be 1 or more, not " + workers);
    }
    return set(JobRequest.PARALLELISM, workers);
  }

  /**
   * Serves Flink's web page on this port of the loopback. It needs flink-runtime-web on the class
   * path.
   */
  public ProcessorBuilder ui(int port) {
    if (port < 1 || port > 65_535) {
      throw new UsageException("--ui is a port from 1 to 65535, not " + port);
    }
    return set(JobRequest.UI_PORT, port);
  }

  /** The jars of functions that a class loader of your own has loaded. */
  public ProcessorBuilder jars(List<Path> functionJars) {
    return set(JobRequest.JARS, functionJars.stream().map(Path::toString).toList());
  }

  /** Who hears of the run as it goes. */
  public ProcessorBuilder listener(RunListener runListener) {
    listener = runListener;
    return this;
  }

  /** The processor. It checks the options, and contacts nothing until it is run. */
  public EventStreamProcessor build() {
    return new EventStreamProcessor(
        RunSpec.of(inputs, new Chain(steps), new Outputs(outputs), options), listener);
  }

  private <T> ProcessorBuilder set(Option<T> option, @Nullable T value) {
    options = options.with(option, value);
    return this;
  }
}
