package dev.tidetable.internal.runtime.local;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.GroupId;
import dev.tidetable.internal.rows.TimeSorter;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes one call's results to a stream: in time order if the call has an end, else as they come.
 */
final class ResultWriter implements AutoCloseable {
  /** A slow function can take minutes over the rows of one poll. */
  private static final long LONGEST_UNFLUSHED_NANOS = Duration.ofSeconds(1).toNanos();

  private final SinkWriter sink;
  private final boolean rowWise;
  private final SetAside setAside;
  private @Nullable TimeSorter sorter;
  private Schema columns = Schema.EMPTY;
  private boolean unflushed;
  private boolean anyWritten;
  private boolean live;
  private boolean failed;
  private long flushedAt = System.nanoTime();
  private long newest = Long.MIN_VALUE;

  ResultWriter(SinkWriter sink, boolean rowWise, SetAside setAside) {
    this.rowWise = rowWise;
    this.sink = sink;
    this.setAside = setAside;
  }

  /** Shows results as they come, and sets aside any that the stream cannot take. */
  void goLive() {
    live = true;
    setAside.keepResultsIn(sink.placeForRefused());
  }

  /** Whether the stream has failed a live run, so that it may lack results. */
  boolean hasFailed() {
    return failed;
  }

  /** The latest time that the last result of a window has had. */
  Optional<Instant> newestTime() {
    return anyWritten ? Optional.of(TimeColumn.toInstant(newest)) : Optional.empty();
  }

  /**
   * Holds all results back until {@link #writeHeldRows}, to give them in order whatever their
   * groups.
   */
  void sortFirst() {
    sorter = new TimeSorter();
  }

  void write(String groupId, Timetable results, Batch window) {
    if (results.isEmpty()) {
      columns = results.columnCount() > 0 ? results.schema() : columns;
      return;
    }
    Timetable rows = sink.hasKeys() ? GroupId.withKey(results, groupId) : results;
    anyWritten = true;
    newest = Math.max(newest, rows.times().bits(rows.rowCount() - 1));
    if (live) {
      failed = true;
      sink.write(rows, setAside::rejectedResult);
      failed = false;
      unflushed = true;
      if (System.nanoTime() - flushedAt > LONGEST_UNFLUSHED_NANOS) {
        flush();
        setAside.flush();
      }
    } else if (sorter == null) {
      sink.write(rows);
    } else {
      sorter.add(new Batch(rows, placesOf(rows.times(), window)));
    }
  }

  void flush() {
    if (unflushed) {
      unflushed = false;
      failed = true;
      sink.flush();
      failed = false;
    }
    flushedAt = System.nanoTime();
  }

  void writeHeldRows() {
    for (Batch batch = sorter == null ? null : sorter.next();
        batch != null;
        batch = sorter == null ? null : sorter.next()) {
      sink.write(batch.rows());
    }
    if (!anyWritten) {
      sink.write(Timetable.empty().conform(columns));
    }
  }

  void commit() {
    sink.commit();
  }

  @Override
  public void close() {
    if (sorter != null) {
      sorter.close();
    }
    sink.close();
  }

  /**
   * Places that order results of one time. Those of a row-wise function get their own rows' where
   * the times tell, the last rows of a time first: a join's other rows come before its own.
   */
  private long[] placesOf(TimeColumn results, Batch window) {
    if (results.size() == window.size()) {
      return window.places();
    }
    long[] places = new long[results.size()];
    Arrays.fill(places, window.places()[0]);
    TimeColumn times = window.rows().times();
    int row = rowWise ? times.size() - 1 : -1;
    for (int result = places.length - 1; result >= 0 && row >= 0; result--) {
      long time = results.bits(result);
      while (row > 0 && times.bits(row) > time) {
        row--;
      }
      places[result] = window.places()[row];
      row -= row > 0 && times.bits(row - 1) == time ? 1 : 0;
    }
    return places;
  }
}
