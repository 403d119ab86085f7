package dev.tidetable.internal.format.cells;

import dev.tidetable.internal.format.DayClues;
import dev.tidetable.internal.format.TimeParser;
import dev.tidetable.internal.format.lines.Piece;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the times of the rows of one piece of a file. */
public final class RowTimeReader {
  private final TimeParser parser;
  private final TimeParser dates;
  private final TimeParser usual;
  private final boolean patternOfDates;
  private final ColumnBuilder times;
  private final List<Piece.Repeat> repeats = new ArrayList<>();
  private long nanos;
  private @Nullable ZoneOffsetTransition repeat;

  public RowTimeReader(ReadOptions options, DayClues clues, int expectedRows) {
    String format = options.timeFormat();
    parser = new TimeParser(options, clues);
    patternOfDates =
        format != null
            && (TimeParser.countsUnits(format) || !(format.contains("H") || format.contains("h")));
    dates = patternOfDates ? new TimeParser(options.withZone(ZoneOffset.UTC)) : parser;
    usual = patternOfDates ? new TimeParser(options.withTimeFormat(null)) : parser;
    times = new ColumnBuilder(ColumnType.TIME, expectedRows);
  }

  /** Reads the next row's time, or throws why it cannot. */
  public void read(char[] text, int from, int to) {
    read(parser, text, from, to);
  }

  /** Reads it from one cell, or from a date and a time of day. */
  public void read(String time, @Nullable String clock) {
    if (clock == null) {
      read(time.toCharArray(), 0, time.length());
      return;
    }
    if (time.isEmpty() || clock.isEmpty()) {
      throw noTime();
    }
    String date =
        patternOfDates
            ? LocalDate.ofInstant(TimeColumn.toInstant(dates.parse(time)), ZoneOffset.UTC)
                .toString()
            : time;
    char[] both = (date + " " + clock).toCharArray();
    read(usual, both, 0, both.length);
  }

  private void read(TimeParser with, char[] text, int from, int to) {
    if (from == to) {
      throw noTime();
    }
    nanos = with.parseFirst(text, from, to - from);
    repeat = with.repeat();
  }

  /** Keeps the time last read, now that the whole row has been found good. */
  public void keep(long line) {
    if (repeat != null) {
      repeats.add(new Piece.Repeat(times.size(), line, repeat));
    }
    times.addBits(nanos);
  }

  public List<Piece.Repeat> repeats() {
    return repeats;
  }

  public TimeColumn build() {
    return (TimeColumn) times.build();
  }

  private static TidetableException noTime() {
    return new TidetableException("the row has no time");
  }
}
