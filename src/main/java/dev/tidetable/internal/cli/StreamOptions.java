package dev.tidetable.internal.cli;

import dev.tidetable.internal.connector.file.FileEndpoint;
import dev.tidetable.internal.format.json.SchemaJson;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.io.IoErrors;
import dev.tidetable.options.KafkaType;
import dev.tidetable.options.OnError;
import dev.tidetable.options.Order;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.options.RepeatedHour;
import dev.tidetable.options.StartAt;
import dev.tidetable.stream.EventStream;
import dev.tidetable.stream.FileStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.UsageException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of every command that reads a stream, and the streams that its arguments name. */
final class StreamOptions {
  static final String FORMATS = "One of ${COMPLETION-CANDIDATES}. ";

  @Option(
      names = "--time",
      paramLabel = "COL",
      order = 60,
      description =
          "The column of the rows' times. Default: a file's first column of times, or a Kafka"
              + " record's timestamp, which record-timestamp also names.")
  @Nullable String time;

  @Option(
      names = "--time-format",
      paramLabel = "FORMAT",
      order = 61,
      description =
          "A pattern such as 'dd/MM/yyyy HH:mm', or epoch-d, epoch-s, epoch-ms, epoch-us, epoch-ns"
              + " or excel.")
  @Nullable String timeFormat;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      order = 62,
      description = "For times without a zone, for windows and for printing. Default: UTC.")
  ZoneId zone = ZoneOffset.UTC;

  @Option(
      names = "--repeated-hour",
      paramLabel = "first|second",
      order = 63,
      description = "Which a repeated local time means, where the rows' order does not tell.")
  RepeatedHour repeatedHour = RepeatedHour.INFER;

  @Option(
      names = "--schema",
      paramLabel = "FILE",
      order = 64,
      description = "Column types, in the form that the command schema prints.")
  @Nullable Path schemaFile;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      order = 65,
      description = "The character set. Default: UTF-8.")
  String encoding = ReadOptions.DEFAULTS.encoding();

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      order = 66,
      description = "What separates a CSV file's cells, or 'tab'. Default: told from the file.")
  @Nullable String delimiter;

  @Option(
      names = "--decimal",
      paramLabel = "CHAR",
      order = 67,
      description = "A CSV file's decimal mark. Default: told from the file.")
  @Nullable Character decimal;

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
      order = 82,
      description = "Keys are in Kafka's serializer for int, long, double or string.")
  @Nullable KafkaType keyType;

  @Option(
      names = "--value-type",
      paramLabel = "TYPE",
      order = 83,
      description =
          "Values are in such a serializer, or with 'number' are text such as 20.5. They are the"
              + " one column 'value', and not JSON.")
  @Nullable KafkaType valueType;

  @Mixin KafkaOptions kafka = new KafkaOptions();

  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  /** A stream to read, with all these options. {@code outputs} are the command's other streams. */
  EventStream input(String location, String... outputs) {
    List<String> all = new ArrayList<>(List.of(outputs));
    all.add(location);
    if (KafkaOptions.isTopic(location)) {
      GivenOptions.refuse(command, "a CSV file, not a topic", "--delimiter", "--decimal");
    }
    if (all.stream().noneMatch(KafkaOptions::isTopic)) {
      GivenOptions.refuse(command, "a topic, not a file", "--key-type", "--value-type");
      if (rejected == null || !KafkaOptions.isTopic(rejected)) {
        GivenOptions.refuse(command, "a topic, not a file", "-X", "--kafka-config");
      }
    }
    if (FileEndpoint.STANDARD.equals(rejected) && List.of(outputs).contains(rejected)) {
      throw new UsageException("--rejected needs a place of its own, as the rows are printed");
    }
    for (String other : all) {
      if (rejected != null && isSame(rejected, other)) {
        throw new UsageException("--rejected needs a place of its own, not " + other);
      }
    }

    return KafkaOptions.isTopic(location)
        ? typed(kafka.topic(location)).options(readOptions())
        : file(location).options(readOptions());
  }

  /** A file to write, or standard output. */
  FileStream outputFile(String location, @Nullable String format) {
    FileStream file = file(location).options(ReadOptions.DEFAULTS.withZone(zone));
    return format == null ? file : file.format(format);
  }

  KafkaStream typed(KafkaStream topic) {
    KafkaStream keyed = keyType == null ? topic : topic.keyType(keyType);
    return valueType == null ? keyed : keyed.valueType(valueType);
  }

  @Nullable EventStream rejectedStream() {
    if (rejected == null) {
      return null;
    }
    return KafkaOptions.isTopic(rejected)
        ? kafka.topic(rejected)
        : outputFile(rejected, null).replacing();
  }

  /** The value of --from. */
  StartAt start(@Nullable String from) {
    if (from == null || from.equals("beginning")) {
      return StartAt.BEGINNING;
    }
    if (from.equals("end")) {
      return StartAt.END;
    }
    return from.matches("-\\d{1,18}")
        ? StartAt.last(-Long.parseLong(from))
        : StartAt.time(instant("--from", from));
  }

  /** A time in any of the usual spellings, in --zone unless it names one. */
  Instant instant(String option, String text) {
    try {
      return TimeColumn.toInstant(new TimeParser(ReadOptions.DEFAULTS.withZone(zone)).parse(text));
    } catch (TidetableException e) {
      throw new UsageException(
          option
              + " \""
              + text
              + "\" is no time; try 2024-01-31 or 2024-01-31T12:00:00Z"
              + (option.equals("--from") ? ", or beginning, end or -10" : ""));
    }
  }

  /** One broker has many addresses, so topics go by their names alone. */
  private boolean isSame(String written, String other) {
    if (KafkaOptions.isTopic(written) && KafkaOptions.isTopic(other)) {
      return kafka.topic(written).name().equals(kafka.topic(other).name());
    }
    return !KafkaOptions.isTopic(written) && FileEndpoint.covers(other, written);
  }

  private static FileStream file(String location) {
    if (location.isEmpty()) {
      throw new UsageException("a stream's name is empty; give a file, - or a topic");
    }
    if (location.matches("[a-zA-Z]{2,}://.*")
        || (location.matches("kafka:.*|[\\w.-]+:\\d+/[\\w.-]+") && !new File(location).exists())) {
      throw new UsageException("a stream is a file, -, or a topic named kafka://HOST:PORT/TOPIC");
    }
    return FileStream.of(location);
  }

  private ReadOptions readOptions() {
    return ReadOptions.DEFAULTS
        .withTime(time)
        .withTimeFormat(timeFormat)
        .withZone(zone)
        .withRepeatedHour(repeatedHour)
        .withSchema(schema())
        .withEncoding(encoding)
        .withDelimiter(delimiterChar())
        .withDecimal(decimal)
        .withOrder(order);
  }

  private @Nullable Character delimiterChar() {
    if (delimiter == null) {
      return null;
    }
    String mark = Set.of("tab", "\\t").contains(delimiter) ? "\t" : delimiter;
    if (mark.length() != 1) {
      throw new UsageException("--delimiter \"" + delimiter + "\" is not one character, or 'tab'");
    }
    return mark.charAt(0);
  }

  private Schema schema() {
    try {
      return schemaFile == null ? Schema.EMPTY : SchemaJson.parse(Files.readString(schemaFile));
    } catch (IOException e) {
      throw new TidetableException(
          "--schema: cannot read " + schemaFile + ": " + IoErrors.reason(e), e);
    }
  }
}
