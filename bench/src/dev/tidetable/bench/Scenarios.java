package dev.tidetable.bench;

import static dev.tidetable.bench.Metric.CPU;
import static dev.tidetable.bench.Metric.WALL;
import static dev.tidetable.bench.Reference.sumPerKey;
import static dev.tidetable.bench.Target.atMost;
import static dev.tidetable.bench.Target.timesAsFast;
import static dev.tidetable.bench.Target.within;

import dev.tidetable.bench.peers.FlinkSqlSum;
import dev.tidetable.bench.peers.FlinkSum;
import dev.tidetable.bench.peers.Job;
import dev.tidetable.bench.peers.Library;
import dev.tidetable.bench.peers.PlainCopy;
import dev.tidetable.bench.peers.StreamsSum;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The table of all that is measured. The first scenario is the default. */
final class Scenarios {
  private static final int MILLION = 1_000_000;
  private static final String TIDETABLE = "Tidetable";
  private static final String STREAMS = "Kafka Streams";
  private static final String COPY = "plain copy";
  private static final String SUM = "cumsum column=R";
  private static final String SUM_PER_KEY = SUM + " --group-by key";
  private static final String KEEP_ALL = " keep=all";
  private static final String WINDOWS = " --rows " + Job.WINDOW_ROWS;
  private static final String MAIN_JOB = SUM_PER_KEY + WINDOWS;

  static final List<Scenario> ALL =
      List.of(
          new Scenario(
              "main",
              "The main job",
              10 * MILLION,
              w ->
                  List.of(
                      tidetable(w), copy(w), streams(w), peer("textbook Flink", w, FlinkSum.class)),
              List.of(timesAsFast(TIDETABLE, 1.4, STREAMS, WALL))),
          new Scenario(
              "long",
              "The main job on a longer input",
              30 * MILLION,
              w -> List.of(tidetable(w), copy(w), streams(w)),
              List.of(
                  timesAsFast(TIDETABLE, 2, STREAMS, WALL),
                  timesAsFast(TIDETABLE, 2, STREAMS, CPU),
                  within(TIDETABLE, 1.2, COPY, WALL))),
          new Scenario(
              "ordered",
              "Peers that keep time order",
              10 * MILLION,
              w ->
                  List.of(
                      tidetable(w),
                      peer("Flink with a sorter", w, FlinkSum.class, "--sorted"),
                      peer("Flink SQL", w, FlinkSqlSum.class)),
              List.of(
                  timesAsFast(TIDETABLE, 5, "Flink with a sorter", WALL),
                  timesAsFast(TIDETABLE, 6, "Flink SQL", WALL))),
          againstStreams(
              "keys",
              "100,000 keys",
              10 * MILLION,
              w -> w.withKeys(100_000),
              timesAsFast(TIDETABLE, 2, STREAMS, WALL)),
          usersFunction(),
          shapes(),
          doors(),
          latency(),
          csv(),
          builtins(),
          timeJobs(),
          overlap(),
          pipelineSteps(),
          new Scenario(
              "write",
              "From a file to a topic",
              10 * MILLION,
              w ->
                  List.of(
                      new Contestant(TIDETABLE, FileTrials.write(w)),
                      new Contestant("kcat", FileTrials.kcatWrite(w))),
              List.of(within(TIDETABLE, 1, "kcat", WALL))),
          new Scenario(
              "read",
              "From a topic to a file",
              10 * MILLION,
              w ->
                  List.of(
                      new Contestant("Tidetable, CSV", FileTrials.read(w, "csv")),
                      new Contestant("Tidetable, JSON Lines", FileTrials.read(w, "jsonl")),
                      new Contestant("kcat", FileTrials.kcatRead(w))),
              List.of(
                  within("Tidetable, CSV", 1, "kcat", WALL),
                  within("Tidetable, JSON Lines", 1, "kcat", WALL))),
          smallFile(),
          new Scenario(
              "groups",
              "A group for every four events, run and resumed in a 2 GB heap",
              8 * MILLION,
              w ->
                  List.of(
                      new Contestant(
                          TIDETABLE,
                          TopicTrials.resumed(w.withKeys(w.events() / 4), "2g", MAIN_JOB))),
              List.of()),
          idle(),
          againstStreams("wide", "200 columns", MILLION, w -> w.withExtra(193, 0)),
          againstStreams(
              "text", "2,000 characters of text an event", MILLION, w -> w.withExtra(0, 2000)),
          againstStreams("partitions", "64 partitions", 10 * MILLION, w -> w.withPartitions(64)),
          new Scenario(
              "big-window",
              "One group, in windows of a million rows",
              10 * MILLION,
              w ->
                  List.of(
                      oneGroup("a million rows", w, " --rows " + MILLION),
                      oneGroup("100 rows", w, WINDOWS)),
              List.of()));

