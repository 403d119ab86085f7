package dev.tidetable.internal.cli;

import dev.tidetable.internal.connector.file.FileEndpoint;
import dev.tidetable.internal.connector.kafka.BrokerWait;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.internal.text.Amounts;
import dev.tidetable.options.MissingTopic;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidetable write}. */
@Command(
    name = "write",
    description = "Appends a file's rows to a stream, in time order: all of them, or none.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "",
      "Example:",
      "  tidetable write readings.csv kafka://localhost:9092/readings --key machine --partitions 4"
    })
final class WriteCommand implements Runnable {
  private static final String DISPLACED_KEY = "body." + Timetable.KEY;

  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "CSV, TSV, JSON or JSON Lines, a glob, or -.")
  String source;

  @Parameters(index = "1", paramLabel = "STREAM", description = "Where its rows go.")
  String target;

  @Option(
      names = "--key",
      paramLabel = "COL",
      order = 1,
      description = "The column to use as the Kafka key. It also stays in the body.")
  @Nullable String key;

  @Option(
      names = "--missing-topic",
      paramLabel = "create|fail",
      order = 2,
      description = "If the topic does not exist. Default: create.")
  MissingTopic missingTopic = MissingTopic.CREATE;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      order = 3,
      description = "For a topic that is created. Default: 1.")
  int partitions = 1;

  @Option(
      names = "--no-transaction",
      order = 4,
      description =
          "For a write too long for one transaction. One that fails leaves some of its rows.")
  boolean noTransaction;

  @Option(
      names = "--out-time",
      paramLabel = "COL",
      order = 5,
      description = "Also writes the time into the body, as this field.")
  List<String> outTime;

  @Option(
      names = "--format",
      completionCandidates = FormatNames.class,
      paramLabel = "FORMAT",
      order = 6,
      description = StreamOptions.FORMATS + "For a file or -. Default: by the file's extension.")
  List<String> format;

  @Mixin StreamOptions options;

  @Override
  @SuppressWarnings("try")
  public void run() {
    try (BrokerWait unused = BrokerWait.allow(Stderr::say, () -> false)) {
      write();
    }
  }

  private void write() {
    Streams streams = options.of(source, target);
    CommandStream output = streams.output();
    Sink sink = streams.sink(output);
    // A topic is read up to its present end, so it can take a copy of itself.
    if (output.isFile() && streams.source(streams.input()).isChangedBy(sink)) {
      throw new UsageException(
          "the write would add to its own input, " + source + "; name another output");
    }
    streams.compare(output);
    try (SinkWriter writer = sink.write()) {
      long written = copy(streams, writer);
      if (!output.isFile()) {
        // Cut short now, the write would end as a failure with its rows perhaps committed.
        Signals.onStop(() -> Stderr.say("finishing the commit; a second signal cuts it short"));
      }
      writer.commit();
      String kind = output.isFile() && !output.isStandard() ? "the file " : "";
      Stderr.say("wrote " + Amounts.of(written, "row") + " to " + kind + sink.name());
    }
  }

  /** The input is closed before the commit, so that nothing is left to fail after it. */
  private long copy(Streams streams, SinkWriter sink) {
    long written = 0;
    try (Reading reading =
        new Reading(
            streams,
            key == null ? Columns.all() : Columns.all().any(key),
            StartAt.BEGINNING,
            target.equals(FileEndpoint.STANDARD) ? null : "writing")) {
      if (reading.isLive() && !streams.output().isFile() && !noTransaction) {
        Stderr.say(
            "readers see no row until the input ends, as the write is one transaction; for an"
                + " endless pipe give --no-transaction");
      }
      sink.write(keyed(reading.header()));
      for (Timetable rows = reading.next(); rows != null; rows = reading.next()) {
        sink.write(keyed(rows));
        written += rows.rowCount();
        if (reading.isLive() && target.equals(FileEndpoint.STANDARD)) {
          sink.flush();
        }
      }
      reading.finish();
    }
    return written;
  }

  /** A column that was named {@code key} goes into the body under that name, so nothing is lost. */
  private Timetable keyed(Timetable rows) {
    if (key == null || key.equals(Timetable.KEY)) {
      return rows;
    }
    Timetable kept =
        rows.schema().has(Timetable.KEY)
            ? rows.with(DISPLACED_KEY, rows.column(Timetable.KEY))
            : rows;
    return kept.with(Timetable.KEY, rows.column(key));
  }
}
