package dev.tidetable.bench;

import static dev.tidetable.bench.Reference.EXACT;
import static dev.tidetable.bench.Reference.ROUNDING;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Calls of the windows and built-ins that go by time, with their answers. An event's number is its
 * time in milliseconds, and a key reports once a second.
 */
final class TimeJobs {
  static final String TUMBLING = "stats column=R --duration 1m";
  static final String OVERLAPPING = "stats column=R --duration 30m --step 1m";

  private static final int MINUTE = 60_000;

  /** The arguments of {@code run}, and what they have to give. */
  record Call(String arguments, Reference reference) {}

  private TimeJobs() {}

  static Map<String, Call> byName() {
    Map<String, Call> all = new LinkedHashMap<>();
    all.put("cumsum", new Call("cumsum column=R", Reference.sumPerKey()));
    all.put("1m", new Call(TUMBLING, sums(1)));
    all.put("30m every 1m", new Call(OVERLAPPING, sums(30)));
    all.put("10s", new Call("stats column=R --duration 10s", sums(10_000, 10_000)));
    all.put(
        "5m every 10s",
        new Call("stats column=R --duration 5m --step 10s", sums(5 * MINUTE, 10_000)));
    all.put("session", new Call("stats column=R --session 2s", oneSession()));
    all.put(
        "two columns",
        new Call("cumsum column=R,rpm", Reference.ofSeries("R_sum", EXACT, Reference::runningSum)));
    all.put(
        "counter",
        new Call(
            "cumsum column=R then counter column=sum",
            Reference.ofSeries("delta", EXACT, TimeJobs::allButTheFirst)));
    all.put(
        "integrate",
        new Call(
            "integrate column=R", Reference.ofSeries("integral", ROUNDING, TimeJobs::trapezoids)));
    all.put(
        "dedupe",
        new Call(
            "dedupe within=1m then select columns=R",
            Reference.ofSeries("R", EXACT, series -> series)));
    all.put("retime", new Call("retime every=1s column=R method=linear", onWholeSeconds()));
    all.put(
        "pivot",
        new Call("pivot by=site column=R names=oslo,lima,perth,nairobi,quebec", pivoted()));
    all.put("alarm", new Call("alarm when=R>=990", alarms()));
    all.put("silence", new Call("silence after=5s", chosen("silent", event -> false, event -> 0)));
    return all;
  }

  /** The sums of windows of so many minutes, one starting every minute. */
  static Reference sums(int minutes) {
    return sums(minutes * MINUTE, MINUTE);
  }

  private static Reference sums(int length, int step) {
    return new Reference(
        events -> {
          int[] starts =
              IntStream.iterate(
                      step - length,
                      start -> start <= events[events.length - 1],
                      start -> start + step)
                  .toArray();
          double[] sums = new double[starts.length];
          for (int event : events) {
            int value = Workload.r(event);
            for (int window = event / step; window < event / step + length / step; window++) {
              sums[window] += value;
            }
          }
          return new Reference.Rows(starts, sums);
        },
        row -> Reference.number(row, "sum"),
        EXACT);
  }

  private static Reference oneSession() {
    return new Reference(
        events ->
            new Reference.Rows(
                new int[] {events[0]},
                new double[] {Arrays.stream(events).mapToLong(Workload::r).sum()}),
        row -> Reference.number(row, "sum"),
        EXACT);
  }

  private static double[] allButTheFirst(double[] series) {
    series[0] = Double.NaN;
    return series;
  }

  private static double[] trapezoids(double[] series) {
    double[] areas = new double[series.length];
    for (int i = 1; i < series.length; i++) {
      areas[i] = areas[i - 1] + (series[i - 1] + series[i]) / 2;
    }
    return areas;
  }

  private static Reference onWholeSeconds() {
    return new Reference(
        events -> {
          int late = events[0];
          int[] points =
              Arrays.stream(events)
                  .map(event -> event - late)
                  .filter(time -> time >= late)
                  .toArray();
          return new Reference.Rows(
              points,
              Reference.values(
                  points,
                  time ->
                      (Workload.r(time + late - 1000) * late
                              + Workload.r(time + late) * (1000.0 - late))
                          / 1000));
        },
        row -> Reference.number(row, "R"),
        ROUNDING);
  }

  private static Reference pivoted() {
    return chosen(
        "oslo",
        event -> true,
        event -> Workload.site(event).equals("oslo") ? Workload.r(event) : Double.NaN);
  }

  private static Reference alarms() {
    IntPredicate isHigh = event -> event >= 0 && Workload.r(event) >= 990;
    return chosen("R", event -> isHigh.test(event) != isHigh.test(event - 1000), Workload::r);
  }

  private static Reference chosen(String column, IntPredicate gives, IntToDoubleFunction value) {
    return new Reference(
        events -> {
          int[] kept = Arrays.stream(events).filter(gives).toArray();
          return new Reference.Rows(kept, Reference.values(kept, value));
        },
        row -> Reference.number(row, column),
        EXACT);
  }
}
