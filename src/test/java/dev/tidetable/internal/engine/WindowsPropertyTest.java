package dev.tidetable.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.Output;
import dev.tidetable.builtin.WindowStep;
import dev.tidetable.function.Aggregate;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.function.Windows;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.engine.SimulatedTopic.Event;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Options;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Row;
import dev.tidetable.table.Span;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/**
 * Every kind of window gives what listing its rows by hand gives, through live and scheduled
 * starts, crashes and timers.
 */
class WindowsPropertyTest {
  /** A hash that any row lost, repeated or out of order changes. */
  record Digest(long count, long hash) {
    Digest then(Digest later) {
      long shifted = hash;
      for (long i = 0; i < later.count; i++) {
        shifted *= 31;
      }
      return new Digest(count + later.count, shifted + later.hash);
    }

    static Digest of(LongStream values) {
      return values
          .mapToObj(value -> new Digest(1, value + 1))
          .reduce(new Digest(0, 0), Digest::then);
    }
  }

  /** It changes its partial result in place. */
  record Digests() implements Aggregate<long[]> {
    @Override
    public long[] empty() {
      return new long[2];
    }

    @Override
    public long[] add(long[] partial, Timetable rows) {
      Digest more =
          new Digest(partial[0], partial[1]).then(Digest.of(rows.longs("value").stream()));
      partial[0] = more.count();
      partial[1] = more.hash();
      return partial;
    }

    @Override
    public long[] merge(long[] earlier, long[] later) {
      Digest both = new Digest(earlier[0], earlier[1]).then(new Digest(later[0], later[1]));
      return new long[] {both.count(), both.hash()};
    }

    @Override
    public Timetable finish(Window window, long[] partial) {
      return window
          .summary(1)
          .with("count", LongColumn.of(partial[0]))
          .with("hash", LongColumn.of(partial[1]));
    }

    /** Not so, but no row is late here, and this makes the engine add them up early. */
    @Override
    public boolean addsInAnyOrder() {
      return true;
    }
  }

  /** The same results from whole windows. */
  record DigestsOfRows() implements StatelessFunction {
    @Override
    public Timetable apply(Window window) {
      return new Digests().apply(window);
    }

    @Override
    public boolean wantsWholeWindows() {
      return true;
    }
  }

  private record Result(long time, Digest digest) {}

  @Property(seed = "20240301", tries = 500, shrinking = ShrinkingMode.OFF)
  void eachWindowHasItsRowsOnceAndInOrder(@ForAll long seed) {
    Random random = new Random(seed);
    int delay = 1 + random.nextInt(200);
    SimulatedTopic topic = SimulatedTopic.random(random, delay, /* unruly= */ false);
    Windows windows = someWindows(random);
    boolean sumsFirst = random.nextInt(3) == 0;
    boolean byStep = random.nextInt(3) == 0;
    List<StreamFunction<?>> steps = new ArrayList<>();
    if (sumsFirst) {
      steps.add(new Cumsum("value", Output.DEFAULT.named("value")));
    }
    if (byStep) {
      steps.add(new WindowStep(windows));
    }
    steps.add(random.nextInt(3) == 0 ? new DigestsOfRows() : new Digests());
    WindowSpec spec =
        WindowSpec.of(
            Options.NONE
                .with(WindowSpec.WINDOWS, byStep ? null : windows)
                .with(
                    WindowSpec.CLOSE_AFTER,
                    random.nextBoolean() ? null : Duration.ofMillis(random.nextInt(2) * 300L))
                .with(WindowSpec.GROUP_BY, List.of("group"))
                .with(FeedRequest.MAX_DELAY, Duration.ofMillis(delay)),
            /* takesLateRows= */ false);
    List<Event> events = topic.inOrder();
    long newest = events.getLast().time();

    Simulation run =
        new Simulation(
            random, topic, spec, new Chain(steps), SimulatedTopic.START + random.nextInt(3000));
    Map<String, List<Result>> actual = new TreeMap<>();
    for (Row row : run.run()) {
      Result result =
          new Result(
              row.time().toEpochMilli(), new Digest(row.getLong("count"), row.getLong("hash")));
      // A live run's stream time goes on past the newest row.
      if (result.digest().count() > 0 || result.time() + shift(windows) <= newest) {
        actual.computeIfAbsent(row.getText("group"), _ -> new ArrayList<>()).add(result);
      }
    }

    Map<String, List<Result>> expected = new TreeMap<>();
    events.stream()
        .collect(Collectors.groupingBy(Event::group))
        .forEach((group, own) ->
            expected.put(group, byHand(sumsFirst ? summed(own) : own, windows, newest)));
    expected.values().removeIf(List::isEmpty);
    assertThat(run.rejected).as("%s", windows).isEmpty();
    assertThat(actual).as("%s %s", windows, steps).isEqualTo(expected);
  }

