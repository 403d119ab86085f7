package dev.tidetable.internal.runtime.local;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.GroupId;
import dev.tidetable.internal.rows.TimeSorter;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Takes one call's results to a stream: in time order if the call has an end, else as they come.
 */
final class ResultWriter implements AutoCloseable {
  /** A slow function can take minutes over the rows of one poll. */
  private static final long LONGEST_UNFLUSHED_NANOS = Duration.ofSeconds(1).toNanos();

  private final SinkWriter sink;
  private final SetAside setAside;
  private @Nullable TimeSorter sorter;
  private Schema columns = Schema.EMPTY;
  private boolean unflushed;
  private boolean anyWritten;
  private boolean live;
  private boolean failed;
  private long flushedAt = System.nanoTime();
  private long newest = Long.MIN_VALUE;

  ResultWriter(SinkWriter sink, SetAside setAside) {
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
  @Nullable Instant newestTime() {
    return anyWritten ? TimeColumn.toInstant(newest) : null;
  }

  /** Holds all results back until {@link #commit}, to give them in order whatever their groups. */
  void sortFirst() {
    sorter = new TimeSorter();
  }

  void write(String groupId, Timetable results, long[] places) {
    if (results.isEmpty()) {
      columns = results.columnCount() > 0 ? results.schema() : columns;
      return;
    }
    Timetable rows = sink.hasKeys() ? withKey(results, GroupId.toKey(groupId)) : results;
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
    } else if (rows.rowCount() == places.length) {
      sorter.add(new Batch(rows, places));
    } else {
      long[] ofWindow = new long[rows.rowCount()];
      Arrays.fill(ofWindow, places[0]);
      sorter.add(new Batch(rows, ofWindow));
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

  void commit() {
    for (Batch batch = sorter == null ? null : sorter.next();
        batch != null;
        batch = sorter == null ? null : sorter.next()) {
      sink.write(batch.rows());
    }
    if (!anyWritten) {
      sink.write(Timetable.empty().conform(columns));
    }
    sink.commit();
  }

  @Override
  public void close() {
    if (sorter != null) {
      sorter.close();
    }
    sink.close();
  }

  /** A result with no key of its own gets its group's. */
  private static Timetable withKey(Timetable rows, @Nullable String groupKey) {
    if (groupKey == null) {
      return rows;
    }
    if (!rows.schema().has(Timetable.KEY)) {
      return rows.with(Timetable.KEY, Column.repeat(ColumnType.TEXT, groupKey, rows.rowCount()));
    }
    if (!(rows.column(Timetable.KEY) instanceof TextColumn own)) {
      return rows;
    }
    ColumnBuilder keys = new ColumnBuilder(ColumnType.TEXT, own.size());
    for (int row = 0; row < own.size(); row++) {
      String key = own.get(row);
      keys.addText(key == null || key.isEmpty() ? groupKey : key);
    }
    return rows.with(Timetable.KEY, keys.build());
  }
}
