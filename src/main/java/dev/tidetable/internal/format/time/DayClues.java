package dev.tidetable.internal.format.time;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The dates in a part of a file, while the order of their day, month and year is open. If one reads
 * two ways, {@link DaySurvey} has to choose, and the part has to be read again.
 */
public final class DayClues {
  /** The earliest and the latest time of a day, in seconds. */
  static final class Hours {
    int earliest = Integer.MAX_VALUE;
    int latest = Integer.MIN_VALUE;

    void add(int second) {
      earliest = Math.min(earliest, second);
      latest = Math.max(latest, second);
    }
  }

  private final Set<DayOrder> open;
  private final Map<WrittenDate, Hours> dates = new LinkedHashMap<>();
  private @Nullable DayClues cells;
  private @Nullable String doubt;

  /** Dates are read in these orders only. */
  public DayClues(Set<DayOrder> open) {
    this.open = open;
  }

  /** The clues of the columns other than the rows' times, whose dates need be in no order. */
  public DayClues cells() {
    if (cells == null) {
      cells = new DayClues(open);
    }
    return cells;
  }

  /** The complaint about the first date that reads two ways. */
  public @Nullable String doubt() {
    if (doubt != null || cells == null || cells.doubt == null) {
      return doubt;
    }
    return cells.doubt + ", or read its column as text with --schema";
  }

  public Set<DayOrder> open() {
    return open;
  }

  /** Whether there is no date to learn from. */
  public boolean isEmpty() {
    return dates.isEmpty();
  }

  /** In the order of first sight. */
  Map<WrittenDate, Hours> dates() {
    return dates;
  }

  Hours note(WrittenDate date) {
    return dates.computeIfAbsent(date, unused -> new Hours());
  }

  boolean hasOwnDoubt() {
    return doubt != null;
  }

  void doubt(String complaint) {
    doubt = complaint;
  }
}