  private static Windows someWindows(Random random) {
    int kind = random.nextInt(6);
    if (kind == 0) {
      return Windows.sessions(Duration.ofMillis(random.nextInt(random.nextBoolean() ? 12 : 400)));
    }
    if (kind == 1) {
      int rows = 1 + random.nextInt(100);
      return random.nextInt(4) == 0
          ? Windows.ofRows(rows)
          : Windows.ofRows(rows).step(1 + random.nextInt(rows));
    }
    int length = 50 + random.nextInt(random.nextBoolean() ? 200 : 2000);
    Windows windows = Windows.of(Duration.ofMillis(length));
    windows =
        random.nextBoolean()
            ? windows
            : windows.step(Duration.ofMillis(40 + random.nextInt(length - 39)));
    windows =
        random.nextBoolean()
            ? windows
            : windows.offset(Span.of(Duration.ofMillis(random.nextInt(length))));
    windows = random.nextBoolean() ? windows : windows.closedRight();
    return random.nextBoolean() ? windows : windows.keepingEmpty();
  }

  private static List<Event> summed(List<Event> events) {
    List<Event> sums = new ArrayList<>();
    for (Event event : events) {
      long before = sums.isEmpty() ? 0 : sums.getLast().value();
      sums.add(new Event(event.time(), 0, 0, event.group(), before + event.value()));
    }
    return sums;
  }

  private static List<Result> byHand(List<Event> events, Windows windows, long newest) {
    List<Result> results = new ArrayList<>();
    if (windows.rows() != null) {
      int step = windows.step() == null ? windows.rows() : windows.step().rows();
      for (int from = 0; from < events.size(); from += step) {
        List<Event> rows = events.subList(from, Math.min(events.size(), from + windows.rows()));
        if (windows.step() == null || rows.size() == windows.rows()) {
          results.add(new Result(rows.getLast().time(), digest(rows.stream())));
        }
      }
    } else if (windows.session() != null) {
      for (int from = 0, to = 1; to <= events.size(); to++) {
        if (to == events.size()
            || events.get(to).time() - events.get(to - 1).time() > windows.session().toMillis()) {
          results.add(
              new Result(events.get(from).time(), digest(events.subList(from, to).stream())));
          from = to;
        }
      }
    } else {
      long length = windows.duration().duration().toMillis();
      long step = windows.step() == null ? length : windows.step().time().duration().toMillis();
      long offset = windows.offset() == null ? 0 : windows.offset().duration().toMillis();
      long before = (events.getFirst().time() - 3 * length) / step * step + offset;
      for (long start = before; start + shift(windows) <= newest; start += step) {
        long first = start + shift(windows);
        Digest rows =
            digest(
                events.stream()
                    .filter(event -> event.time() >= first && event.time() < first + length));
        if (rows.count() > 0 || (windows.empty() == Windows.Empty.KEEP && !results.isEmpty())) {
          results.add(new Result(start, rows));
        }
      }
    }
    return results;
  }

  private static int shift(Windows windows) {
    return windows.closed() == Windows.Closed.RIGHT ? 1 : 0;
  }

  private static Digest digest(Stream<Event> events) {
    return Digest.of(events.mapToLong(Event::value));
  }
}
