package dev.tidetable.internal.format.cells;

import dev.tidetable.internal.format.DayClues;
import dev.tidetable.internal.format.DayOrder;
import dev.tidetable.internal.format.TimeParser;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.time.ZoneOffset;

/** Tells whether a cell is a date, whichever way its day and month are to be read. */
public final class TimeProbe {
  private final TimeParser parser;
  private final boolean patterned;

  public TimeProbe(ReadOptions options) {
    String format = options.timeFormat();
    parser = new TimeParser(options.withZone(ZoneOffset.UTC), new DayClues(DayOrder.UNKNOWN));
    patterned = format != null && !TimeParser.countsUnits(format);
  }

  /** Whether it has the form of a date, if perhaps an impossible one. */
  public boolean looksLikeTime(String cell) {
    return parser.isSpelledTime(cell) || (patterned && reads(cell));
  }

  /** Whether it can be read as a date. An epoch number is not one. */
  public boolean isTime(String cell) {
    return (patterned || parser.isSpelledTime(cell)) && reads(cell);
  }

  /** Whether it is a date with no time of day. */
  boolean isDateOnly(String cell) {
    return cell.indexOf(':') < 0 && reads(cell) && parser.parse(cell) % 86_400_000_000_000L == 0;
  }

  private boolean reads(String cell) {
    try {
      parser.parse(cell);
      return true;
    } catch (UsageException e) {
      throw e;
    } catch (TidetableException e) {
      return false;
    }
  }
}
