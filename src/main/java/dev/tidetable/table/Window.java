package dev.tidetable.table;

import dev.tidetable.internal.text.Amounts;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows that one call of a function gets: those of one group, in time order. */
public final class Window extends Timetable {
  /** Takes what a function gives besides its results. A run is one, and a unit test can be. */
  @FunctionalInterface
  public interface Listener {
    /** See {@link Window#notice}. */
    void notice(String message);

    /** See {@link Window#write}. */
    default void write(String output, Timetable rows) {
      throw new TidetableException(
          "this window has no output \"" + output + "\"; give it a listener that takes the rows");
    }

    /** See {@link Window#reject}. By default it is a notice. */
    default void reject(Timetable rows, String reason) {
      notice("rejected " + Amounts.of(rows.rowCount(), "row") + ": " + reason);
    }
  }

  private final long start;
  private final long end;
  private final List<String> groupBy;
  private final boolean timeWindow;
  private final Timetable first;
  private final ZoneId zone;
  private final Listener listener;

  private Window(
      Timetable rows,
      Timetable first,
      List<String> groupBy,
      long start,
      long end,
      boolean timeWindow,
      ZoneId zone,
      Listener listener) {
    super(rows);
    this.first = first;
    this.groupBy = groupBy;
    this.start = start;
    this.end = end;
    this.timeWindow = timeWindow;
    this.zone = zone;
    this.listener = listener;
  }

  /** A row window of one or more rows in no group: the simplest input for a unit test. */
  public static Window of(Timetable rows) {
    return ofRows(rows, List.of());
  }

  /** A row window of one or more rows, which agree in the columns {@code groupBy}. */
  public static Window ofRows(Timetable rows, List<String> groupBy) {
    TimeColumn times = rows.times();
    return new Window(
        rows,
        rows,
        groupBy,
        times.nanos(0),
        times.nanos(times.size() - 1),
        false,
        ZoneOffset.UTC,
        Window::log);
  }

  /**
   * A row window with these first and last times, whatever its rows' own. With one time and {@link
   * #withRows} of none, it is what a wake-up gets.
   */
  public static Window ofRows(Timetable rows, List<String> groupBy, Instant first, Instant last) {
    return new Window(
        rows,
        rows,
        groupBy,
        TimeColumn.toNanos(first),
        TimeColumn.toNanos(last),
        false,
        ZoneOffset.UTC,
        Window::log);
  }

  /** A time window of one or more rows, which agree in the columns {@code groupBy}. */
  public static Window ofTime(Timetable rows, List<String> groupBy, Instant start, Instant end) {
    return new Window(
        rows,
        rows,
        groupBy,
        TimeColumn.toNanos(start),
        TimeColumn.toNanos(end),
        true,
        ZoneOffset.UTC,
        Window::log);
  }

  /** The same group and times with other rows, as the next step of a chain gets them. */
  public Window withRows(Timetable rows) {
    return new Window(rows, first, groupBy, start, end, timeWindow, zone, listener);
  }

  /** The same window with another listener. Without one, notices go to the log. */
  public Window withListener(Listener other) {
    return new Window(this, first, groupBy, start, end, timeWindow, zone, other);
  }

  /** The same window in a run with another zone. Without one, it is UTC. */
  public Window withZone(ZoneId other) {
    return new Window(this, first, groupBy, start, end, timeWindow, other, listener);
  }

  /** The run's zone: that of its time windows, and of times that name none. */
  public ZoneId zone() {
    return zone;
  }

  /**
   * Adds rows to an output that the function has among its {@code namedOutputs()}. They get the
   * group's columns, and are committed with the window's results.
   */
  public void write(String output, Timetable rows) {
    listener.write(output, withGroupColumns(rows));
  }

  /**
   * Sets rows aside with the run's rejected events. The function leaves them out of its results.
   */
  public void reject(Timetable rows, String reason) {
    listener.reject(withGroupColumns(rows), reason);
  }

  /**
   * Tells whoever runs the function something that its results do not, such as why one is missing.
   * A run shows only the first notice.
   */
  public void notice(String message) {
    listener.notice(message);
  }

  /** A time window's start, or a row window's first time. */
  public Instant start() {
    return TimeColumn.toInstant(start);
  }

  /**
   * A time window's end, which is part of it only if it is closed right, or a row window's last
   * time.
   */
  public Instant end() {
    return TimeColumn.toInstant(end);
  }

  /** The names of the columns that rows are grouped by. */
  public List<String> groupBy() {
    return groupBy;
  }

  /** The values that this window's rows are grouped by; empty if all rows form one group. */
  public Map<String, @Nullable Object> group() {
    return first.select(groupBy).row(0).toMap();
  }

  /**
   * A table of {@code rowCount} rows and no columns, to build a result about the whole window on.
   * Their time is a time window's start, or a row window's last time.
   */
  public Timetable summary(int rowCount) {
    return Timetable.of(
        TimeColumn.ofNanos(timeWindow ? start : end).take(new int[rowCount]),
        Schema.EMPTY,
        List.of());
  }

  /** {@code result} with the group's columns put first, where it has left them out. */
  public Timetable withGroupColumns(Timetable result) {
    Timetable complete = result;
    for (int i = groupBy.size() - 1; i >= 0; i--) {
      String name = groupBy.get(i);
      if (!complete.schema().has(name)) {
        complete = complete.withFirst(name, first.column(name).take(new int[result.rowCount()]));
      }
    }
    return complete;
  }

  private static void log(String message) {
    System.getLogger(Window.class.getName()).log(Level.WARNING, message);
  }
}
