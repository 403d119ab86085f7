package dev.tidetable.internal.cli;

import dev.tidetable.internal.plan.Outputs;
import dev.tidetable.options.KafkaType;
import dev.tidetable.options.OnError;
import dev.tidetable.options.Order;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * The options of every command that reads a stream. Those that are lists are each a {@link
 * StreamOption}, and reach their streams through {@link Streams}.
 */
final class StreamOptions {
  static final String FORMATS = "One of ${COMPLETION-CANDIDATES}. ";

  @Option(
      names = "--time",
      paramLabel = "COL",
      order = 60,
      description =
          "The column of the rows' times. Default: a file's first column of times, or a Kafka"
              + " record's timestamp, which record-timestamp also names.")
  List<String> time;

  @Option(
      names = "--time-format",
      paramLabel = "FORMAT",
      order = 61,
      description =
          "A pattern such as 'dd/MM/yyyy HH:mm', or epoch-d, epoch-s, epoch-ms, epoch-us, epoch-ns"
              + " or excel.")
  List<String> timeFormat;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      order = 62,
      description = "For times without a zone, for windows and for printing. Default: UTC.")
  List<String> zone;

  @Option(
      names = "--repeated-hour",
      paramLabel = "first|second",
      order = 63,
      description = "Which a repeated local time means, where the rows' order does not tell.")
  List<String> repeatedHour;

  @Option(
      names = "--schema",
      paramLabel = "FILE",
      order = 64,
      description = "Column types, in the form that the command schema prints.")
  List<String> schema;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      order = 65,
      description = "The character set. Default: UTF-8.")
  List<String> encoding;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      order = 66,
      description = "What separates a CSV file's cells, or 'tab'. Default: told from the file.")
  List<String> delimiter;

  @Option(
      names = "--decimal",
      paramLabel = "CHAR",
      order = 67,
      description = "A CSV file's decimal mark. Default: told from the file.")
  List<String> decimal;

  @Option(
      names = "--order",
      paramLabel = "time|arrival",
      order = 68,
      description = "Rows in time order (the default), or as they come with no waiting.")
  Order order = Order.TIME;

  @Option(
      names = "--on-error",
      paramLabel = "fail|reject",
      order = 69,
      description = "For a row that cannot be read. Default: fail in a file, reject on Kafka.")
  @Nullable OnError onError;

  @Option(
      names = "--rejected",
      paramLabel = "STREAM",
      order = 70,
      description = {"Where rejected rows go.", "Default between topics: OUT.rejected."})
  @Nullable String rejected;

  @Option(
      names = "--key-type",
      paramLabel = "TYPE",
      completionCandidates = Types.class,
      order = 82,
      description = "Keys are in Kafka's serializer for int, long, double or string.")
  List<String> keyType;

  @Option(
      names = "--value-type",
      paramLabel = "TYPE",
      completionCandidates = Types.class,
      order = 83,
      description =
          "Values are in such a serializer, or with 'number' are text such as 20.5. They are the"
              + " one column 'value', and not JSON.")
  List<String> valueType;

  @Mixin KafkaOptions kafka = new KafkaOptions();

  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  /** The streams of a command that reads one, and may write it to another. */
  Streams of(String input, String... outputs) {
    List<CommandStream> streams = new ArrayList<>(List.of(CommandStream.input(null, input)));
    for (String output : outputs) {
      streams.add(CommandStream.output(Outputs.MAIN, output));
    }
    return of(streams);
  }

  /** These streams and that of --rejected. */
  Streams of(List<CommandStream> streams) {
    List<CommandStream> all = new ArrayList<>(streams);
    if (rejected != null) {
      all.add(CommandStream.output(Outputs.REJECTED, rejected));
    }
    return new Streams(this, all);
  }

  /** For a shell to complete. */
  static final class Types implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Converters.names(KafkaType.class).iterator();
    }
  }
}
