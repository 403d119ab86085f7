package dev.tidetable.internal.plan;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.spi.Ordering;
import dev.tidetable.internal.text.Durations;
import dev.tidetable.options.Late;
import dev.tidetable.options.Order;
import dev.tidetable.table.UsageException;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How rows are grouped, ordered and cut into windows.
 *
 * @param rows the size of a row window; unused if there is a {@code duration}
 * @param maxWait how long the clock lets a window stay short; null for ever
 * @param forgetAfter the silence after which a group's state is dropped; null for never
 * @param rejectsOverflow whether rows are set aside on which whole numbers overflow, or stop the
 *     run
 */
public record WindowSpec(
    int rows,
    @Nullable Duration duration,
    ZoneId zone,
    List<String> groupBy,
    Order order,
    Duration maxDelay,
    @Nullable Duration maxWait,
    Late late,
    @Nullable Duration forgetAfter,
    boolean rejectsOverflow)
    implements Serializable {
  public static final int DEFAULT_ROWS = 50;

  private static final Duration LONGEST = Duration.ofDays(36_500);

  public WindowSpec {
    groupBy = List.copyOf(groupBy);
    if (rows < 1) {
      throw new UsageException("--rows must be 1 or more, not " + rows);
    }
    if (Set.copyOf(groupBy).size() < groupBy.size()) {
      throw new UsageException("--group-by names a column twice");
    }
    requireWithin("--duration", duration, Duration.ofNanos(1));
    requireWithin("--max-delay", maxDelay, Duration.ZERO);
    requireWithin("--max-wait", maxWait, Duration.ZERO);
    requireWithin("--forget-after", forgetAfter, Duration.ofMillis(1));
  }

  /** For reading a stream: one group, and nothing dropped. */
  public static WindowSpec forReading(
      int rows, @Nullable Duration duration, ZoneId zone, Order order) {
    return new WindowSpec(
        rows,
        duration,
        zone,
        List.of(),
        order,
        Watermarks.DEFAULT_MAX_DELAY,
        null,
        Late.KEEP,
        null,
        false);
  }

  /** Refuses a duration that is under {@code least}, or too long to add to a time. */
  public static void requireWithin(String option, @Nullable Duration value, Duration least) {
    if (value != null && (value.compareTo(least) < 0 || value.compareTo(LONGEST) > 0)) {
      throw new UsageException(
          option
              + " must be "
              + "from "
              + (least.toMillis() == 0 && !least.isZero() ? "above 0s" : Durations.format(least))
              + " to "
              + Durations.format(LONGEST));
    }
  }

  /** What becomes of late rows: as was chosen, or else as the functions can take them. */
  public static Late late(@Nullable Late chosen, Chain chain) {
    return chosen != null ? chosen : chain.takesLateRows() ? Late.KEEP : Late.REJECT;
  }

  /** Whether a late row reaches the function. One whose time window has closed never does. */
  public boolean keepsLateRows() {
    return late == Late.KEEP && duration == null;
  }

  /** Whether a timer can change a result, so that it must not run out during a backlog. */
  public boolean timesSilence(Chain chain) {
    return forgetAfter != null || (maxWait != null && (duration != null || !chain.rowWise()));
  }

  /** The options that decide where windows are cut, as the command line spells them. */
  public String describeWindows() {
    String cut =
        duration == null
            ? "--rows " + rows
            : "--duration " + Durations.format(duration) + " --zone " + zone.normalized();
    return order == Order.TIME ? cut : cut + " --order arrival";
  }

  /**
   * What readers have to do for the order of these windows' rows.
   *
   * @param lookAhead as the user chose, or null
   */
  public Ordering ordering(Chain chain, boolean resumable, @Nullable Boolean lookAhead) {
    boolean byTime = order == Order.TIME;
    boolean losesNone = keepsLateRows() && chain.takesLateRows();
    return new Ordering(
        groupBy,
        byTime && (!losesNone || chain.combinesRows()),
        byTime && (lookAhead == null ? !(resumable && losesNone) : lookAhead),
        timesSilence(chain));
  }
}