  private Scenarios() {}

  private static Scenario againstStreams(
      String name, String title, int events, UnaryOperator<Workload> change, Target... targets) {
    return new Scenario(
        name,
        title,
        events,
        w -> List.of(tidetable(change.apply(w)), streams(change.apply(w))),
        List.of(targets));
  }

  private static Scenario usersFunction() {
    String function = "bench/functions/RunningScore.java --group-by key" + WINDOWS;
    Reference scores = Reference.scoreSumPerKey();
    return new Scenario(
        "function",
        "A user's function that reads all seven columns",
        10 * MILLION,
        w ->
            List.of(
                new Contestant(TIDETABLE, TopicTrials.tidetable(w, scores, function)),
                new Contestant(
                    STREAMS, TopicTrials.peer(w, scores, StreamsSum.class, "--all-columns"))),
        List.of(timesAsFast(TIDETABLE, 1.5, STREAMS, WALL)));
  }

  private static Scenario shapes() {
    return new Scenario(
        "shapes",
        "Harder shapes, against Kafka Streams on the main job",
        10 * MILLION,
        w ->
            List.of(
                tidetable("one-row windows", w, SUM_PER_KEY + " --rows 1"),
                oneGroup("one group", w, WINDOWS),
                tidetable("spread keys", w.withKeysSpread(), MAIN_JOB),
                streams(w)),
        Stream.of("one-row windows", "one group", "spread keys")
            .map(shape -> within(shape, 1, STREAMS, WALL))
            .toList());
  }

  private static Scenario doors() {
    return new Scenario(
        "doors",
        "The main job through each way in",
        10 * MILLION,
        w ->
            List.of(
                tidetable("command line", w, MAIN_JOB),
                peer("library", w, Library.class),
                new Contestant("flink run", TopicTrials.onCluster(w, sumPerKey(), MAIN_JOB))),
        Stream.of("library", "flink run")
            .map(door -> within(door, 1.2, "command line", WALL))
            .toList());
  }

  private static Scenario latency() {
    String eager = SUM_PER_KEY + " --rows 1 --max-delay 0s --checkpoint-every 100ms";
    return new Scenario(
        "latency",
        "From event to committed result, at 10,000 events a second",
        0,
        w ->
            List.of(
                new Contestant(
                    "Tidetable, 100 ms", LiveTrials.latency(job -> Commands.run(job, eager))),
                liveStreams("Kafka Streams, 100 ms", "--live", "--commit-every-100ms"),
                new Contestant(
                    "Tidetable, defaults",
                    LiveTrials.latency(job -> Commands.run(job, SUM_PER_KEY))),
                liveStreams("Kafka Streams, 1 s", "--live")),
        List.of(within("Tidetable, 100 ms", 1.25, "Kafka Streams, 100 ms", Metric.P99)));
  }

  private static Scenario idle() {
    return new Scenario(
        "idle",
        "A live job with no input",
        0,
        w ->
            List.of(
                new Contestant(TIDETABLE, LiveTrials.idle(job -> Commands.run(job, SUM_PER_KEY)))),
        List.of(
            atMost(TIDETABLE, 5, Metric.CORE),
            atMost(TIDETABLE, 0, Metric.BROKER_GROWTH),
            atMost(TIDETABLE, 0, Metric.TRANSACTION_IDS),
            atMost(TIDETABLE, 0, Metric.STATE_GROWTH)));
  }

  private static Scenario csv() {
    return new Scenario(
        "csv",
        "CSV to CSV, with Tidetable in a 512 MB heap",
        10 * MILLION,
        w ->
            List.of(
                new Contestant(TIDETABLE, FileTrials.tidetable(w, sumPerKey(), SUM)),
                new Contestant("Polars", FileTrials.python(w, "polars")),
                new Contestant("DuckDB", FileTrials.python(w, "duckdb"))),
        List.of(
            timesAsFast(TIDETABLE, 1, "Polars", WALL), timesAsFast(TIDETABLE, 1, "DuckDB", WALL)));
  }

