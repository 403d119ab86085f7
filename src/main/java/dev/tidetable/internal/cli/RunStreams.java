package dev.tidetable.internal.cli;

import dev.tidetable.internal.connector.file.FileEndpoint;
import dev.tidetable.internal.plan.Outputs;
import dev.tidetable.table.UsageException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import picocli.CommandLine.Option;

/** The options of {@code run} that name its streams, or describe its outputs. */
final class RunStreams {
  @Option(
      names = "--in",
      paramLabel = "[NAME=]STREAM",
      required = true,
      order = 1,
      description =
          "The rows. Several inputs are merged by time, with their names in"
              + " the column source.")
  List<String> inputs;

  @Option(
      names = {"-o", "--out"},
      paramLabel = "[NAME=]STREAM",
      order = 2,
      description =
          "Where the results go, or with a name what a step such as tee writes there. A file is"
              + " replaced, and a missing topic is created. Default: -.")
  List<String> outputs = new ArrayList<>();

  @Option(
      names = "--format",
      completionCandidates = FormatNames.class,
      paramLabel = "FORMAT",
      order = 3,
      description =
          StreamOptions.FORMATS
              + "Default: a table on a terminal, CSV in a pipe, or by the file's extension.")
  List<String> format;

  @Option(
      names = "--out-value-type",
      paramLabel = "TYPE",
      completionCandidates = StreamOptions.Types.class,
      order = 84,
      description = "As --value-type, for an output topic. That gets keys of --key-type.")
  List<String> outValueType;

  @Option(
      names = "--out-time",
      paramLabel = "COL",
      order = 85,
      description = "Also writes the time into the results' body, as this field.")
  List<String> outTime;

  /** A shell has left a glob's other files among the function's words. */
  void refuseExpandedGlob(List<String> words) {
    for (String input : inputs) {
      if (words.stream().anyMatch(word -> Hints.hasExpandedGlob(List.of(input, word)))) {
        throw new UsageException("each --in takes one stream; " + Hints.QUOTE_THE_GLOB);
      }
    }
  }

  /** {@code written} are the outputs that the run's steps write to. */
  Streams resolve(StreamOptions options, Set<String> written) {
    List<CommandStream> streams = new ArrayList<>();
    for (String text : inputs) {
      NamedLocation input = NamedLocation.ofInput(text, inputs.size() == 1);
      streams.add(CommandStream.input(input.name(), input.location()));
    }
    if (streams.stream().filter(CommandStream::isStandard).count() > 1) {
      throw new UsageException("only one --in can be -, as standard input is read once");
    }
    Map<String, String> named = new LinkedHashMap<>();
    for (String text : outputs) {
      NamedLocation output = NamedLocation.ofOutput(text, written, outputs.size() == 1);
      String name = Objects.requireNonNullElse(output.name(), Outputs.MAIN);
      if (named.put(name, output.location()) != null
          || (name.equals(Outputs.REJECTED) && options.rejected != null)) {
        throw new UsageException(
            name.equals(Outputs.MAIN)
                ? "two outputs are for the results; name the other one, as in --out NAME=STREAM,"
                    + " and copy rows to it with \"then tee to=NAME\""
                : "two outputs are named " + name + "; give one of them");
      }
    }
    String main = Objects.requireNonNullElse(named.remove(Outputs.MAIN), FileEndpoint.STANDARD);
    streams.add(CommandStream.output(Outputs.MAIN, main));
    named.forEach((name, location) -> streams.add(CommandStream.output(name, location)));
    return options.of(streams);
  }
}
