package dev.tidetable.table;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import org.jspecify.annotations.Nullable;

/**
 * The moments at which a zone's clock shows a multiple of a span, or jumps past one. Whole weeks
 * start on Mondays, and months count from January 1970. In the hour that a clock change repeats,
 * only a grid no coarser than that hour has its points again.
 *
 * <pre>{@code TimeGrid.of(Span.parse("1d"), zone).floor(time)}</pre>
 *
 * <p>Times are nanoseconds since 1970, as in {@link TimeColumn#nanos}.
 */
public final class TimeGrid {
  private static final long SECOND = 1_000_000_000L;
  private static final long DAY = 86_400 * SECOND;
  private static final long WEEK = 7 * DAY;
  private static final long FIRST_MONDAY = 4 * DAY;

  /** A time in which the clock neither changes nor repeats itself. */
  private record Steady(long from, long to, ZoneOffset offset) {}

  private final int months;
  private final int originMonth;
  private final long length;
  private final long origin;
  private final ZoneRules rules;

  /** Only a shortcut, so threads may share a grid. */
  private Steady steady = new Steady(0, 0, ZoneOffset.UTC);

  private TimeGrid(Span every, Span offset, ZoneId zone) {
    if (every.isZero()) {
      throw new UsageException("a grid needs a length of time above 0");
    }
    if (offset.months() > 0 && every.months() == 0) {
      throw new UsageException("only a grid of months can be moved by months");
    }
    this.months = every.months();
    this.originMonth = offset.months();
    this.length = every.shortest().toNanos();
    long shift = offset.duration().toNanos() % length;
    this.origin = shift + (months == 0 && length % WEEK == 0 ? FIRST_MONDAY : 0);
    this.rules = zone.getRules();
  }

  /** A point at each multiple of {@code every}. */
  public static TimeGrid of(Span every, ZoneId zone) {
    return new TimeGrid(every, Span.ZERO, zone);
  }

  /** The same, with each point later on the clock by {@code offset}: a day from 06:00. */
  public static TimeGrid of(Span every, Span offset, ZoneId zone) {
    return new TimeGrid(every, offset, zone);
  }

  /** The last point at or before a time; {@link TimeColumn#MIN_NANOS} if that is later. */
  public long floor(long time) {
    Steady around = steadyAround(time);
    long into = sincePoint(time, around.offset());
    if (time < TimeColumn.MIN_NANOS + into) {
      return TimeColumn.MIN_NANOS;
    }
    long candidate = time - into;
    if (candidate >= around.from()) {
      return candidate;
    }
    ZoneOffsetTransition change = lastChange(time);
    if (change != null && candidate < nanos(change)) {
      return isPoint(change) ? nanos(change) : floor(nanos(change) - 1);
    }
    return isRepeat(candidate) ? floor(candidate - 1) : candidate;
  }

  /** The first point after a time; one more than {@link TimeColumn#MAX_NANOS} if there is none. */
  public long next(long time) {
    Steady around = steadyAround(time);
    long left = untilPoint(time, around.offset());
    if (time > TimeColumn.MAX_NANOS - left) {
      return TimeColumn.MAX_NANOS + 1;
    }
    long candidate = time + left;
    if (candidate >= around.from() && candidate < around.to()) {
      return candidate;
    }
    ZoneOffsetTransition change = rules.nextTransition(TimeColumn.toInstant(time));
    if (change != null && !change.getInstant().isAfter(TimeColumn.toInstant(candidate))) {
      return isPoint(change) ? nanos(change) : next(nanos(change));
    }
    return isRepeat(candidate) ? next(candidate) : candidate;
  }

