package dev.tidetable.internal.cli;

import dev.tidetable.internal.format.table.AlignedOutput;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code tidetable preview}. */
@Command(
    name = "preview",
    description = "Shows a stream's first 8 rows, with the columns' types.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {"", "Example:", "  tidetable preview readings.csv --zone Europe/Berlin"})
final class PreviewCommand implements Runnable {
  @Parameters(paramLabel = "STREAM", description = "kafka://HOST:PORT/TOPIC, a file, or -.")
  String location;

  @Mixin StreamOptions options;

  @Override
  public void run() {
    Streams streams = options.of(location);
    System.out.print(AlignedOutput.preview(FirstRows.of(streams), streams.zone()));
  }
}
