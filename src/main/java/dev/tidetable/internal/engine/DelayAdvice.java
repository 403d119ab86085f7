package dev.tidetable.internal.engine;

import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.table.TimeColumn;
import java.time.Duration;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * The --max-delay with which a row would not have been late. Rows are released by event time and by
 * the clock, so it has to cover the gap in both.
 */
final class DelayAdvice {
  private static final int MOST_REMEMBERED = 64;
  private static final long DAY = 86_400;
  private static final long[] ROUND_SECONDS = {
    1, 2, 3, 5, 10, 20, 30, 60, 120, 180, 300, 600, 1200, 1800, 3600, 7200, 10_800, 21_600, 43_200
  };

  private final Duration maxDelay;

  /** For times that were released, a moment no later than their release. */
  private final NavigableMap<Long, Long> releasedAt = new TreeMap<>();

  /** The latest row time that a release can have rested on, in this start or an earlier one. */
  private long newest = Watermarks.NONE;

  DelayAdvice(Duration maxDelay) {
    this.maxDelay = maxDelay;
  }

  void recall(long newestBefore) {
    newest = Math.max(newest, newestBefore);
  }

  /** Notes a watermark. By the rows, it lies a delay behind the newest of them. */
  void released(long time, long now) {
    if (time == Watermarks.NONE
        || time >= Watermarks.ALL
        || (!releasedAt.isEmpty() && time <= releasedAt.lastKey())) {
      return;
    }
    recall(Math.min(time, TimeColumn.MAX_NANOS - maxDelay.toNanos() - 1) + maxDelay.toNanos());
    releasedAt.put(time, now);
    if (releasedAt.size() > MOST_REMEMBERED) {
      forgetSome(now);
    }
  }

  /** In milliseconds, rounded up so that it also does when the timing differs a little. */
  long enough(long floor, long lastSeen, long lateTime, long now) {
    long byRows =
        Duration.between(
                TimeColumn.toInstant(lateTime), TimeColumn.toInstant(Math.max(floor, newest)))
            .plusNanos(999_999)
            .toMillis();
    Map.Entry<Long, Long> passed = releasedAt.higherEntry(lateTime);
    long byClock =
        Math.max(
            now - lastSeen,
            maxDelay.toMillis() + 1 + (passed == null ? 0 : now - passed.getValue()));
    long seconds = (Math.max(byRows, byClock) + 999) / 1000;
    return 1000
        * LongStream.of(ROUND_SECONDS)
            .filter(round -> round >= seconds)
            .findFirst()
            .orElse((seconds + DAY - 1) / DAY * DAY);
  }

  /** Joins neighbours of like age, so that the recent past stays in finer detail. */
  private void forgetSome(long now) {
    long kept = Long.MAX_VALUE;
    for (Iterator<Map.Entry<Long, Long>> entries = releasedAt.entrySet().iterator();
        entries.hasNext(); ) {
      Map.Entry<Long, Long> entry = entries.next();
      Map.Entry<Long, Long> next = releasedAt.higherEntry(entry.getKey());
      kept = Math.min(kept, entry.getValue());
      if (next != null && now - kept <= 2 * (now - next.getValue()) + 100) {
        entries.remove();
      } else {
        entry.setValue(kept);
        kept = Long.MAX_VALUE;
      }
    }
  }
}
