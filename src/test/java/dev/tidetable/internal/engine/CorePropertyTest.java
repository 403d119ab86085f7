package dev.tidetable.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.function.Result;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.engine.SimulatedTopic.Event;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Options;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Results are those of a plain sort and sum, whatever else happens. */
class CorePropertyTest {
  private static final long START = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();

  /** Each row's running sum, and the number of its window. It changes its state in place. */
  record SumAndWindow(boolean rowWise) implements StreamFunction<long[]> {
    @Override
    public long[] init() {
      return new long[2];
    }

    @Override
    public Result<long[]> apply(Window window, long[] state) {
      LongColumn sums = window.longs("value").cumsum(state[0]);
      state[0] = sums.lastOr(0);
      Column number = Column.repeat(ColumnType.LONG, rowWise ? 0 : state[1]++, window.rowCount());
      return Result.of(window.withOnly("sum", sums).with("window", number), state);
    }

    @Override
    public boolean wantsWholeWindows() {
      return !rowWise;
    }
  }

  @Property(seed = "20240101", tries = 400, shrinking = ShrinkingMode.OFF)
  void noRowIsLateThatWasThereAtTheStartOrComesWithinTheDelay(@ForAll long seed) {
    assertThat(check(new Random(seed), false)).isEmpty();
  }

  @Property(seed = "20240102", tries = 200, shrinking = ShrinkingMode.OFF)
  void lateRowsAndFastClocksChangeNothingButTheRowsThatAreRejected(@ForAll long seed) {
    check(new Random(seed), true);
  }

  /** Compares a run with a sort of the rows that it did not reject, and gives those that it did. */
  private static List<Event> check(Random random, boolean unruly) {
    int delay = 1 + random.nextInt(random.nextInt(8) == 0 ? 3000 : 200);
    int rows = 1 + random.nextInt(random.nextBoolean() ? 4 : 60);
    Duration duration = random.nextInt(3) == 0 ? Duration.ofMillis(1 + random.nextInt(300)) : null;
    boolean rowWise = random.nextBoolean();
    long startsAt = START + random.nextInt(3000);
    SimulatedTopic topic = topic(random, delay, unruly);
    WindowSpec spec =
        WindowSpec.of(
            Options.NONE
                .with(WindowSpec.WINDOWS, WindowSpec.rowsOr(rows, duration))
                .with(WindowSpec.GROUP_BY, List.of("group"))
                .with(FeedRequest.MAX_DELAY, Duration.ofMillis(delay)),
            /* takesLateRows= */ false);
    Simulation run =
        new Simulation(
            random, topic, spec, new Chain(List.of(new SumAndWindow(rowWise))), startsAt);

    Map<String, List<List<Long>>> actual = new TreeMap<>();
    run.run()
        .forEach(row ->
            actual
                .computeIfAbsent(row.getText("group"), _ -> new ArrayList<>())
                .add(
                    List.of(row.time().toEpochMilli(), row.getLong("sum"), row.getLong("window"))));
    List<Event> kept = new ArrayList<>(topic.events());
    kept.removeAll(run.rejected);
    assertThat(actual).isEqualTo(sortedSums(kept, rows, duration, rowWise));
    return run.rejected;
  }

  /**
   * History in any order, then rows with some long gaps, each up to {@code delay} late at the
   * broker. Some are in slow transactions, and some partitions stay empty. Many times are equal,
   * unless the rows are unruly: then some are much too late or early, and none has a tie to lose.
   */
  private static SimulatedTopic topic(Random random, int delay, boolean unruly) {
    List<List<Event>> partitions =
        Stream.<List<Event>>generate(ArrayList::new).limit(1 + random.nextInt(5)).toList();
    int used = 1 + random.nextInt(partitions.size());
    int groups = 1 + random.nextInt(4);
    int history = random.nextInt(3) * random.nextInt(150);
    int disorder = 1 + random.nextInt(random.nextBoolean() ? 400 : 20_000);
    long time = START - 30_000;
    for (int row = 0, count = history + 1 + random.nextInt(400); row < count; row++) {
      time = row == history ? Math.max(time + 1, START) : time;
      time +=
          (unruly ? 1 : 0) + random.nextInt(row >= history && random.nextInt(50) == 0 ? 600 : 4);
      long arrives = time + random.nextInt(row < history ? disorder : delay);
      arrives += unruly && random.nextInt(20) == 0 ? random.nextInt(-2000, 2000) : 0;
      long commits = Math.max(arrives, START) + random.nextInt(1500);
      partitions
          .get(random.nextInt(used))
          .add(
              new Event(
                  time,
                  arrives,
                  random.nextInt(60) == 0 ? commits : arrives,
                  "g" + random.nextInt(groups),
                  random.nextInt(1000)));
    }
    partitions.forEach(events -> events.sort(Comparator.comparingLong(Event::arrives)));
    return new SimulatedTopic(partitions);
  }

  private static Map<String, List<List<Long>>> sortedSums(
      List<Event> events, int rows, Duration duration, boolean rowWise) {
    Map<String, List<List<Long>>> expected = new TreeMap<>();
    // A stable sort of the partitions laid end to end is by time, then partition, then offset.
    for (Event event : events.stream().sorted(Comparator.comparingLong(Event::time)).toList()) {
      List<List<Long>> own = expected.computeIfAbsent(event.group(), unused -> new ArrayList<>());
      List<Long> last = own.isEmpty() ? List.of(event.time(), 0L, 0L) : own.get(own.size() - 1);
      long window =
          duration == null
              ? own.size() / rows
              : last.get(2)
                  + (event.time() / duration.toMillis() == last.get(0) / duration.toMillis()
                      ? 0
                      : 1);
      own.add(List.of(event.time(), last.get(1) + event.value(), rowWise ? 0 : window));
    }
    return expected;
  }
}
