package dev.tidetable.function;

import dev.tidetable.table.Span;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How rows are cut into windows: by their number, by time, or into sessions.
 *
 * <pre>{@code
 * Windows.ofRows(2048).step(1024)
 * Windows.of(Span.parse("1d")).offset(Span.parse("6h")).closedRight().keepingEmpty()
 * }</pre>
 *
 * <p>A part that is not given is null. A run refuses parts that make no sense together.
 */
public record Windows(
    @Parameter(value = "the rows in a window", optional = true) @Nullable Integer rows,
    @Parameter(value = "a window's length of time, such as 15m, 1d, 1w, 1mo or 1y", optional = true)
        @Nullable Span duration,
    @Parameter(value = "the rows or time from one window's start to the next", optional = true)
        @Nullable Step step,
    @Parameter(value = "rows at most this far apart share a window", optional = true)
        @Nullable Duration session,
    @Parameter(value = "moves the boundaries later", optional = true) @Nullable Span offset,
    @Parameter(value = "the end that belongs to a window; by default left", optional = true)
        @Nullable Closed closed,
    @Parameter(value = "whether windows with no row run; by default skip", optional = true)
        @Nullable Empty empty)
    implements Serializable {

  /** The end that belongs to a time window. */
  public enum Closed {
    LEFT,
    RIGHT
  }

  /** What becomes of a time window with no row. */
  public enum Empty {
    SKIP,
    KEEP
  }

  /**
   * From one window's start to the next.
   *
   * @param rows for row windows; else 0
   * @param time for time windows; else null
   */
  public record Step(int rows, @Nullable Span time) implements Serializable {
    /** A number of rows such as {@code 10}, or a length of time such as {@code 5m}. */
    public static Step parse(String text) {
      return text.matches("-?\\d{1,9}")
          ? new Step(Integer.parseInt(text), null)
          : new Step(0, Span.parse(text));
    }

    /** The form that {@link #parse} reads. */
    @Override
    public String toString() {
      return time == null ? Integer.toString(rows) : time.toString();
    }
  }

  /** Windows of so many rows. */
  public static Windows ofRows(int count) {
    return new Windows(count, null, null, null, null, null, null);
  }

  /** Windows of this length, on the clock and calendar of the run's zone. */
  public static Windows of(Span length) {
    return new Windows(null, length, null, null, null, null, null);
  }

  /** Windows of this length, on the clock of the run's zone. */
  public static Windows of(Duration length) {
    return of(Span.of(length));
  }

  /** Rows at most {@code gap} apart share a window. */
  public static Windows sessions(Duration gap) {
    return new Windows(null, null, null, gap, null, null, null);
  }

  /** A row window starts every so many rows, and runs only if it is whole. */
  public Windows step(int count) {
    return new Windows(rows, duration, new Step(count, null), session, offset, closed, empty);
  }

  /** A time window starts at each multiple of this. */
  public Windows step(Span every) {
    return new Windows(rows, duration, new Step(0, every), session, offset, closed, empty);
  }

  /** A time window starts at each multiple of this. */
  public Windows step(Duration every) {
    return step(Span.of(every));
  }

  /** The boundaries are later by this: with 6 hours, a day starts at 06:00. */
  public Windows offset(Span later) {
    return new Windows(rows, duration, step, session, later, closed, empty);
  }

  /** A row on a boundary belongs to the window that ends there. */
  public Windows closedRight() {
    return new Windows(rows, duration, step, session, offset, Closed.RIGHT, empty);
  }

  /** Windows with no row run too, from a group's first row to the stream time. */
  public Windows keepingEmpty() {
    return new Windows(rows, duration, step, session, offset, closed, Empty.KEEP);
  }

  /** Whether they are cut by a count of rows, and not by the rows' times. */
  public boolean countsRows() {
    return duration == null && session == null;
  }
}
