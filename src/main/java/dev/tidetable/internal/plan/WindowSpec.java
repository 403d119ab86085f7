package dev.tidetable.internal.plan;

import dev.tidetable.function.StepContext;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Option;
import dev.tidetable.internal.spi.Options;
import dev.tidetable.internal.spi.Ordering;
import dev.tidetable.internal.text.Durations;
import dev.tidetable.options.Late;
import dev.tidetable.options.OnError;
import dev.tidetable.options.Order;
import dev.tidetable.table.UsageException;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How rows are grouped, ordered and cut into windows.
 *
 * @param options all of the run's; the others here are those that the engine reads for every group
 * @param rows the size of a row window; unused if there is a {@code duration}
 * @param maxWait how long the clock lets a window stay short; null for ever
 * @param forgetAfter the silence after which a group's state is dropped; null for never
 */
public record WindowSpec(
    Options options,
    int rows,
    @Nullable Duration duration,
    @Nullable Duration maxWait,
    Late late,
    @Nullable Duration forgetAfter)
    implements Serializable {
  public static final int DEFAULT_ROWS = 50;
  public static final Option<Integer> ROWS = Option.of("--rows", DEFAULT_ROWS);
  public static final Option<Duration> DURATION = Option.of("--duration");
  public static final Option<ZoneId> ZONE = Option.of("--zone", ZoneOffset.UTC);
  public static final Option<List<String>> GROUP_BY = Option.of("--group-by", List.of());
  public static final Option<Order> ORDER = Option.of("--order", Order.TIME);
  public static final Option<Duration> MAX_WAIT = Option.of("--max-wait");
  public static final Option<Duration> CLOSE_AFTER =
      Option.of("--close-after", StepContext.CLOSE_AFTER);
  public static final Option<Late> LATE = Option.of("--late");
  public static final Option<Duration> FORGET_AFTER = Option.of("--forget-after");
  public static final Option<Boolean> LOOK_AHEAD = Option.of("--look-ahead");

  /** Checks the options. Unless they choose, late rows are kept if the functions take them. */
  public static WindowSpec of(Options options, boolean takesLateRows) {
    if (options.get(ROWS) < 1) {
      throw new UsageException(ROWS.flag() + " must be 1 or more, not " + options.get(ROWS));
    }
    if (Set.copyOf(options.get(GROUP_BY)).size() < options.get(GROUP_BY).size()) {
      throw new UsageException(GROUP_BY.flag() + " names a column twice");
    }
    options.requireAtLeast(DURATION, Duration.ofNanos(1));
    options.requireAtLeast(MAX_WAIT, Duration.ZERO);
    options.requireAtLeast(CLOSE_AFTER, Duration.ZERO);
    options.requireAtLeast(FORGET_AFTER, Duration.ofMillis(1));
    return new WindowSpec(
        options,
        options.get(ROWS),
        options.find(DURATION),
        options.find(MAX_WAIT),
        Objects.requireNonNullElse(options.find(LATE), takesLateRows ? Late.KEEP : Late.REJECT),
        options.find(FORGET_AFTER));
  }

  /** For reading a stream: one group, and nothing dropped. */
  public static WindowSpec forReading(
      int rows, @Nullable Duration duration, ZoneId zone, Order order) {
    return of(
        Options.NONE.with(ROWS, rows).with(DURATION, duration).with(ZONE, zone).with(ORDER, order),
        /* takesLateRows= */ true);
  }

  public ZoneId zone() {
    return options.get(ZONE);
  }

  public List<String> groupBy() {
    return options.get(GROUP_BY);
  }

  public Order order() {
    return options.get(ORDER);
  }

  public Duration closeAfter() {
    return options.get(CLOSE_AFTER);
  }

  public Duration maxDelay() {
    return options.get(FeedRequest.MAX_DELAY);
  }

  /** Whether rows are set aside on which whole numbers overflow, or stop the run. */
  public boolean rejectsOverflow() {
    return options.find(FeedRequest.ON_ERROR) == OnError.REJECT;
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
            : "--duration " + Durations.format(duration) + " --zone " + zone().normalized();
    return order() == Order.TIME ? cut : cut + " --order arrival";
  }

  /** What readers have to do for the order of these windows' rows. */
  Ordering ordering(Chain chain, boolean resumes) {
    boolean byTime = order() == Order.TIME;
    boolean losesNone = keepsLateRows() && chain.takesLateRows();
    boolean looksAhead =
        Objects.requireNonNullElse(options.find(LOOK_AHEAD), !(resumes && losesNone));
    return new Ordering(
        groupBy(),
        byTime && (!losesNone || chain.combinesRows()),
        byTime && looksAhead,
        timesSilence(chain));
  }
}
