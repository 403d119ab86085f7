package dev.tidetable.internal.cli;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.connector.kafka.Rejections;
import dev.tidetable.internal.loader.FunctionLoader;
import dev.tidetable.internal.spi.ResumableSink;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.options.Order;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.processor.RunSummary;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidetable run}. */
@Command(
    name = "run",
    sortOptions = false,
    customSynopsis = {
      "tidetable run FUNCTION [NAME=VALUE...] [then FUNCTION ...] --in STREAM [--out STREAM]"
          + " [OPTIONS]",
      "   or: tidetable run @FILE [OPTIONS]"
    },
    description = {
      "Runs a function on the windows of one stream, or of several.",
      "From one Kafka topic to another, each result is written exactly once, and after a stop or a"
          + " crash the same command goes on."
    },
    footer = {
      "",
      "An option that describes a stream is for all that it fits, or for one if its value starts"
          + " with that stream's name, as in --time quotes=ts. An input is named after its topic or"
          + " file, and the results go to \"out\".",
      "@FILE stands for the arguments in that file, with quotes and # comments as in a shell.",
      "",
      "Examples:",
      "  tidetable run cumsum column=value --in readings.csv",
      "  tidetable run stats column=temp --duration 1h --group-by key \\",
      "      --in kafka://localhost:9092/readings --out kafka://localhost:9092/hourly",
      "  tidetable run Alarm.java limit=80 --in readings.csv --out alarms.csv",
      "  tidetable run asof with=quotes tolerance=5s --group-by symbol \\",
      "      --in trades.csv --in quotes.csv --time quotes=ts"
    })
final class RunCommand implements Runnable {
  @Parameters(
      arity = "1..*",
      paramLabel = "FUNCTION",
      hideParamSyntax = true,
      completionCandidates = BuiltinNames.class,
      description =
          "A built-in (see tidetable functions), a .java file or a class, then its parameters.")
  List<String> words;

  @Option(
      names = "--classpath",
      paramLabel = "PATHS",
      order = 4,
      description =
          "Jars and folders, separated by ':', with a function's class or with what its .java file"
              + " uses.")
  List<String> classpath = new ArrayList<>();

  @Mixin RunStreams named;
  @Mixin RunSpan span;
  @Mixin RunOptions options;
  @Mixin StreamOptions streamOptions;

  private final boolean onCluster;

  RunCommand(boolean onCluster) {
    this.onCluster = onCluster;
  }

  /** The entries of a --classpath option. */
  static List<Path> entries(List<String> classpath) {
    return classpath.stream()
        .flatMap(paths -> Arrays.stream(paths.split(File.pathSeparator, -1)))
        .filter(entry -> !entry.isEmpty())
        .map(Path::of)
        .toList();
  }

  @Override
  public void run() {
    named.refuseExpandedGlob(words);
    if (onCluster && !classpath.isEmpty()) {
      throw new UsageException(
          "--classpath makes no sense on a cluster; put the classes in the jar with \"tidetable"
              + " package\"");
    }
    try (FunctionLoader loader = new FunctionLoader(entries(classpath))) {
      List<StreamFunction<?>> functions = loader.load(words);
      if (onCluster && !loader.jars().isEmpty()) {
        throw new UsageException(
            "a .java file cannot be sent to a cluster; put it in the jar with \"tidetable"
                + " package\"");
      }
      Streams streams = named.resolve(streamOptions, new Chain(functions).namedOutputs());
      checkArguments(streams);
      ProcessorBuilder builder = builder(streams, functions);
      if (resumes(streams) && !onCluster) {
        builder.jars(loader.jars());
      }
      run(builder, streams);
    } catch (TidetableException e) {
      throw Hints.forUnquotedText(e, words);
    }
  }

  private void run(ProcessorBuilder builder, Streams streams) {
    List<Source> inputs = streams.inputs().stream().map(streams::source).toList();
    boolean resumes = resumes(streams);
    boolean endless = span.isEndless(inputs.getFirst());
    boolean live = endless || isLivePipe(streams);
    boolean prints = streams.outputs().stream().anyMatch(CommandStream::isStandard);
    AtomicBoolean stopped = new AtomicBoolean();
    RunSummary summary;
    try (RunReporter reporter = new RunReporter(inputs, live, prints, streamOptions.order);
        EventStreamProcessor processor = builder.listener(reporter).build()) {
      // Any other run that is cut short has no whole result, so Ctrl-C just ends it and nothing is
      // written.
      if (resumes || live) {
        Signals.onStop(() -> {
          stopped.set(true);
          reporter.notice(
              resumes
                  ? "stopping with a savepoint; the same command goes on from there"
                  : "stopping");
          processor.requestStop();
        });
      }
      summary = span.run(processor);
      if (resumes && !endless && !span.drain) {
        reporter.explainOpenWindows(summary);
      }
      if (!resumes && streams.rejected().isEmpty()) {
        reporter.explainUnkeptRows(summary);
      }
      reporter.finish(summary);
    }
    // A job on a cluster can also be stopped from elsewhere.
    if ((!endless || span.windows != null) && !stopped.get()) {
      checkRejected(summary, streams);
    }
  }

  private void checkRejected(RunSummary summary, Streams streams) {
    // A file takes any result, so it has no place for refused ones.
    CommandStream beside =
        streams.outputs().stream()
            .filter(output -> !output.isFile())
            .findFirst()
            .orElse(streams.output());
    String place =
        streams
            .rejected()
            .map(stream -> streams.sink(stream).name())
            .orElse(streams.sink(beside).name() + Rejections.TOPIC_SUFFIX);
    boolean kept = streams.rejected().isPresent() || resumes(streams);
    TooManyRejected.check(summary, streams.onError(), options.late, kept ? place : null, place);
  }

  private ProcessorBuilder builder(Streams streams, List<StreamFunction<?>> functions) {
    CommandStream first = streams.input();
    ProcessorBuilder builder =
        EventStreamProcessor.builder(first.name(), streams.open(first), functions.getFirst())
            .zone(streams.zone())
            .from(streams.start(span.from));
    functions.stream().skip(1).forEach(builder::then);
    streams.inputs().stream()
        .skip(1)
        .forEach(input -> builder.input(input.name(), streams.open(input)));
    streams.outputs().forEach(output -> builder.output(output.name(), streams.open(output)));
    streams.rejected().map(streams::open).ifPresent(builder::rejected);
    options.applyTo(builder);
    RunOptions.ifGiven(streamOptions.onError, builder::onError);
    return builder;
  }

  private void checkArguments(Streams streams) {
    Source input = streams.source(streams.input());
    span.check(input);
    if (!resumes(streams)) {
      if (onCluster) {
        throw new UsageException(
            (input.canResume() ? "--out" : "--in")
                + " must be a Kafka topic on a cluster; run files with tidetable itself");
      }
      GivenOptions.refuse(streamOptions.command, "a run from one Kafka topic to another", "--name");
    }
    if (!input.waitsForRows() && !isLivePipe(streams)) {
      GivenOptions.refuse(
          streamOptions.command,
          "a topic, or a pipe with --order arrival: it goes by the clock, not by the rows' times",
          "--forget-after");
    }
  }

  /** The first input and the main output speak for all, as the plan refuses a mix. */
  private static boolean resumes(Streams streams) {
    return streams.source(streams.input()).canResume()
        && streams.sink(streams.output()) instanceof ResumableSink;
  }

  private boolean isLivePipe(Streams streams) {
    return streamOptions.order == Order.ARRIVAL && streams.input().isPipe();
  }
}
