package dev.tidetable.internal.format.cells;

import dev.tidetable.internal.format.time.DayClues;
import dev.tidetable.internal.format.time.DayOrder;
import dev.tidetable.internal.format.time.DaySurvey;
import dev.tidetable.internal.format.time.LocalZone;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.format.time.ZoneNames;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.options.RepeatedHour;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells whether a cell is a date, whichever way its day and month are to be read. */
public final class TimeProbe {
  private final ReadOptions options;
  private final TimeParser parser;
  private final boolean patterned;

  public TimeProbe(ReadOptions options) {
    String format = options.timeFormat();
    this.options = options.withRepeatedHour(RepeatedHour.FIRST);
    parser =
        new TimeParser(
            this.options.withZone(ZoneOffset.UTC), LocalZone.UTC, new DayClues(DayOrder.ANY));
    patterned = format != null && !TimeParser.countsUnits(format);
  }

  /** Whether it has the form of a date, if perhaps an impossible one. */
  public boolean looksLikeTime(String cell) {
    return parser.isSpelledTime(cell) || (patterned && reads(cell, true));
  }

  /** Whether it can be read as a date. An epoch number is not one. */
  public boolean isTime(String cell) {
    return (patterned || parser.isSpelledTime(cell)) && reads(cell, false);
  }

  /** As {@link #isTime}, or it would be one if the name of its zone had one meaning. */
  boolean isTimeInSomeZone(String cell) {
    return (patterned || parser.isSpelledTime(cell)) && reads(cell, true);
  }

  /** Whether it is a time that names no zone. */
  boolean isLocal(String cell) {
    LocalZone other = LocalZone.of(options.withZone(ZoneOffset.ofHours(1)), null);
    return reads(cell, false)
        && parser.parse(cell)
            != new TimeParser(options.withZone(ZoneOffset.UTC), other, new DayClues(DayOrder.ANY))
                .parse(cell);
  }

  /** The times of rows, without those that cannot be read, and with all dates in one order. */
  long[] times(List<String> dates, @Nullable List<String> clocks, ClockForm form) {
    DayClues clues = new DayClues(DayOrder.ANY);
    long[] times = times(dates, clocks, form, clues);
    if (clues.doubt() == null) {
      return times;
    }
    DaySurvey survey = new DaySurvey();
    survey.add(clues);
    Set<DayOrder> best = survey.best();
    return times(dates, clocks, form, new DayClues(best.isEmpty() ? survey.possible() : best));
  }

  private long[] times(
      List<String> dates, @Nullable List<String> clocks, ClockForm form, DayClues clues) {
    RowTimeReader reader = new RowTimeReader(options, LocalZone.UTC, form, clues, 0);
    return IntStream.range(0, dates.size())
        .mapToLong(row -> reader.tryToRead(dates.get(row), clocks == null ? null : clocks.get(row)))
        .filter(nanos -> nanos != TimeParser.NONE)
        .toArray();
  }

  /** Whether it is a date with no time of day. */
  boolean isDateOnly(String cell) {
    return cell.indexOf(':') < 0
        && reads(cell, false)
        && parser.parse(cell) % 86_400_000_000_000L == 0;
  }

  private boolean reads(String cell, boolean inSomeZone) {
    try {
      parser.parse(cell);
      return true;
    } catch (UsageException e) {
      throw e;
    } catch (TidetableException e) {
      return inSomeZone && e instanceof ZoneNames.Unsettled;
    }
  }
}
