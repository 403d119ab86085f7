package dev.tidetable.internal.cli;

import dev.tidetable.internal.format.json.SchemaJson;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code tidetable schema}. */
@Command(
    name = "schema",
    description = "Prints a stream's columns and types as JSON, in the form that --schema takes.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {"", "Example:", "  tidetable schema kafka://localhost:9092/readings > schema.json"})
final class SchemaCommand implements Runnable {
  @Parameters(paramLabel = "STREAM", description = "kafka://HOST:PORT/TOPIC, a file, or -.")
  String location;

  @Mixin StreamOptions options;

  @Override
  public void run() {
    System.out.println(SchemaJson.write(FirstRows.of(options.of(location)).schema()));
  }
}
