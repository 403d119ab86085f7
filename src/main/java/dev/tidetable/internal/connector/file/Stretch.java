package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.format.lines.Piece;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.spi.Origin;
import dev.tidetable.options.RepeatedHour;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import java.time.LocalDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows in a row whose local times all occur twice, and how their order tells the two hours apart.
 * Either the times turn back once, and there the other hour starts. Or the file is sorted by local
 * time, and each comes twice as often as others do.
 */
final class Stretch {
  /** A row's place in its piece, and its time if that is in the first hour. */
  private record Row(long[] times, int index, long time, List<String> cells) {}

  private final String file;
  private final long line;
  private final ZoneOffsetTransition change;
  private final long hour;
  private final long previous;
  private final int usualBefore;
  private final RepeatedHour choice;

  /** The rows that have no hour yet. */
  private final List<Row> held = new ArrayList<>();

  /** The rows just after the stretch that share one time. */
  private final List<Row> following = new ArrayList<>();

  private long first = TimeParser.NONE;
  private long last = TimeParser.NONE;
  private int copies;
  private int mostCopies;

  /** Whether the rows are placed as they come, since they cannot be in pairs. */
  private boolean flowing;

  private boolean backwards;
  private long placed = TimeParser.NONE;
  private boolean advanced;
  private int turns;
  private boolean stumbled;

  /**
   * A stretch that starts at {@code line}.
   *
   * @param previous the time of the row before it, or NONE
   * @param usualBefore the most rows that shared a time just before it
   */
  Stretch(
      String file,
      long line,
      ZoneOffsetTransition change,
      long previous,
      int usualBefore,
      RepeatedHour choice) {
    this.file = file;
    this.line = line;
    this.change = change;
    this.hour = -change.getDuration().toNanos();
    this.previous = previous;
    this.usualBefore = usualBefore;
    this.choice = choice;
  }

  /** Takes the next row of the file, unless that is too far beyond the stretch to bear on it. */
  boolean takes(long[] times, int index, Piece.@Nullable Repeat repeat) {
    long time = times[index];
    if (repeat == null) {
      boolean next = following.isEmpty() || following.get(0).time() == time;
      return next && following.add(new Row(times, index, time, List.of()));
    }
    if (!repeat.change().equals(change) || !(following.isEmpty() || isFollowedByOwnEnd(time))) {
      return false;
    }
    for (Row end : following) {
      add(new Row(end.times(), end.index(), end.time() - hour, end.cells()));
    }
    following.clear();
    add(new Row(times, index, time, repeat.cells()));
    return true;
  }

  /** Meters that date an interval by its end write 02:45, 03:00, 02:15. */
  private boolean isFollowedByOwnEnd(long next) {
    return turns == 0
        && next > TimeColumn.toNanos(change.getInstant()) - hour
        && !isPaired()
        && following.get(0).time() == TimeColumn.toNanos(change.getInstant()) + hour;
  }

  /** Whether the times of rows that it has taken may still change. */
  boolean holdsRows() {
    return !held.isEmpty() || (turns == 0 && !following.isEmpty());
  }

  /** Places the rows that wait, or throws if neither their order nor the option does. */
  void end() {
    long next = following.isEmpty() ? TimeParser.NONE : following.get(0).time();
    if (previous == TimeParser.NONE) {
      backwards = next != TimeParser.NONE && next < first;
    }
    boolean goesOn = next == TimeParser.NONE || next < first == backwards;
    BitSet later = goesOn ? pairs() : null;
    if (later != null) {
      for (int i = 0; i < held.size(); i++) {
        put(held.get(i), later.get(i) != backwards);
      }
      return;
    }
    held.forEach(this::place);
    // With no other row to show which way the file runs, one step could be either.
    boolean directed = previous != TimeParser.NONE || next != TimeParser.NONE || advanced;
    if (goesOn && directed && turns == 1 && !stumbled) {
      return;
    }
    boolean oneHour = turns == 0 && mostCopies <= usual();
    if (choice != RepeatedHour.INFER) {
      held.forEach(row -> put(row, choice == RepeatedHour.SECOND));
    } else if (oneHour && previous == TimeParser.NONE && isNear(last, next, !backwards)) {
      held.forEach(row -> put(row, !backwards));
    } else if (!(oneHour && next == TimeParser.NONE && isNear(first, previous, backwards))) {
      throw unclear(oneHour);
    }
  }

  /** Whether a time, in the first or the second hour, is within an hour of its neighbour. */
  private boolean isNear(long time, long neighbour, boolean second) {
    return neighbour != TimeParser.NONE && Math.abs(time + (second ? hour : 0) - neighbour) <= hour;
  }

  private void add(Row row) {
    if (first == TimeParser.NONE) {
      first = row.time();
      backwards = previous > first;
    } else if (row.time() != last && !flowing) {
      boolean mayBePaired = copies % 2 == 0 && copies >= 2 * usualBefore;
      flowing = !mayBePaired && previous != TimeParser.NONE && choice == RepeatedHour.INFER;
    }
    copies = row.time() == last ? copies + 1 : 1;
    mostCopies = Math.max(mostCopies, copies);
    last = row.time();
    held.add(row);
    if (flowing) {
      held.forEach(this::place);
      held.clear();
    }
  }

  private void place(Row row) {
    long step = placed == TimeParser.NONE ? 0 : (row.time() - placed) * (backwards ? -1 : 1);
    advanced |= step > 0;
    turns += step < 0 ? 1 : 0;
    // A step back by moments is a row out of order, and not an hour with no rows.
    stumbled |= step < 0 && -step < hour / 12;
    placed = row.time();
    put(row, turns > 0 != backwards);
  }

  private void put(Row row, boolean second) {
    row.times()[row.index()] = row.time() + (second ? hour : 0);
  }

  private int usual() {
    return Math.max(1, Math.max(usualBefore, following.size()));
  }

  private boolean isPaired() {
    return pairs() != null;
  }

  /** The later row of each pair, if every time comes twice as often as usual; otherwise null. */
  private @Nullable BitSet pairs() {
    int size = 2 * usual();
    boolean alone = previous == TimeParser.NONE && following.isEmpty();
    if (flowing || alone || held.size() % size != 0) {
      return null;
    }
    BitSet later = new BitSet();
    for (int from = 0; from < held.size(); from += size) {
      List<Row> same = held.subList(from, from + size);
      long time = same.get(0).time();
      long step = from == 0 ? 1 : (time - held.get(from - 1).time()) * (backwards ? -1 : 1);
      BitSet own =
          step > 0 && same.stream().allMatch(row -> row.time() == time)
              ? Pairs.later(same.stream().map(Row::cells).toList(), held.size() == size)
              : null;
      if (own == null) {
        return null;
      }
      int offset = from;
      own.stream().forEach(i -> later.set(offset + i));
    }
    return later;
  }

  private TidetableException unclear(boolean oneHour) {
    LocalDateTime local =
        LocalDateTime.ofInstant(TimeColumn.toInstant(first), change.getOffsetBefore());
    String wayOn =
        oneHour
            ? "; say which is meant with --repeated-hour first or second"
            : ", and the rows' order does not tell the two hours apart; write those offsets after"
                + " the times of that night, "
                + TimeParser.OR_SAY_WHICH_HOUR;
    String reason = TimeParser.occursTwice(local.toString(), change) + wayOn;
    return new TidetableException(Origin.line(file, line) + ": " + reason);
  }
}