  private static Scenario builtins() {
    var calls = Builtins.all();
    UnaryOperator<String> name =
        call -> call.split(" ")[0] + (call.endsWith(KEEP_ALL) ? KEEP_ALL : "");
    return new Scenario(
        "builtins",
        "Each built-in function, CSV to CSV",
        10 * MILLION,
        w ->
            calls.keySet().stream()
                .map(call ->
                    new Contestant(
                        name.apply(call), FileTrials.tidetable(w, calls.get(call), call)))
                .toList(),
        calls.keySet().stream()
            .filter(call -> !call.startsWith(SUM))
            .map(call -> within(name.apply(call), 2, "cumsum", WALL))
            .toList());
  }

  private static Scenario timeJobs() {
    var calls = TimeJobs.byName();
    return new Scenario(
        "time",
        "Windows and built-ins that go by time, CSV to CSV",
        10 * MILLION,
        w ->
            calls.entrySet().stream()
                .map(call ->
                    new Contestant(
                        call.getKey(),
                        FileTrials.tidetable(
                            w, call.getValue().reference(), call.getValue().arguments())))
                .toList(),
        List.of(within("30m every 1m", 2, "1m", WALL), within("5m every 10s", 2, "10s", WALL)));
  }

  private static Scenario overlap() {
    String toTheEnd = " --group-by key --drain";
    String overlapping = TimeJobs.OVERLAPPING + toTheEnd;
    return new Scenario(
        "overlap",
        "An overlap of 30 between topics, through each way in",
        10 * MILLION,
        w ->
            List.of(
                new Contestant(
                    "no overlap",
                    TopicTrials.tidetable(w, TimeJobs.sums(1), TimeJobs.TUMBLING + toTheEnd)),
                new Contestant(
                    "command line", TopicTrials.tidetable(w, TimeJobs.sums(30), overlapping)),
                new Contestant(
                    "library", TopicTrials.peer(w, TimeJobs.sums(30), Library.class, "--overlap")),
                new Contestant(
                    "flink run", TopicTrials.onCluster(w, TimeJobs.sums(30), overlapping))),
        List.of(within("command line", 2, "no overlap", WALL)));
  }

  private static Scenario pipelineSteps() {
    List<String> steps = List.of("map", "flatMap", "mapValues", "flatMapValues", "filter");
    return new Scenario(
        "steps",
        "Each Pipeline step, CSV to CSV",
        10 * MILLION,
        w ->
            Stream.concat(
                    Stream.of(new Contestant("cumsum", FileTrials.tidetable(w, sumPerKey(), SUM))),
                    steps.stream().map(step -> new Contestant(step, FileTrials.step(w, step))))
                .toList(),
        steps.stream().map(step -> within(step, 2, "cumsum", WALL)).toList());
  }

  private static Scenario smallFile() {
    Workload small = Workload.standard(1000).withKeys(10);
    return new Scenario(
        "small",
        "A file of 1,000 rows",
        0,
        w ->
            List.of(
                new Contestant("run", FileTrials.tidetable(small, sumPerKey(), SUM)),
                new Contestant("preview", FileTrials.preview(small)),
                new Contestant("pandas", FileTrials.python(small, "pandas"))),
        List.of(within("run", 2, "pandas", WALL), within("preview", 2, "pandas", WALL)));
  }

  private static Contestant tidetable(Workload workload) {
    return tidetable(TIDETABLE, workload, MAIN_JOB);
  }

  private static Contestant tidetable(String name, Workload workload, String function) {
    return new Contestant(name, TopicTrials.tidetable(workload, sumPerKey(), function));
  }

  private static Contestant oneGroup(String name, Workload workload, String rows) {
    return new Contestant(
        name, TopicTrials.tidetable(workload, Reference.sumOfAll(workload), SUM + rows));
  }

  private static Contestant copy(Workload workload) {
    return new Contestant(COPY, TopicTrials.peer(workload, Reference.unchanged(), PlainCopy.class));
  }

  private static Contestant streams(Workload workload) {
    return peer(STREAMS, workload, StreamsSum.class);
  }

  private static Contestant liveStreams(String name, String... flags) {
    return new Contestant(
        name, LiveTrials.latency(job -> Commands.peer(StreamsSum.class, job, flags)));
  }

  private static Contestant peer(String name, Workload workload, Class<?> main, String... flags) {
    return new Contestant(name, TopicTrials.peer(workload, sumPerKey(), main, flags));
  }
}
