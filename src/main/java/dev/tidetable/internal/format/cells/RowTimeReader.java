package dev.tidetable.internal.format.cells;

import dev.tidetable.internal.format.lines.Piece;
import dev.tidetable.internal.format.time.DayClues;
import dev.tidetable.internal.format.time.LocalZone;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.UsageException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects the times of the rows of one piece of a file. */
public final class RowTimeReader {
  private static final Pattern MIDNIGHT =
      Pattern.compile("(?i)[t ](0?0:00(:00(\\.0+)?)?z?|12:00(:00)? ?am)$");

  private final ClockForm form;
  private final TimeParser parser;
  private final TimeParser dates;
  private final TimeParser usual;
  private final boolean patternOfDates;
  private final ColumnBuilder times;
  private final List<Piece.Repeat> repeats = new ArrayList<>();
  private long nanos;
  private @Nullable ZoneOffsetTransition repeat;

  /** {@code zone} is that of the times that name none. */
  public RowTimeReader(
      ReadOptions options, LocalZone zone, ClockForm form, DayClues clues, int expectedRows) {
    String format = options.timeFormat();
    this.form = form;
    parser = new TimeParser(options, zone, clues);
    patternOfDates =
        format != null
            && (TimeParser.countsUnits(format)
                || !format.replaceAll("'.*?'", "").matches(".*[HhkK].*"));
    dates = patternOfDates ? new TimeParser(options, LocalZone.UTC, null) : parser;
    usual = patternOfDates ? new TimeParser(options.withTimeFormat(null), zone, null) : parser;
    times = new ColumnBuilder(ColumnType.TIME, expectedRows);
  }

  static boolean endsInMidnight(String date) {
    return MIDNIGHT.matcher(date).find();
  }

  /** Reads the next row's time, or throws why it cannot. */
  public void read(char[] text, int from, int to) {
    if (form == ClockForm.USUAL) {
      read(parser, text, from, to);
    } else {
      read(new String(text, from, to - from), null);
    }
  }

  /** Reads it from one cell, or from a date and a time of day. */
  public void read(String time, @Nullable String clock) {
    if (clock == null) {
      char[] text = form.usual(time).toCharArray();
      read(parser, text, 0, text.length);
      return;
    }
    if (time.isEmpty() || clock.isEmpty()) {
      throw noTime();
    }
    String date = time.indexOf(':') < 0 ? time : MIDNIGHT.matcher(time).replaceFirst("");
    if (patternOfDates) {
      date =
          LocalDate.ofInstant(TimeColumn.toInstant(dates.parse(date)), ZoneOffset.UTC).toString();
    }
    char[] both = (date + " " + form.usual(clock)).toCharArray();
    read(usual, both, 0, both.length);
  }

  /** The time in these cells, or NONE. */
  long tryToRead(String time, @Nullable String clock) {
    try {
      read(time, clock);
      return nanos;
    } catch (UsageException e) {
      throw e;
    } catch (TidetableException e) {
      return TimeParser.NONE;
    }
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
      repeats.add(new Piece.Repeat(times.size(), line, repeat, List.of()));
    }
    times.addBits(nanos);
  }

  public boolean hasRepeats() {
    return !repeats.isEmpty();
  }

  /** The rows whose local time occurs twice. {@code cells} gives those of the row at a line. */
  public List<Piece.Repeat> repeats(LongFunction<List<String>> cells) {
    return repeats.stream()
        .map(r -> new Piece.Repeat(r.row(), r.line(), r.change(), cells.apply(r.line())))
        .toList();
  }

  /** See {@link TimeParser#assumedZone}. */
  public @Nullable ZoneId assumedZone() {
    return parser.assumedZone() == null ? usual.assumedZone() : parser.assumedZone();
  }

  public TimeColumn build() {
    return (TimeColumn) times.build();
  }

  private static TidetableException noTime() {
    return new TidetableException("the row has no time");
  }
}
