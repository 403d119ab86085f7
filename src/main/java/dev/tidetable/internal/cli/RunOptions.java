package dev.tidetable.internal.cli;

import dev.tidetable.function.Windows;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.options.Late;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.table.Span;
import dev.tidetable.table.UsageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code run} that are a processor's, one to one. */
final class RunOptions {
  @Option(
      names = "--rows",
      paramLabel = "N",
      order = 10,
      description = "Windows of N rows. Default: 50.")
  @Nullable Integer rows;

  @Option(
      names = "--duration",
      paramLabel = "D",
      order = 11,
      description =
          "Windows of this length, such as 10s, 5m, 1d, 1w, 1mo or 1y, on the clock of --zone.")
  @Nullable Span duration;

  @Option(
      names = "--step",
      paramLabel = "D|N",
      order = 11,
      description =
          "Starts a window at each multiple of this time, or every N rows, so that they overlap.")
  Windows.@Nullable Step step;

  @Option(
      names = "--session",
      paramLabel = "GAP",
      order = 11,
      description = "Rows at most this far apart share a window.")
  @Nullable Duration session;

  @Option(
      names = "--offset",
      paramLabel = "D",
      order = 11,
      description = "Moves time windows later: with 6h, a day starts at 06:00.")
  @Nullable Span offset;

  @Option(
      names = "--closed",
      paramLabel = "left|right",
      order = 11,
      description = "The end that belongs to a time window. Default: left.")
  Windows.@Nullable Closed closed;

  @Option(
      names = "--empty",
      paramLabel = "skip|keep",
      order = 11,
      description = "Whether time windows with no row run. Default: skip.")
  Windows.@Nullable Empty empty;

  @Option(
      names = "--close-after",
      paramLabel = "D",
      order = 31,
      description =
          "Closes a time window or session whose group has had no row for this much stream time."
              + " Default: 7d.")
  @Nullable Duration closeAfter;

  @Option(
      names = "--group-by",
      paramLabel = "COLS",
      split = ",",
      hideParamSyntax = true,
      order = 12,
      description = "Each value of these columns gets its own windows and state.")
  List<String> groupBy = new ArrayList<>();

  @Option(
      names = "--max-delay",
      paramLabel = "D",
      order = 30,
      description = "How long rows on Kafka wait for earlier ones. Default: 1s.")
  @Nullable Duration maxDelay;

  @Option(
      names = "--max-wait",
      paramLabel = "D",
      order = 31,
      description =
          "Runs a short row window after this long, and closes a time window after this much"
              + " silence. Default: 1s for a row-wise function's row windows, else never.")
  @Nullable Duration maxWait;

  @Option(
      names = "--max-ahead",
      paramLabel = "D",
      order = 32,
      description =
          "Rejects rows on Kafka dated further than this ahead of the clock. Default: 1h.")
  @Nullable Duration maxAhead;

  @Option(
      names = "--late",
      paramLabel = "keep|reject|fail",
      order = 33,
      description =
          "For a row older than one that the function already has. Default: keep if every step"
              + " takes late rows, else reject. A row whose time window has closed is never kept.")
  @Nullable Late late;

  @Option(
      names = "--look-ahead",
      negatable = true,
      order = 35,
      description =
          "Passes over a topic's backlog first, so that none of it is late. Default: on, except"
              + " between topics if every step takes late rows.")
  @Nullable Boolean lookAhead;

  @Option(
      names = "--forget-after",
      paramLabel = "D",
      order = 34,
      description =
          "On live input, drops the state of a group that has been silent this long by the clock."
              + " Default: never.")
  @Nullable Duration forgetAfter;

  @Option(
      names = "--idle",
      paramLabel = "D",
      order = 36,
      description =
          "How long one of several topics holds the others' rows up after its last record. Default:"
              + " 1m.")
  @Nullable Duration idle;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      order = 40,
      description = "Names a run between topics, and its consumer group. Default: IN-to-OUT.")
  @Nullable String name;

  @Option(
      names = "--state",
      paramLabel = "DIR",
      order = 41,
      description =
          "Where a run between topics keeps what it needs to resume. Default: .tidetable/NAME.")
  @Nullable String state;

  @Option(
      names = "--fresh",
      order = 42,
      description = "Deletes that state and starts over, which writes earlier results again.")
  boolean fresh;

  @Option(
      names = "--restore",
      paramLabel = "PATH|latest",
      order = 43,
      description = "Goes on from a saved state even though parameters have changed.")
  @Nullable String restore;

  @Option(
      names = "--checkpoint-every",
      paramLabel = "D",
      order = 44,
      description = "How often state is saved and results are committed. Default: 1s.")
  @Nullable Duration checkpointEvery;

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      order = 45,
      description =
          "How many workers share the groups between topics. Default: with --group-by, one for each"
              + " partition and core, up to 8; else 1.")
  @Nullable Integer parallelism;

  @Option(
      names = "--ui",
      paramLabel = "PORT",
      order = 46,
      description = "Serves Flink's web page for the run on this machine.")
  @Nullable Integer ui;

  void applyTo(ProcessorBuilder builder) {
    boolean isSized = rows != null || duration != null || session != null;
    if (step != null && !isSized) {
      throw new UsageException("--step needs the windows' size too: --rows or --duration");
    }
    builder.windows(
        new Windows(
            isSized ? rows : Integer.valueOf(WindowSpec.DEFAULT_ROWS),
            duration,
            step,
            session,
            offset,
            closed,
            empty));
    builder.groupBy(groupBy.toArray(new String[0]));
    ifGiven(closeAfter, builder::closeAfter);
    ifGiven(maxDelay, builder::maxDelay);
    ifGiven(idle, builder::idle);
    ifGiven(maxWait, builder::maxWait);
    ifGiven(maxAhead, builder::maxAhead);
    ifGiven(late, builder::late);
    ifGiven(lookAhead, builder::lookAhead);
    ifGiven(forgetAfter, builder::forgetGroupsAfter);
    ifGiven(name, builder::name);
    ifGiven(state, builder::state);
    ifGiven(restore, builder::restore);
    ifGiven(checkpointEvery, builder::checkpointEvery);
    ifGiven(parallelism, builder::parallelism);
    ifGiven(ui, builder::ui);
    if (fresh) {
      builder.fresh();
    }
  }

  static <T> void ifGiven(@Nullable T value, Consumer<T> option) {
    if (value != null) {
      option.accept(value);
    }
  }
}
