package dev.tidetable.internal.progress;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.TableCodec;
import dev.tidetable.table.TimeColumn;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link LookAhead} found of one group's stragglers in a stretch of one partition: a bound
 * on the times of those that are still to come. It never changes, so checkpoints share it.
 *
 * <p>A straggler is no earlier than its group's rows before it in the stretch, or else is covered
 * by a step. So a group that is in order holds back only its newest row.
 *
 * @param first the place of the first straggler
 * @param last the place of the last
 * @param end the place after the stretch
 * @param newest the latest time of the group's rows from {@code first} on that have come; at first,
 *     that straggler's
 * @param steps pairs of a place and a time, both rising: up to that place, rows that early can come
 */
public record Hold(long first, long last, long end, long newest, long[] steps)
    implements Serializable {
  /** The latest time that may be released. A row of an equal time could come first by its place. */
  public long limit() {
    return (steps.length == 0 ? newest : Math.min(newest, steps[1])) - 1;
  }

  /** What is left once these rows of the group have come; null if nothing is. */
  public @Nullable Hold after(Batch batch, int from, int to) {
    TimeColumn times = batch.rows().times();
    long reached = -1;
    long latest = newest;
    for (int row = from; row < to; row++) {
      long place = batch.places()[row];
      if (place >= first && place < end) {
        reached = Math.max(reached, place);
        // The first straggler's event may have rows before it, which the look-ahead did not count.
        latest = place == first ? latest : Math.max(latest, times.bits(row));
      }
    }
    if (reached >= last) {
      return null;
    }
    int passed = 0;
    while (passed < steps.length && steps[passed] <= reached) {
      passed += 2;
    }
    long[] left = passed == 0 ? steps : Arrays.copyOfRange(steps, passed, steps.length);
    return reached < 0 ? this : new Hold(first, last, end, latest, left);
  }

  public void write(TableCodec out) {
    out.putLong(first).putLong(last).putLong(end).putLong(newest).putInt(steps.length);
    Arrays.stream(steps).forEach(out::putLong);
  }

  public static Hold read(ByteBuffer in) {
    long first = in.getLong();
    long last = in.getLong();
    long end = in.getLong();
    long newest = in.getLong();
    long[] steps = new long[in.getInt()];
    Arrays.setAll(steps, unused -> in.getLong());
    return new Hold(first, last, end, newest, steps);
  }
}
