package dev.tidetable.internal.plan;

import dev.tidetable.function.StepContext;
import dev.tidetable.function.Windows;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Option;
import dev.tidetable.internal.spi.Options;
import dev.tidetable.options.Late;
import dev.tidetable.options.OnError;
import dev.tidetable.options.Order;
import dev.tidetable.table.Schema;
import dev.tidetable.table.UsageException;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How rows are grouped, ordered and cut into windows.
 *
 * @param options all of the run's; the others here are those that the engine reads for every group
 * @param windows the run's own; {@link Stages} says where they are cut
 * @param maxWait how long the clock lets a window stay short; null for ever
 * @param forgetAfter the silence after which a group's state is dropped; null for never
 */
public record WindowSpec(
    Options options,
    Windows windows,
    @Nullable Duration maxWait,
    Late late,
    @Nullable Duration forgetAfter)
    implements Serializable {
  public static final int DEFAULT_ROWS = 50;
  public static final Option<Windows> WINDOWS =
      Option.of("--rows or --duration", Windows.ofRows(DEFAULT_ROWS));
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
    WindowRules.checkOptions(options.get(WINDOWS));
    if (options.find(MAX_WAIT) != null
        && options.get(WINDOWS).countsRows()
        && options.get(WINDOWS).step() != null) {
      throw new UsageException(
          "row windows with a --step are always whole, so --max-wait cannot go with them");
    }
    if (Set.copyOf(options.get(GROUP_BY)).size() < options.get(GROUP_BY).size()) {
      throw new UsageException(GROUP_BY.flag() + " names a column twice");
    }

    options.requireAtLeast(MAX_WAIT, Duration.ZERO);
    options.requireAtLeast(CLOSE_AFTER, Duration.ZERO);
    options.requireAtLeast(FORGET_AFTER, Duration.ofMillis(1));
    return new WindowSpec(
        options,
        options.get(WINDOWS),
        options.find(MAX_WAIT),
        Objects.requireNonNullElse(options.find(LATE), takesLateRows ? Late.KEEP : Late.REJECT),
        options.find(FORGET_AFTER));
  }

  /** For reading a stream: one group, and nothing dropped. */
  public static WindowSpec forReading(
      int rows, @Nullable Duration duration, ZoneId zone, Order order) {
    return of(
        Options.NONE.with(WINDOWS, rowsOr(rows, duration)).with(ZONE, zone).with(ORDER, order),
        /* takesLateRows= */ true);
  }

  /** A stream's windows: of the duration if it has one. */
  public static Windows rowsOr(int rows, @Nullable Duration duration) {
    return duration == null ? Windows.ofRows(rows) : Windows.of(duration);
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

  /** The options that decide where windows are cut, as the command line spells them. */
  public String describeWindows() {
    String cut = WindowRules.describe(windows, zone());
    return order() == Order.TIME ? cut : cut + " --order arrival";
  }

  /** What the first step is told, apart from the steps around it. */
  public StepContext context(
      Map<String, Schema> inputs, Set<String> emptyInputs, Optional<Schema> columns) {
    return new StepContext(
        inputs,
        emptyInputs,
        columns,
        groupBy(),
        zone(),
        closeAfter(),
        windows.countsRows(),
        List.of(),
        List.of());
  }
}