  /**
   * When the clock is a span past one of the grid's points. A time that it skips moves to the gap's
   * end. One that it repeats is its first occurrence, but a span no longer than the repeated hour
   * is simply time that passes. A later point never gives an earlier time.
   */
  public long plus(long point, Span span) {
    Steady around = steadyAround(point);
    long fixed = span.duration().toNanos();
    if (span.months() == 0 && point > around.from() && point < around.to() - fixed) {
      return point + fixed;
    }
    // A point that was skipped counts from the time that it would have had.
    LocalDateTime shown =
        LocalDateTime.ofInstant(TimeColumn.toInstant(point), around.offset())
            .minusNanos(point == TimeColumn.MIN_NANOS ? 0 : sincePoint(point, around.offset()));
    long intoMonth = months > 0 ? origin : 0;
    LocalDateTime wanted =
        shown.minusNanos(intoMonth).plusMonths(span.months()).plusNanos(intoMonth).plusNanos(fixed);
    ZoneOffsetTransition change = rules.getTransition(wanted);
    Instant end =
        change != null && change.isGap()
            ? change.getInstant()
            : wanted.toInstant(rules.getOffset(wanted));
    Instant elapsed = wanted.toInstant(around.offset());
    if (Duration.between(end, elapsed).abs().compareTo(span.shortest()) >= 0
        && (end.isAfter(elapsed) || isRepeated(point))) {
      end = elapsed;
    }
    if (end.isAfter(TimeColumn.toInstant(TimeColumn.MAX_NANOS))) {
      return TimeColumn.MAX_NANOS + 1;
    }
    ZoneOffsetTransition last = lastChange(point);
    return last != null && isRepeated(point)
        ? Math.max(TimeColumn.toNanos(end), plus(floor(nanos(last) - 1), span))
        : TimeColumn.toNanos(end);
  }

  private Steady steadyAround(long time) {
    Steady known = steady;
    if (time >= known.from() && time < known.to()) {
      return known;
    }
    Instant moment = TimeColumn.toInstant(time);
    ZoneOffsetTransition last = lastChange(time);
    ZoneOffsetTransition next = rules.nextTransition(moment);
    known =
        new Steady(
            last == null ? TimeColumn.MIN_NANOS : nanos(last) + repeatedBy(last),
            next == null || next.toEpochSecond() > TimeColumn.MAX_NANOS / SECOND
                ? TimeColumn.MAX_NANOS + 1
                : nanos(next),
            rules.getOffset(moment));
    steady = known;
    return known;
  }

  private boolean isPoint(ZoneOffsetTransition change) {
    long into = sincePoint(nanos(change), change.getOffsetAfter());
    return change.isGap()
        ? into <= change.getDuration().toNanos()
        : into == 0 && !isRepeat(nanos(change));
  }

  /** Whether the clock has shown this time before, and the grid is too coarse to have it twice. */
  private boolean isRepeat(long time) {
    ZoneOffsetTransition change = lastChange(time);
    return change != null && length > repeatedBy(change) && isRepeated(time);
  }

  private boolean isRepeated(long time) {
    ZoneOffsetTransition change = lastChange(time);
    return change != null && time < nanos(change) + repeatedBy(change);
  }

  private static long repeatedBy(ZoneOffsetTransition change) {
    return change.isGap() ? 0 : -change.getDuration().toNanos();
  }

  private @Nullable ZoneOffsetTransition lastChange(long time) {
    return rules.previousTransition(TimeColumn.toInstant(time + 1));
  }

  /** How long a clock with this offset has run since it showed a point. */
  private long sincePoint(long time, ZoneOffset offset) {
    if (months > 0) {
      return -untilMonth(time, offset, 0);
    }
    return Math.floorMod(time % length + offset.getTotalSeconds() * SECOND - origin, length);
  }

  private long untilPoint(long time, ZoneOffset offset) {
    return months > 0 ? untilMonth(time, offset, months) : length - sincePoint(time, offset);
  }

  /** From a time to the start of the month that is so many past its last point's. */
  private long untilMonth(long time, ZoneOffset offset, int later) {
    LocalDateTime shown =
        LocalDateTime.ofInstant(TimeColumn.toInstant(time), offset).minusNanos(origin);
    int month = (shown.getYear() - 1970) * 12 + shown.getMonthValue() - 1;
    int point = month - Math.floorMod(month - originMonth, months);
    return ChronoUnit.NANOS.between(
        shown, LocalDate.EPOCH.plusMonths((long) point + later).atStartOfDay());
  }

  private static long nanos(ZoneOffsetTransition change) {
    return change.toEpochSecond() * SECOND;
  }
}
