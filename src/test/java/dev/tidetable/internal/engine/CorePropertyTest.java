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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Results are those of a plain sort and sum, whatever else happens. */
class CorePropertyTest {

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
    long startsAt = SimulatedTopic.START + random.nextInt(3000);
    SimulatedTopic topic = SimulatedTopic.random(random, delay, unruly);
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
