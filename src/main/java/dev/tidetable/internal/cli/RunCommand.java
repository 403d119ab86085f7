package dev.tidetable.internal.cli;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.connector.file.FileEndpoint;
import dev.tidetable.internal.connector.kafka.Rejections;
import dev.tidetable.internal.loader.FunctionLoader;
import dev.tidetable.internal.plan.Outputs;
import dev.tidetable.internal.spi.StreamParts;
import dev.tidetable.options.KafkaType;
import dev.tidetable.options.Order;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.processor.RunListener;
import dev.tidetable.processor.RunSummary;
import dev.tidetable.stream.EventStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidetable run}. */
@Command(
    name = "run",
    sortOptions = false,
    customSynopsis =
        "tidetable run FUNCTION [NAME=VALUE...] [then FUNCTION ...] --in STREAM [--out STREAM]"
            + " [OPTIONS]",
    description = {
      "Runs a function on the windows of a stream.",
      "From one Kafka topic to another, each result is written exactly once, and after a stop or a"
          + " crash the same command goes on."
    },
    footer = {
      "",
      "Examples:",
      "  tidetable run cumsum column=value --in readings.csv",
      "  tidetable run stats column=temp --duration 1h --group-by key \\",
      "      --in kafka://localhost:9092/readings --out kafka://localhost:9092/hourly",
      "  tidetable run Alarm.java limit=80 --in readings.csv --out alarms.csv"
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
      names = "--in",
      paramLabel = "[NAME=]STREAM",
      required = true,
      order = 1,
      description = "kafka://HOST:PORT/TOPIC, a file, or -.")
  List<String> ins;

  private String in = "";
  private String out = "";
  private final List<NamedLocation> inputs = new ArrayList<>();
  private final Map<String, String> outputs = new LinkedHashMap<>();

  @Option(
      names = {"-o", "--out"},
      paramLabel = "STREAM",
      order = 2,
      description = "The same. A file is replaced, and a missing topic is created. Default: -.")
  List<String> outs = new ArrayList<>();

  @Option(
      names = "--format",
      completionCandidates = FormatNames.class,
      paramLabel = "FORMAT",
      order = 3,
      description =
          StreamOptions.FORMATS
              + "Default: a table on a terminal, CSV in a pipe, or by the file's extension.")
  @Nullable String format;

  @Option(
      names = "--classpath",
      paramLabel = "PATHS",
      order = 4,
      description =
          "Jars and folders, separated by ':', with a function's class or with what its .java file"
              + " uses.")
  List<String> classpath = new ArrayList<>();

  @Option(
      names = "--from",
      paramLabel = "beginning|end|TIME|-N",
      order = 20,
      description = "Where a run starts that has no state yet.")
  @Nullable String from;

  @Option(
      names = "--until",
      paramLabel = "end",
      order = 21,
      description =
          "Stops where the topic ends now. By default a run on Kafka goes on until Ctrl-C.")
  @Nullable String until;

  @Option(
      names = "--drain",
      order = 22,
      description =
          "With --until end: closes the open time windows, and finishes the run for good.")
  boolean drain;

  @Option(
      names = "--windows",
      paramLabel = "N",
      order = 23,
      description = "Stops after N more windows.")
  @Nullable Long windows;

  @Option(
      names = "--out-value-type",
      paramLabel = "TYPE",
      order = 84,
      description = "As --value-type, for the output topic. That gets keys of --key-type.")
  @Nullable KafkaType outValueType;

  @Option(
      names = "--out-time",
      paramLabel = "COL",
      order = 85,
      description = "Also writes the time into the results' body, as this field.")
  @Nullable String outTime;

  @Mixin RunOptions options;
  @Mixin StreamOptions streams;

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
    if (ins.stream()
        .anyMatch(
            in -> words.stream().anyMatch(word -> Hints.hasExpandedGlob(List.of(in, word))))) {
      throw new UsageException("--in takes one stream; " + Hints.QUOTE_THE_GLOB);
    }
    try (FunctionLoader loader = new FunctionLoader(entries(classpath))) {
      List<StreamFunction<?>> functions = loader.load(words);
      ins.forEach(text -> inputs.add(NamedLocation.ofInput(text, ins.size() == 1)));
      for (String text : outs) {
        NamedLocation named =
            NamedLocation.ofOutput(text, new Chain(functions).namedOutputs(), outs.size() == 1);
        String name = Objects.requireNonNullElse(named.name(), Outputs.MAIN);
        if (outputs.put(name, named.location()) != null) {
          throw new UsageException("two outputs are named " + name);
        }
      }
      outputs.putIfAbsent(Outputs.MAIN, FileEndpoint.STANDARD);
      if (outputs.containsKey(Outputs.REJECTED)) {
        streams.rejected = outputs.remove(Outputs.REJECTED);
      }
      in = inputs.getFirst().location();
      out = Objects.requireNonNull(outputs.get(Outputs.MAIN));
      run(loader, functions);
    }
  }

  private void run(FunctionLoader loader, List<StreamFunction<?>> functions) {
    checkArguments();
    EventStream input = streams.input(in, out);
    EventStream output = output(out);
    boolean betweenTopics = input instanceof KafkaStream && output instanceof KafkaStream;
    boolean live =
        input instanceof KafkaStream ? until == null : isPipe(in) && streams.order == Order.ARRIVAL;
    AtomicBoolean stopped = new AtomicBoolean();
    RunSummary summary;
    try (RunReporter reporter =
            new RunReporter(input, live, out.equals(FileEndpoint.STANDARD), streams.order);
        EventStreamProcessor processor = build(loader, functions, input, output, reporter)) {
      // Any other run that is cut short has no whole result, so Ctrl-C just ends it and nothing is
      // written.
      if (betweenTopics || live) {
        Signals.onStop(() -> {
          stopped.set(true);
          reporter.notice(
              betweenTopics
                  ? "stopping with a savepoint; the same command goes on from there"
                  : "stopping");
          processor.requestStop();
        });
      }
      summary = runToGoal(processor);
      if (betweenTopics && until != null && !drain) {
        reporter.explainOpenWindows(summary);
      }
      if (!betweenTopics && streams.rejected == null) {
        reporter.explainUnkeptRows(summary);
      }
      reporter.finish(summary);
    } catch (TidetableException e) {
      throw Hints.forUnquotedText(e, words);
    }
    // A job on a cluster can also be stopped from elsewhere.
    boolean hasEnd = !(input instanceof KafkaStream) || until != null || windows != null;
    if (hasEnd && !stopped.get()) {
      checkRejected(summary, input, output, betweenTopics);
    }
  }

  private void checkRejected(
      RunSummary summary, EventStream input, EventStream output, boolean betweenTopics) {
    EventStream given = streams.rejectedStream();
    String place = given == null ? output.name() + Rejections.TOPIC_SUFFIX : given.name();
    TooManyRejected.check(
        summary,
        StreamParts.of(input).source().onError(streams.onError, given != null),
        options.late,
        given != null || betweenTopics ? place : null,
        place);
  }

  private RunSummary runToGoal(EventStreamProcessor processor) {
    if (windows != null) {
      return until == null ? processor.execute(windows) : processor.executeAvailable(windows);
    }
    if (drain) {
      return processor.drain();
    }
    return until == null ? processor.run() : processor.runToEnd();
  }

  private EventStreamProcessor build(
      FunctionLoader loader,
      List<StreamFunction<?>> functions,
      EventStream input,
      EventStream output,
      RunListener listener) {
    if (onCluster && !loader.jars().isEmpty()) {
      throw new UsageException(
          "a .java file cannot be sent to a cluster; put it in the jar with \"tidetable package\"");
    }
    ProcessorBuilder builder =
        EventStreamProcessor.builder(nameOf(inputs.getFirst(), input), input, functions.get(0))
            .output(output)
            .from(streams.start(from))
            .listener(listener);
    functions.subList(1, functions.size()).forEach(builder::then);
    for (NamedLocation other : inputs.subList(1, inputs.size())) {
      EventStream stream = streams.input(other.location(), out);
      builder.input(nameOf(other, stream), stream);
    }
    outputs.forEach((name, location) -> builder.output(name, output(location)));
    options.applyTo(builder);
    RunOptions.ifGiven(streams.onError, builder::onError);
    RunOptions.ifGiven(streams.rejectedStream(), builder::rejected);
    if (input instanceof KafkaStream && output instanceof KafkaStream && !onCluster) {
      builder.jars(loader.jars());
    }
    return builder.build();
  }

  private static String nameOf(NamedLocation given, EventStream input) {
    return Objects.requireNonNullElse(given.name(), StreamParts.of(input).source().inputName());
  }

  private EventStream output(String out) {
    if (!KafkaOptions.isTopic(out)) {
      GivenOptions.refuse(streams.command, "an output topic", "--out-value-type", "--out-time");
      return streams.outputFile(out, format).replacing();
    }
    GivenOptions.refuse(streams.command, "a file or the terminal; a topic gets JSON", "--format");
    if (!KafkaOptions.isTopic(in)) {
      GivenOptions.refuse(
          streams.command, "an input topic; for the output, give --out-value-type", "--value-type");
    }
    KafkaStream topic = streams.kafka.topic(out);
    RunOptions.ifGiven(streams.keyType, topic::keyType);
    RunOptions.ifGiven(outValueType, topic::valueType);
    RunOptions.ifGiven(outTime, topic::timeInBody);
    return topic;
  }

  private void checkArguments() {

    if (until != null && !until.equals("end")) {
      throw new UsageException("--until takes the word \"end\", not \"" + until + "\"");
    }
    if (drain && (windows != null || (until == null && KafkaOptions.isTopic(in)))) {
      throw new UsageException("--drain goes with --until end, and without --windows");
    }
    if (onCluster && !(KafkaOptions.isTopic(in) && KafkaOptions.isTopic(out))) {
      throw new UsageException(
          (KafkaOptions.isTopic(in) ? "--out" : "--in")
              + " must be a Kafka topic on a cluster; run files with tidetable itself");
    }
    if (!(KafkaOptions.isTopic(in) && KafkaOptions.isTopic(out))) {
      GivenOptions.refuse(streams.command, "a run from one Kafka topic to another", "--name");
    }
    if (!KafkaOptions.isTopic(in) && !(streams.order == Order.ARRIVAL && isPipe(in))) {
      GivenOptions.refuse(
          streams.command,
          "a topic, or a pipe with --order arrival: it goes by the clock, not by the rows' times",
          "--forget-after");
    }
    if (onCluster && !classpath.isEmpty()) {
      throw new UsageException(
          "--classpath makes no sense on a cluster; put the classes in the jar with \"tidetable"
              + " package\"");
    }
  }

  private static boolean isPipe(String location) {
    File file = new File(location);
    return location.equals(FileEndpoint.STANDARD) || (file.exists() && !file.isFile());
  }
}
