package dev.tidetable.processor;

import dev.tidetable.internal.text.Amounts;
import dev.tidetable.internal.window.Counts;
import dev.tidetable.internal.window.Counts.Figure;
import java.time.Duration;
import java.util.StringJoiner;

/**
 * What one call of a processor has done, and what it holds.
 *
 * @param rowsIn rows read
 * @param rowsOut result rows
 * @param windows windows that have run
 * @param late rows older than one that their group had already passed to the function
 * @param rejected events that could not be read, and late rows that were set aside
 * @param skipped records with no value
 * @param waiting rows that have been read and wait for their window
 * @param groups groups with a state
 * @param openWindows time windows that have rows and are not closed yet
 * @param enoughDelay the maximum delay with which no row would have been late; zero if none was, or
 *     if none would have helped
 * @param lag how far event time is behind the clock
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
    Duration lag) {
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
        Duration.ofMillis(counts.get(Figure.LAG_MILLIS)));
  }

  /** One line, such as "1,050 rows in, 1,050 out, 11 windows", with whatever else is not zero. */
  @Override
  public String toString() {
    StringJoiner line =
        new StringJoiner(", ")
            .add(Amounts.of(rowsIn, "row") + " in")
            .add(Amounts.of(rowsOut) + " out")
            .add(Amounts.of(windows, "window"));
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
      line.add(Amounts.of(rejected) + " rejected");
    }
    if (skipped > 0) {
      line.add(Amounts.of(skipped, "tombstone") + " skipped");
    }
    if (late > 0) {
      line.add(Amounts.of(late) + " late (" + Counts.delayAdvice(enoughDelay) + ")");
    }
    return line.toString();
  }
}
