package dev.tidetable.internal.cli;

import dev.tidetable.internal.connector.file.FileEndpoint;
import dev.tidetable.internal.connector.file.PendingFile;
import dev.tidetable.internal.io.IoErrors;
import dev.tidetable.internal.plot.ImageFormat;
import dev.tidetable.internal.plot.Plot;
import dev.tidetable.internal.text.Amounts;
import dev.tidetable.options.Order;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code tidetable plot}. */
@Command(
    name = "plot",
    description = "Draws columns against time, as PNG or SVG.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {
      "",
      "Example:",
      "  tidetable plot readings.csv -o temp.png --columns temp --group-by site"
    })
final class PlotCommand implements Runnable {
  @Parameters(paramLabel = "STREAM", description = "kafka://HOST:PORT/TOPIC, a file, or -.")
  String location;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      required = true,
      order = 1,
      description = "The image to write, ending in .png or .svg.")
  Path output;

  @Option(
      names = "--columns",
      paramLabel = "A,B",
      split = ",",
      hideParamSyntax = true,
      order = 2,
      description = "The columns to draw. Default: every column of numbers.")
  List<String> columns = new ArrayList<>();

  @Option(
      names = "--group-by",
      paramLabel = "COLS",
      split = ",",
      hideParamSyntax = true,
      order = 3,
      description = "A line for each value of these columns.")
  List<String> groupBy = new ArrayList<>();

  @Option(names = "--overlay", order = 4, description = "All columns in one panel, not one each.")
  boolean overlay;

  @Option(
      names = "--title",
      paramLabel = "TEXT",
      order = 5,
      description = "The heading. Default: the stream's name.")
  @Nullable String title;

  @Option(
      names = "--from",
      paramLabel = "TIME|-N",
      order = 6,
      description = "Where to start: at a row time, or N rows before the end.")
  @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "TIME",
      order = 7,
      description = "Only rows before this time.")
  @Nullable String to;

  @Mixin StreamOptions options;

  @Override
  public void run() {
    ImageFormat format = ImageFormat.of(output);
    columns.remove(Timetable.TIMESTAMP);
    Streams streams = options.of(location);
    // Opened first, so that a wrong folder is found before a long read.
    try (PendingFile file = new PendingFile(output, false)) {
      Plot plot = read(streams);
      file.out().write(plot.draw(format, heading(), streams.zone(), overlay));
      file.publish();
      Stderr.say("plotted " + Amounts.of(plot.rowCount(), "row") + " in " + output);
    } catch (IOException e) {
      throw new TidetableException("cannot write " + output + ": " + IoErrors.reason(e), e);
    }
  }

  private Plot read(Streams streams) {
    List<String> named = new ArrayList<>(columns);
    named.addAll(columns.isEmpty() ? List.of() : groupBy);
    Selection selection =
        new Selection(
            named.stream().distinct().toList(),
            to == null ? null : streams.instant("--to", to),
            Long.MAX_VALUE,
            options.order == Order.TIME);
    Plot plot = new Plot(columns, groupBy);
    try (Reading reading = new Reading(streams, selection.columnsToRead(), streams.start(from))) {
      for (Timetable rows = reading.next();
          rows != null;
          rows = selection.isComplete() ? null : reading.next()) {
        plot.add(selection.take(rows));
      }
      reading.finish();
    }
    return plot;
  }

  private String heading() {
    if (title != null) {
      return title;
    }
    return location.equals(FileEndpoint.STANDARD)
        ? ""
        : location.substring(location.lastIndexOf('/') + 1);
  }
}
