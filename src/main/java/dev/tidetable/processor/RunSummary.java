package dev.tidetable.processor;

import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.engine.Counts.Figure;
import dev.tidetable.internal.text.Amounts;
import dev.tidetable.options.Late;
import dev.tidetable.options.OnError;
import java.time.Duration;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What one call of a processor has done, and what it holds.
 *
 * @param rowsIn rows read
 * @param rowsOut result rows
 * @param windows windows that have run
 * @param late rows older than one that their group had already passed to the function
 * @param rejected all that was set aside: events that could not be read, late rows and results
 * @param skipped records with no value
 * @param waiting rows that have been read and wait for their window
 * @param groups groups with a state
 * @param openWindows time windows that have rows and are not closed yet
 * @param enoughDelay the maximum delay with which no row would have been late; zero if none was
 * @param lag how far event time is behind the clock
 * @param rejectedLate how many of the rejected are late rows
 * @param rejectedResults how many are results that the output could not take; they count in {@code
 *     rowsOut} too
 * @param rejectedBySteps how many are rows that a function has rejected
 */
public record RunSummary(
    long rowsIn,
    long rowsOut,
    long windows,
    long late,
    long rejected,
    long skipped,
    long waiting,
    long groups,
    long openWindows,
    Duration enoughDelay,
    Duration lag,
    long rejectedLate,
    long rejectedResults,
    long rejectedBySteps) {
  static RunSummary of(Counts counts) {
    return new RunSummary(
        counts.get(Figure.ROWS_IN),
        counts.get(Figure.ROWS_OUT),
        counts.get(Figure.WINDOWS),
        counts.get(Figure.LATE),
        counts.get(Figure.REJECTED),
        counts.get(Figure.SKIPPED),
        counts.get(Figure.WAITING),
        counts.get(Figure.GROUPS),
        counts.get(Figure.OPEN_WINDOWS),
        Duration.ofMillis(counts.get(Figure.ENOUGH_DELAY_MILLIS)),
        Duration.ofMillis(counts.get(Figure.LAG_MILLIS)),
        counts.get(Figure.REJECTED_LATE),
        counts.get(Figure.REJECTED_RESULTS),
        counts.get(Figure.REJECTED_BY_STEPS));
  }

  /** How many of the rejected are events that could not be read. */
  public long unreadable() {
    return rejected - rejectedLate - rejectedResults - rejectedBySteps;
  }

  /**
   * Whether over 1% of the events, or of the results, were set aside. The command line then exits
   * with status 3.
   */
  public boolean rejectedTooMany() {
    return rejectedTooMany(null, null);
  }

  /**
   * As {@link #rejectedTooMany()}, for a run that was given these options, or null. {@link
   * OnError#REJECT} excuses unreadable events and rows that a function rejects, and {@link
   * Late#REJECT} late rows.
   */
  public boolean rejectedTooMany(@Nullable OnError onError, @Nullable Late lateRows) {
    long events =
        (onError == OnError.REJECT ? 0 : unreadable() + rejectedBySteps)
            + (lateRows == Late.REJECT ? 0 : rejectedLate);
    return 100 * events > rowsIn + unreadable() || 100 * rejectedResults > rowsOut;
  }

  /** One line, such as "1,050 rows in, 1,050 out, 11 windows", with whatever else is not zero. */
  @Override
  public String toString() {
    StringJoiner line =
        new StringJoiner(", ")
            .add(Amounts.of(rowsIn, "row") + " in")
            .add(Amounts.of(rowsOut) + " out");
    if (windows > 0 || rowsOut == 0) {
      line.add(Amounts.of(windows, "window"));
    }
    if (groups > 1) {
      line.add(Amounts.of(groups, "group"));
    }
    if (waiting > 0) {
      line.add(
          Amounts.of(waiting, "row")
              + " waiting"
              + (openWindows > 0 ? " in " + Amounts.of(openWindows, "open window") : ""));
    }
    if (rejected > 0) {
      line.add(
          Amounts.of(rejected)
              + " rejected"
              + (rejectedResults > 0 ? " (" + Amounts.of(rejectedResults, "result") + ")" : ""));
    }
    if (skipped > 0) {
      line.add(Amounts.of(skipped, "tombstone") + " skipped");
    }
    if (late > 0) {
      line.add(
          Amounts.of(late)
              + " late"
              + (enoughDelay.isZero() ? "" : " (" + Counts.delayAdvice(enoughDelay) + ")"));
    }
    return line.toString();
  }
}
