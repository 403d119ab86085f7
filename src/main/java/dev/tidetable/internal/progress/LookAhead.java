package dev.tidetable.internal.progress;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.GroupId;
import dev.tidetable.table.Column;
import dev.tidetable.table.TimeColumn;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A first pass over one partition's backlog. It finds the stragglers, which are rows that the
 * partition's watermark will have passed before they are read, and gives a {@link Hold} for each
 * group that has any. It has no I/O.
 */
public final class LookAhead {
  private static final int MOST_STEPS_OF_A_GROUP = 1024;

  /**
   * How far a partition has been looked over. It is stored with the partition's position.
   *
   * @param offset the groups hold what was found before this offset
   * @param newest the latest time that was seen
   * @param delayNanos the --max-delay by which rows were judged
   */
  public record Mark(long offset, long newest, long delayNanos) {
    public static final Mark NONE = new Mark(0, Watermarks.NONE, 0);
  }

  private final List<String> groupBy;
  private final long delayNanos;
  private final long firstPlace;
  private final int mostSteps;
  private final Map<String, Stragglers> found = new HashMap<>();
  private long offset;
  private long newest;

  /**
   * Goes on from an earlier pass, as far as that is of use to a reader at {@code position}.
   *
   * @param firstPlace the place of the partition's offset 0
   * @param mostSteps how much detail to keep; with less, rows are held back for longer
   */
  public LookAhead(
      Mark earlier,
      long position,
      long firstPlace,
      List<String> groupBy,
      Duration maxDelay,
      int mostSteps) {
    this.groupBy = groupBy;
    this.delayNanos = maxDelay.toNanos();
    this.firstPlace = firstPlace;
    this.mostSteps = mostSteps;
    // Under a shorter delay, more rows are stragglers than the earlier pass noted.
    boolean goesOn = earlier.offset() > position && earlier.delayNanos() <= delayNanos;
    this.offset = goesOn ? earlier.offset() : position;
    this.newest = goesOn ? earlier.newest() : Watermarks.NONE;
  }

  /** The offset to look at next. */
  public long offset() {
    return offset;
  }

  public boolean hasFound() {
    return !found.isEmpty();
  }

  /** Takes the next row by its time alone. False if its group is needed too, by {@link #see}. */
  public boolean skim(long time) {
    if (hasFound() || straggles(time)) {
      return false;
    }
    newest = Math.max(newest, time);
    return true;
  }

  /** Takes the next rows, which reach to the offset {@code next}. */
  public void see(Batch batch, long next) {
    offset = next;
    if (batch.size() == 0) {
      return;
    }
    TimeColumn times = batch.rows().times();
    Column[] columns = groupBy.stream().map(batch.rows()::column).toArray(Column[]::new);
    for (int row = 0; row < batch.size(); row++) {
      long time = times.bits(row);
      if (!skim(time)) {
        note(GroupId.of(GroupId.cells(columns, row)), batch.places()[row], time);
      }
    }
  }

  /** Gives up what has been found so far, after which {@link #mark} holds. */
  public List<Control> take() {
    List<Control> holds = new ArrayList<>(found.size());
    found.forEach((id, own) -> holds.add(new Control.Held(id, own.toHold(firstPlace + offset))));
    found.clear();
    return holds;
  }

  public Mark mark() {
    return new Mark(offset, newest, delayNanos);
  }

  private boolean straggles(long time) {
    return time <= Watermarks.behind(newest, delayNanos);
  }

  private void note(String groupId, long place, long time) {
    boolean straggles = straggles(time);
    newest = Math.max(newest, time);
    Stragglers own = found.get(groupId);
    if (own == null && straggles) {
      found.put(groupId, new Stragglers(place, time));
    } else if (own != null && straggles) {
      own.add(place, time, Math.max(2, Math.min(MOST_STEPS_OF_A_GROUP, mostSteps / found.size())));
    } else if (own != null) {
      own.newest = Math.max(own.newest, time);
    }
  }

  /** One group's hold while it is being made. */
  private static final class Stragglers {
    private static final long[] NO_STEPS = {};

    private final long first;
    private final long firstTime;
    private long last;
    private long newest;
    private long[] steps = NO_STEPS;
    private int length;

    /** Places that differ only in so many low bits share a step. */
    private int blurredBits;

    Stragglers(long place, long time) {
      first = place;
      firstTime = time;
      last = place;
      newest = time;
    }

    void add(long place, long time, int mostSteps) {
      last = place;
      if (time >= newest) {
        newest = time;
        return;
      }
      addStep(place, time);
      while (length / 2 > mostSteps) {
        blurredBits++;
        int before = length;
        length = 0;
        for (int i = 0; i < before; i += 2) {
          addStep(steps[i], steps[i + 1]);
        }
      }
    }

    private void addStep(long place, long time) {
      while (length > 0 && steps[length - 1] >= time) {
        length -= 2;
      }
      if (length > 0 && steps[length - 2] >> blurredBits == place >> blurredBits) {
        steps[length - 2] = place;
        return;
      }
      steps = length < steps.length ? steps : Arrays.copyOf(steps, 2 * length + 2);
      steps[length++] = place;
      steps[length++] = time;
    }

    Hold toHold(long end) {
      return new Hold(
          first, last, end, firstTime, length == 0 ? NO_STEPS : Arrays.copyOf(steps, length));
    }
  }
}
