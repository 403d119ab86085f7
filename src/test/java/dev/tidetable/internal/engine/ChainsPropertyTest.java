package dev.tidetable.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.function.StatelessFunction;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.function.Windows;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.engine.SimulatedTopic.Event;
import dev.tidetable.internal.loader.FunctionLoader;
import dev.tidetable.internal.plan.Steps;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Options;
import dev.tidetable.table.DoubleArrayColumn;
import dev.tidetable.table.Row;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/**
 * Chains of built-ins give the same rows live, scheduled and through crashes as from a sorted
 * table.
 */
class ChainsPropertyTest {
  private static final List<String> CHAINS =
      List.of(
          "counter column=value",
          "counter column=value max=1000 then integrate column=total",
          "dedupe by=value within=100ms",
          "dedupe then counter column=value then retime every=50ms column=total method=linear then"
              + " diff column=total then stats column=diff",
          "retime every=70ms method=previous maxgap=200ms",
          "map half=value%(value%2) then retime every=90ms column=value,half method=linear"
              + " maxgap=150ms",
          "retime every=110ms method=nearest then window duration=1s step=330ms empty=keep then"
              + " stats column=value percentiles=50",
          "map side=concat(\"s\",value%2) then dedupe by=timestamp,side then pivot by=side"
              + " column=value names=s0,s1 then retime every=100ms method=previous",
          "alarm when=value>600 until=value<200 hold=3ms",
          "unpack column=samples rate=500 then window rows=16 step=8 then stats column=samples",
          "map age=seconds(timestamp,timestamp)+minute(timestamp) then cumsum column=age,value",
          "silence after=20ms",
          "silence after=300ms",
          "filter where=value>900 then silence after=100ms",
          "stats column=value then silence after=450ms",
          "stats column=value then retime every=170ms column=sum method=linear maxgap=1s",
          "stats column=value then window duration=2s empty=keep then stats column=sum",
          "map real=value/7 then window duration=900ms step=100ms then stats column=real,value"
              + " weight=value",
          "window session=8ms then stats column=value then window rows=4 step=2 then spectrum"
              + " column=sum rate=1 taper=hann",
          "movmean column=value length=5 then window rows=70 step=7 then stats column=mean then"
              + " alarm when=mean>500",
          "lowpass column=value cutoff=1 rate=10 start=first then window duration=700ms then stats"
              + " column=filtered");

  /** Gives each row an array of three samples. */
  record WithSamples() implements StatelessFunction {
    @Override
    public Timetable apply(Window window) {
      return window.with(
          "samples",
          DoubleArrayColumn.of(
              window.longs("value").stream()
                  .mapToObj(value -> new double[] {value, 1, -value / 3.0})
                  .toArray(double[][]::new)));
    }

    @Override
    public boolean rowWise() {
      return true;
    }
  }

  @Property(seed = "20240302", tries = 300, shrinking = ShrinkingMode.OFF)
  void giveWhatASortedTableGives(@ForAll long seed) {
    Random random = new Random(seed);
    int delay = 1 + random.nextInt(200);
    SimulatedTopic topic = SimulatedTopic.random(random, delay, /* unruly= */ false);
    String words = CHAINS.get(random.nextInt(CHAINS.size()));
    Windows windows = Windows.of(Duration.ofMillis(200));
    WindowSpec spec =
        WindowSpec.of(
            Options.NONE
                .with(
                    WindowSpec.WINDOWS,
                    words.contains("then window") && !words.startsWith("stats") ? null : windows)
                .with(
                    WindowSpec.CLOSE_AFTER,
                    random.nextBoolean() ? null : Duration.ofMillis(random.nextInt(2) * 300L))
                .with(WindowSpec.GROUP_BY, List.of("group"))
                .with(FeedRequest.MAX_DELAY, Duration.ofMillis(delay)),
            /* takesLateRows= */ false);
    Chain chain =
        Steps.prepare(new Chain(load(words)), spec.context(Map.of(), Set.of(), Optional.empty()));
    List<Event> events = topic.inOrder();

    Simulation run =
        new Simulation(random, topic, spec, chain, SimulatedTopic.START + random.nextInt(3000));
    Timetable live = run.run();

    assertThat(run.rejected).as(words).isEmpty();
    long newest = events.getLast().time();
    assertThat(byGroup(live, newest))
        .as("%s, closing after %s", words, spec.closeAfter())
        .isEqualTo(byGroup(atOnce(spec, chain, events), newest));
  }

  private static List<StreamFunction<?>> load(String words) {
    try (FunctionLoader loader = new FunctionLoader(List.of())) {
      List<StreamFunction<?>> steps = new ArrayList<>(loader.load(List.of(words.split(" "))));
      if (words.startsWith("unpack")) {
        steps.addFirst(new WithSamples());
      }
      return steps;
    }
  }

  private static Timetable atOnce(WindowSpec spec, Chain chain, List<Event> events) {
    List<Timetable> results = new ArrayList<>();
    WindowEngine engine =
        new WindowEngine(
            spec, chain, new HeapStore(), new PassedWindows(results::add), InstantSource.system());
    engine.add(
        GroupedBatch.of(
            new SimulatedTopic(List.of(events)).read(0, 0, events.size()), spec.groupBy()));
    engine.advance(Watermarks.FINAL);
    return Timetable.concat(results);
  }

  /** A live run's stream time goes on past the newest row, so later results are left out. */
  private static Map<String, List<String>> byGroup(Timetable results, long newest) {
    Map<String, List<String>> rows = new TreeMap<>();
    for (Row row : results) {
      if (row.time().toEpochMilli() <= newest) {
        rows.computeIfAbsent(row.getText("group"), _ -> new ArrayList<>())
            .add(row.time() + " " + new TreeMap<>(row.toMap()));
      }
    }
    return rows;
  }
}
