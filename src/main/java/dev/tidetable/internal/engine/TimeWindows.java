package dev.tidetable.internal.engine;

import dev.tidetable.table.TimeColumn;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import org.jspecify.annotations.Nullable;

/**
 * Tumbling windows on a zone's clock: one starts whenever that clock shows a multiple of the
 * duration, or jumps past one. Whole weeks start on Mondays. In the hour that a clock change
 * repeats, only windows no longer than that hour start again.
 */
final class TimeWindows {
  private static final long SECOND = 1_000_000_000L;
  private static final long WEEK = Duration.ofDays(7).toNanos();
  private static final long FIRST_MONDAY = Duration.ofDays(4).toNanos();

  private final long length;
  private final long origin;
  private final ZoneRules rules;
  private long start = 1;
  private long end;

  TimeWindows(Duration duration, ZoneId zone) {
    this.length = duration.toNanos();
    this.origin = length % WEEK == 0 ? FIRST_MONDAY : 0;
    this.rules = zone.getRules();
  }

  long startOf(long time) {
    locate(time);
    return start;
  }

  long endOf(long time) {
    locate(time);
    return end;
  }

  private void locate(long time) {
    if (time < start || time >= end) {
      start = boundaryAtOrBefore(time);
      end = boundaryAfter(time);
    }
  }

  private long boundaryAtOrBefore(long time) {
    long into = intoWindow(time, offset(time));
    if (time < TimeColumn.MIN_NANOS + into) {
      return TimeColumn.MIN_NANOS;
    }
    long candidate = time - into;
    ZoneOffsetTransition change = lastChange(time);
    if (change != null && candidate < nanos(change)) {
      return startsWindow(change) ? nanos(change) : boundaryAtOrBefore(nanos(change) - 1);
    }
    return isRepeat(candidate) ? boundaryAtOrBefore(candidate - 1) : candidate;
  }

  private long boundaryAfter(long time) {
    long left = length - intoWindow(time, offset(time));
    if (time > TimeColumn.MAX_NANOS - left) {
      return TimeColumn.MAX_NANOS + 1;
    }
    long candidate = time + left;
    ZoneOffsetTransition change = rules.nextTransition(TimeColumn.toInstant(time));
    if (change != null && !change.getInstant().isAfter(TimeColumn.toInstant(candidate))) {
      return startsWindow(change) ? nanos(change) : boundaryAfter(nanos(change));
    }
    return isRepeat(candidate) ? boundaryAfter(candidate) : candidate;
  }

  private boolean startsWindow(ZoneOffsetTransition change) {
    long into = intoWindow(nanos(change), change.getOffsetAfter());
    return change.isGap()
        ? into <= change.getDuration().toNanos()
        : into == 0 && !isRepeat(nanos(change));
  }

  private boolean isRepeat(long time) {
    ZoneOffsetTransition change = lastChange(time);
    if (change == null || change.isGap()) {
      return false;
    }
    long repeated = -change.getDuration().toNanos();
    return length > repeated && time < nanos(change) + repeated;
  }

  private @Nullable ZoneOffsetTransition lastChange(long time) {
    return rules.previousTransition(TimeColumn.toInstant(time + 1));
  }

  private ZoneOffset offset(long time) {
    return rules.getOffset(TimeColumn.toInstant(time));
  }

  private long intoWindow(long time, ZoneOffset offset) {
    return Math.floorMod(time + offset.getTotalSeconds() * SECOND - origin, length);
  }

  private static long nanos(ZoneOffsetTransition change) {
    return change.toEpochSecond() * SECOND;
  }
}
