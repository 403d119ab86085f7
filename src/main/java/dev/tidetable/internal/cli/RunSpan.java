package dev.tidetable.internal.cli;

import dev.tidetable.internal.spi.Source;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.RunSummary;
import dev.tidetable.table.UsageException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code run} that say where it starts and ends. */
final class RunSpan {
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

  void check(Source input) {
    if (until != null && !until.equals("end")) {
      throw new UsageException("--until takes the word \"end\", not \"" + until + "\"");
    }
    if (drain && (windows != null || isEndless(input))) {
      throw new UsageException("--drain goes with --until end, and without --windows");
    }
  }

  /** Whether the run waits for new rows. */
  boolean isEndless(Source input) {
    return input.waitsForRows() && until == null;
  }

  RunSummary run(EventStreamProcessor processor) {
    if (windows != null) {
      return until == null ? processor.execute(windows) : processor.executeAvailable(windows);
    }
    if (drain) {
      return processor.drain();
    }
    return until == null ? processor.run() : processor.runToEnd();
  }
}
