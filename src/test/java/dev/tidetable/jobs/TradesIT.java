package dev.tidetable.jobs;

import static dev.tidetable.jobs.Plain.MINUTE;
import static dev.tidetable.jobs.Plain.SECOND;
import static dev.tidetable.jobs.Plain.millis;
import static dev.tidetable.jobs.Plain.multiples;
import static dev.tidetable.jobs.Plain.sum;

import dev.tidetable.testing.FlinkCluster;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One-second bars and a five-minute volatility, from trades of which some come twice. */
@Timeout(300)
class TradesIT {
  private record Trade(long time, BigDecimal price, BigDecimal size) {}

  private static final long START = millis("2024-03-04T14:30:00Z");
  private static final long END = START + 12 * MINUTE;

  private final Random random = new Random(4);
  private final NavigableMap<Long, List<Event>> byArrival = new TreeMap<>();
  private final Expected bars =
      new Expected("bars", "symbol", "open", "high", "low", "close", "volume", "vwap");
  private final Expected volatility =
      new Expected("volatility", "symbol", "count", "volatility").dueBefore(END - 5 * MINUTE);

  @TempDir Path dir;
  private List<Event> events;
  private Job job;

  @BeforeEach
  void simulateAndExpect() {
    expect("BUSY", simulate("BUSY", START, END, 500));
    expect("CALM", simulate("CALM", START, END, 20_000));
    expect("HALTED", simulate("HALTED", START, START + 4 * MINUTE, 1500));
    // Every bar is due live, so this one has to come with no later row of any symbol.
    expect("ONCE", simulate("ONCE", END + 5300, END + 5301, 2));
    events = byArrival.values().stream().flatMap(List::stream).toList();
    job = Job.documented(TestBroker.shared(), dir, "trades.jsonl");
  }

  @Test
  void onAFileAndLiveThroughAKill() throws IOException {
    job.assertOnFiles(events, bars, volatility);
    job.assertLiveThroughAKill(events, bars, volatility);
  }

  @Test
  @Tag("slow")
  void underFlinkRun() {
    try (FlinkCluster cluster = FlinkCluster.start(dir.resolve("cluster"))) {
      job.assertOnACluster(cluster, events, bars, volatility);
    }
  }

  /** Each symbol counts its ids from 0. A repeat comes up to three seconds late. */
  private List<Trade> simulate(String symbol, long from, long to, int longestPause) {
    List<Trade> trades = new ArrayList<>();
    long cents = 10_000;
    for (long time = from; time < to; time += random.nextInt(1, longestPause)) {
      cents += random.nextInt(-9, 10);
      BigDecimal price = BigDecimal.valueOf(cents, 2);
      BigDecimal size = BigDecimal.valueOf(random.nextInt(1, 5000), 3);
      String fields = "'symbol':'%s','id':%d,'price':'%s','size':'%s'";
      Event event = Event.of("trades", symbol, time, fields, symbol, trades.size(), price, size);
      trades.add(new Trade(time, price, size));
      send(time, event);
      if (trades.size() % 10 == 0) {
        send(time + random.nextInt(3000), event);
      }
    }
    return trades;
  }

  private void send(long arrival, Event event) {
    byArrival.computeIfAbsent(arrival, _ -> new ArrayList<>()).add(event);
  }

  private void expect(String symbol, List<Trade> trades) {
    NavigableMap<Long, List<Trade>> bySecond =
        trades.stream()
            .collect(
                Collectors.groupingBy(
                    trade -> trade.time / SECOND * SECOND, TreeMap::new, Collectors.toList()));
    bySecond.forEach((second, those) -> expectBar(symbol, second, those));

    NavigableMap<Long, Double> returns = new TreeMap<>();
    for (long second : bySecond.tailMap(bySecond.firstKey(), false).keySet()) {
      double close = bySecond.get(second).getLast().price.doubleValue();
      double before = bySecond.lowerEntry(second).getValue().getLast().price.doubleValue();
      returns.put(second, Math.log(close / before));
    }
    long length = 5 * MINUTE;
    for (long start :
        multiples(10 * SECOND, bySecond.firstKey() - length + 1, bySecond.lastKey())) {
      Collection<Double> those = returns.subMap(start, start + length).values();
      volatility.add(symbol, start, those.size(), standardDeviation(those));
    }
  }

  private void expectBar(String symbol, long second, List<Trade> trades) {
    List<BigDecimal> prices = trades.stream().map(Trade::price).toList();
    BigDecimal volume = BigDecimal.ZERO;
    BigDecimal turnover = BigDecimal.ZERO;
    for (Trade trade : trades) {
      volume = volume.add(trade.size);
      turnover = turnover.add(trade.price.multiply(trade.size));
    }
    bars.add(
        symbol,
        second,
        prices.getFirst(),
        Collections.max(prices),
        Collections.min(prices),
        prices.getLast(),
        volume,
        turnover.doubleValue() / volume.doubleValue());
  }

  private static @Nullable Double standardDeviation(Collection<Double> values) {
    if (values.isEmpty()) {
      return null;
    }
    double mean = sum(values) / values.size();
    double squares = values.stream().mapToDouble(x -> (x - mean) * (x - mean)).sum();
    return Math.sqrt(squares / Math.max(1, values.size() - 1));
  }
}
