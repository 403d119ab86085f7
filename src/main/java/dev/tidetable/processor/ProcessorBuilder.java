package dev.tidetable.processor;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.plan.RunSpec;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.runtime.flink.TopicDriver;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.internal.spi.StreamParts;
import dev.tidetable.options.Late;
import dev.tidetable.options.OnError;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.options.StartAt;
import dev.tidetable.stream.EventStream;
import dev.tidetable.table.UsageException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The options of a processor. They are those of the command {@code run}, with the same defaults.
 */
public final class ProcessorBuilder {
  private final Source input;
  private final List<StreamFunction<?>> steps = new ArrayList<>();
  private @Nullable Sink output;
  private @Nullable Sink rejected;
  private RunListener listener = new RunListener() {};

  private int rows;
  private @Nullable Duration duration;
  private List<String> groupBy = List.of();
  private Duration maxDelay = Watermarks.DEFAULT_MAX_DELAY;
  private @Nullable Duration maxWait;
  private Duration maxAhead = Duration.ofHours(1);
  private @Nullable Late late;
  private @Nullable Boolean lookAhead;
  private @Nullable OnError onError;
  private @Nullable Duration forgetAfter;
  private StartAt from = StartAt.BEGINNING;

  private @Nullable String name;
  private @Nullable String state;
  private boolean fresh;
  private @Nullable String restore;
  private @Nullable Duration checkpointEvery;
  private int parallelism;
  private int uiPort;
  private List<Path> jars = List.of();

  ProcessorBuilder(EventStream input) {
    StreamParts parts = StreamParts.of(input);
    this.input = parts.source();
    this.rows = parts.rows();
    this.duration = parts.duration();
  }

  /**
   * Adds a function that gets the results of the one before. Windows are cut once, before the
   * first.
   */
  public ProcessorBuilder then(StreamFunction<?> function) {
    steps.add(Objects.requireNonNull(function, "function"));
    return this;
  }

  /** Where results go. With none, they are only counted. */
  public ProcessorBuilder output(EventStream stream) {
    output = StreamParts.of(stream).sink();
    return this;
  }

  void output(Sink destination) {
    output = destination;
  }

  /** Windows of so many rows. */
  public ProcessorBuilder rows(int count) {
    rows = count;
    duration = null;
    return this;
  }

  /** Windows of this length, on the clock and calendar of the input's zone. */
  public ProcessorBuilder duration(Duration length) {
    duration = length;
    return this;
  }

  /** Gives each combination of these columns' values its own windows and state. */
  public ProcessorBuilder groupBy(String... columns) {
    groupBy = List.of(columns);
    return this;
  }

  /** Where a run starts that has no state yet. By default it is the beginning. */
  public ProcessorBuilder from(StartAt start) {
    from = start;
    return this;
  }

  /** How long rows on Kafka wait for earlier ones. The default is 1 second. */
  public ProcessorBuilder maxDelay(Duration delay) {
    maxDelay = delay;
    return this;
  }

  /**
   * Runs a short row window once it has waited this long, and closes a time window once its group
   * has been silent this long. The default is 1 second for a row-wise function's row windows, and
   * else never.
   */
  public ProcessorBuilder maxWait(Duration wait) {
    maxWait = wait;
    return this;
  }

  /**
   * Rejects rows on Kafka that are dated further than this ahead of the clock. The default is 1
   * hour.
   */
  public ProcessorBuilder maxAhead(Duration ahead) {
    maxAhead = ahead;
    return this;
  }

  /**
   * Whether to pass over a topic's backlog before reading it, so that none of its rows is late
   * against another. That is the default, except between topics if every function takes late rows.
   */
  public ProcessorBuilder lookAhead(boolean looks) {
    lookAhead = looks;
    return this;
  }

  /**
   * What becomes of late rows. By default they are kept if every function {@linkplain
   * StreamFunction#takesLateRows takes them}, and else rejected.
   */
  public ProcessorBuilder late(Late choice) {
    late = choice;
    return this;
  }

