package dev.tidetable.internal.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.function.Result;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.window.Simulation.Event;
import dev.tidetable.options.Late;
import dev.tidetable.options.Order;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** While no row is late, results are those of a plain sort and sum, whatever else happens. */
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
  }

  @Property(seed = "20240101", tries = 400, shrinking = net.jqwik.api.ShrinkingMode.OFF)
  void resultsEqualASortAndSum(@ForAll long seed) {
    Random random = new Random(seed);
    int delay = 1 + random.nextInt(200);
    int rows = 1 + random.nextInt(random.nextBoolean() ? 4 : 60);
    Duration duration = random.nextInt(3) == 0 ? Duration.ofMillis(1 + random.nextInt(300)) : null;
    boolean rowWise = random.nextBoolean();
    List<List<Event>> partitions = topic(random, delay);
    WindowSpec spec =
        new WindowSpec(
            rows,
            duration,
            ZoneOffset.UTC,
            List.of("group"),
            Order.TIME,
            Duration.ofMillis(delay),
            null,
            Late.FAIL,
            null);

    Timetable results =
        new Simulation(
                random,
                partitions,
                spec,
                new Chain(List.of(new SumAndWindow(rowWise))),
                START + random.nextInt(3000))
            .run();

    Map<String, List<List<Long>>> actual = new TreeMap<>();
    results.forEach(row ->
        actual
            .computeIfAbsent(row.getText("group"), unused -> new ArrayList<>())
            .add(List.of(row.time().toEpochMilli(), row.getLong("sum"), row.getLong("window"))));
    assertThat(actual).isEqualTo(sortedSums(partitions, rows, duration, rowWise));
  }

  /**
   * Rows with many equal times and some long gaps, each up to {@code delay} late at the broker.
   * Some partitions stay empty.
   */
  private static List<List<Event>> topic(Random random, int delay) {
    List<List<Event>> partitions =
        Stream.<List<Event>>generate(ArrayList::new).limit(1 + random.nextInt(5)).toList();
    int used = 1 + random.nextInt(partitions.size());
    int groups = 1 + random.nextInt(4);
    long time = START;
    for (int count = 1 + random.nextInt(400); count > 0; count--) {
      time += random.nextInt(50) == 0 ? random.nextInt(600) : random.nextInt(4);
      partitions
          .get(random.nextInt(used))
          .add(
              new Event(
                  time,
                  time + random.nextInt(delay),
                  "g" + random.nextInt(groups),
                  random.nextInt(1000)));
    }
    partitions.forEach(events -> events.sort(Comparator.comparingLong(Event::arrives)));
    return partitions;
  }

  private static Map<String, List<List<Long>>> sortedSums(
      List<List<Event>> partitions, int rows, Duration duration, boolean rowWise) {
    Map<String, List<List<Long>>> expected = new TreeMap<>();
    // A stable sort of the partitions laid end to end is by time, then partition, then offset.
    for (Event event :
        partitions.stream()
            .flatMap(List::stream)
            .sorted(Comparator.comparingLong(Event::time))
            .toList()) {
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
