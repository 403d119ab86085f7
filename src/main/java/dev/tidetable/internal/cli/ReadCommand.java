package dev.tidetable.internal.cli;

import dev.tidetable.internal.connector.file.FileEndpoint;
import dev.tidetable.internal.runtime.local.FollowedRows;
import dev.tidetable.internal.runtime.local.SetAside;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Progress;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.options.Order;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidetable read}. */
@Command(
    name = "read",
    description = "Prints all the rows that a stream has now, in time order.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "",
      "Examples:",
      "  tidetable read kafka://localhost:9092/readings --from -10",
      "  tidetable read log.csv --from 2024-01-01 --to 2024-02-01 --columns temp --format jsonl"
    })
final class ReadCommand implements Runnable {
  @Parameters(paramLabel = "STREAM", description = "kafka://HOST:PORT/TOPIC, a file, or -.")
  String location;

  @Option(names = "--limit", paramLabel = "N", order = 1, description = "At most N rows.")
  @Nullable Long limit;

  @Option(
      names = "--from",
      paramLabel = "beginning|end|TIME|-N",
      order = 2,
      description = "Where to start: at a row time, or N rows before the end.")
  @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "TIME",
      order = 3,
      description = "Only rows before this time.")
  @Nullable String to;

  @Option(names = "--follow", order = 4, description = "Goes on with new rows, until Ctrl-C.")
  boolean follow;

  @Option(
      names = "--columns",
      paramLabel = "A,B",
      split = ",",
      hideParamSyntax = true,
      order = 5,
      description = "Only these columns, in this order.")
  List<String> columns = new ArrayList<>();

  @Option(
      names = "--format",
      completionCandidates = FormatNames.class,
      paramLabel = "FORMAT",
      order = 6,
      description = StreamOptions.FORMATS + "Default: a table on a terminal, CSV in a pipe.")
  List<String> format;

  @Mixin StreamOptions options;

  @Override
  public void run() {
    if (limit != null && limit < 0) {
      throw new UsageException("--limit must be 0 or more, not " + limit);
    }
    Streams streams = options.of(location, FileEndpoint.STANDARD);
    Selection selection =
        new Selection(
            columns,
            to == null ? null : streams.instant("--to", to),
            limit == null ? Long.MAX_VALUE : limit,
            options.order == Order.TIME);
    Source input = streams.source(streams.input());
    StartAt start = streams.start(from);
    if (follow
        && !input.waitsForRows()
        && !(streams.input().isStandard() && options.order == Order.ARRIVAL)) {
      throw new UsageException(
          "--follow is for a Kafka topic; for a growing file, use: tail -n +1 -f FILE | tidetable"
              + " read - --order arrival");
    }
    try (SinkWriter out = streams.sink(streams.output()).write()) {
      if (follow && input.waitsForRows()) {
        follow(streams, start, selection, out);
      } else {
        printPresent(streams, start, selection, out);
      }
      out.commit();
    }
  }

  private static void printPresent(
      Streams streams, StartAt start, Selection selection, SinkWriter out) {
    try (Reading reading = new Reading(streams, selection.columnsToRead(), start)) {
      out.write(selection.take(reading.header()));
      for (Timetable rows = reading.next();
          rows != null;
          rows = selection.isComplete() ? null : reading.next()) {
        out.write(selection.take(rows));
        if (reading.isLive()) {
          out.flush();
        }
      }
      reading.finish();
    }
  }

  private static void follow(Streams streams, StartAt start, Selection selection, SinkWriter out) {
    AtomicBoolean stopped = new AtomicBoolean();
    Signals.onStop(() -> stopped.set(true));

    FeedRequest request = new FeedRequest(selection.columnsToRead(), start, streams.onError());
    try (SetAside setAside =
            new SetAside(
                streams.rejected().map(streams::sink).orElse(null), Stderr::say, Progress.NONE);
        FollowedRows rows = new FollowedRows(streams.source(streams.input()), request, setAside)) {
      boolean last = false;
      while (!last && !selection.isComplete()) {
        last = stopped.get();
        rows.poll(last).forEach(table -> out.write(selection.take(table)));
        out.flush();
        setAside.flush();
      }
      setAside.commit();
    }
  }
}