  /**
   * What becomes of rows that cannot be read. By default a file's fail the run, and a topic's are
   * rejected.
   */
  public ProcessorBuilder onError(OnError choice) {
    onError = choice;
    return this;
  }

  /** Where rejected events go. Between topics the default is the output's name with ".rejected". */
  public ProcessorBuilder rejected(EventStream stream) {
    rejected = StreamParts.of(stream).sink();
    return this;
  }

  /**
   * Drops the state of a group that has been silent this long, so that its next row starts anew.
   */
  public ProcessorBuilder forgetGroupsAfter(Duration silence) {
    forgetAfter = silence;
    return this;
  }

  /**
   * Names a run between topics, and so its consumer group. By default the name is made from the
   * topics'.
   */
  public ProcessorBuilder name(String runName) {
    name = runName;
    return this;
  }

  /**
   * The folder where a run between topics keeps its state. The default is {@code .tidetable/NAME}.
   */
  public ProcessorBuilder state(Path folder) {
    return state(folder.toString());
  }

  /** The state folder as a path, or as a URI that every node of a cluster reaches. */
  public ProcessorBuilder state(String location) {
    state = location;
    return this;
  }

  /** Deletes the stored state and starts over, which writes earlier results again. */
  public ProcessorBuilder fresh() {
    fresh = true;
    return this;
  }

  /**
   * Goes on from this savepoint, or with "latest" from the newest, even if the parameters have
   * changed.
   */
  public ProcessorBuilder restore(String savepoint) {
    restore = savepoint;
    return this;
  }

  /** How often results are committed between topics. The default is every second. */
  public ProcessorBuilder checkpointEvery(Duration interval) {
    checkpointEvery = interval;
    return this;
  }

  /**
   * How many workers share the groups between topics. By default there is one, or with groups one
   * for each partition and core, up to 8.
   */
  public ProcessorBuilder parallelism(int workers) {
    if (workers < 1) {
      throw new UsageException("--parallelism must be 1 or more, not " + workers);
    }
    parallelism = workers;
    return this;
  }

  /**
   * Serves Flink's web page on this port of the loopback. It needs flink-runtime-web on the class
   * path.
   */
  public ProcessorBuilder ui(int port) {
    if (port < 1 || port > 65_535) {
      throw new UsageException("--ui is a port from 1 to 65535, not " + port);
    }
    uiPort = port;
    return this;
  }

  /** The jars of functions that a class loader of your own has loaded. */
  public ProcessorBuilder jars(List<Path> functionJars) {
    jars = List.copyOf(functionJars);
    return this;
  }

  /** Who hears of the run as it goes. */
  public ProcessorBuilder listener(RunListener runListener) {
    listener = runListener;
    return this;
  }

  /** The processor. It checks the options, and contacts nothing until it is run. */
  public EventStreamProcessor build() {
    ReadOptions read = input.readOptions();
    Chain chain = new Chain(steps);
    boolean isTopic = input.isEndless();
    OnError badRows = input.onError(onError, rejected != null);
    WindowSpec windows =
        new WindowSpec(
            rows,
            duration,
            read.zone(),
            groupBy,
            read.order(),
            maxDelay,
            maxWait,
            WindowSpec.late(late, chain),
            forgetAfter,
            badRows == null ? isTopic : badRows == OnError.REJECT);
    WindowSpec.requireWithin("--max-ahead", maxAhead, Duration.ZERO);
    boolean resumable = TopicDriver.resumes(input, output);
    FeedRequest feed =
        new FeedRequest(
            chain.columns(groupBy),
            from,
            maxDelay,
            maxAhead,
            badRows,
            windows.ordering(chain, resumable, lookAhead));
    return new EventStreamProcessor(
        new RunSpec(
            input,
            output,
            rejected,
            chain,
            windows,
            feed,
            new RunSpec.Resumable(
                name, state, fresh, restore, checkpointEvery, parallelism, uiPort, jars)),
        listener);
  }
}
