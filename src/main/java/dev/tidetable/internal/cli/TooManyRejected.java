package dev.tidetable.internal.cli;

import dev.tidetable.internal.text.Amounts;
import dev.tidetable.options.Late;
import dev.tidetable.options.OnError;
import dev.tidetable.processor.RunSummary;
import dev.tidetable.table.TidetableException;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A run has done and committed all its work, but has set so much aside that someone should look.
 */
final class TooManyRejected extends TidetableException {
  private static final long serialVersionUID = 1;

  private TooManyRejected(String message) {
    super(message);
  }

  /**
   * Throws one, unless the options that were given excuse the run.
   *
   * @param events where the rejected events are, or null if they were not kept
   * @param results where the rejected results are
   */
  static void check(
      RunSummary summary,
      @Nullable OnError onError,
      @Nullable Late late,
      @Nullable String events,
      String results) {
    if (!summary.rejectedTooMany(onError, late)) {
      return;
    }
    String kept = events == null ? "left only in the input" : "in " + events;
    StringJoiner why =
        new StringJoiner("; ", "the results are written, but over 1% was rejected: ", "");
    if (summary.unreadable() > 0 && onError != OnError.REJECT) {
      why.add(
          "%s that cannot be read, %s (--on-error reject accepts that)"
              .formatted(Amounts.of(summary.unreadable(), "event"), kept));
    }
    if (summary.rejectedBySteps() > 0 && onError != OnError.REJECT) {
      why.add(
          "%s that a step has rejected, %s (--on-error reject accepts that)"
              .formatted(Amounts.of(summary.rejectedBySteps(), "row"), kept));
    }
    if (summary.rejectedLate() > 0 && late != Late.REJECT) {
      why.add(
          "%s, %s (--late reject accepts that)"
              .formatted(Amounts.of(summary.rejectedLate(), "late row"), kept));
    }
    if (summary.rejectedResults() > 0) {
      why.add(
          "%s that the output cannot take, in %s"
              .formatted(Amounts.of(summary.rejectedResults(), "result"), results));
    }
    throw new TooManyRejected(why.toString());
  }
}
