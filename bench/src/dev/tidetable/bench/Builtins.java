package dev.tidetable.bench;

import static dev.tidetable.bench.Reference.EXACT;
import static dev.tidetable.bench.Reference.ROUNDING;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A call of every built-in function, with its answer worked out from the definition. */
final class Builtins {
  private static final int LENGTH = 20;
  private static final int WINDOW = 100;
  private static final List<String> STATS =
      List.of("count", "sum", "mean", "std", "rms", "min", "max", "first", "last");

  private Builtins() {}

  /** By the arguments of {@code run}, the function's name first. */
  static Map<String, Reference> all() {
    String trailing = " column=R length=" + LENGTH;
    String band = " column=R cutoff=0.1 rate=1 order=2";
    Map<String, Reference> all = new LinkedHashMap<>();
    all.put("cumsum column=R", Reference.sumPerKey());
    all.put("cumsum column=R keep=all", Reference.sumPerKey());
    all.put("cummin column=R", running("min", Math::min));
    all.put("cummax column=R", running("max", Math::max));
    all.put("movmean" + trailing, moving("mean", Builtins::mean));
    all.put("movstd" + trailing, moving("std", Builtins::std));
    all.put("movmin" + trailing, moving("min", x -> DoubleStream.of(x).min().orElseThrow()));
    all.put("movmax" + trailing, moving("max", x -> DoubleStream.of(x).max().orElseThrow()));
    all.put("movmedian" + trailing, moving("median", Builtins::median));
    all.put("diff column=R", each("diff", Builtins::difference));
    // A key reports once a second.
    all.put("rate column=R", each("rate", Builtins::difference));
    all.put("ewma column=R alpha=0.25", running("ewma", (last, x) -> 0.75 * last + 0.25 * x));
    all.put(
        "lfilter column=R b=0.2,0.3,0.1 a=1,-0.5,0.1",
        filtered(new double[] {0.2, 0.3, 0.1}, new double[] {1, -0.5, 0.1}));
    all.put("lowpass" + band, butterworth(0.1, true));
    all.put("highpass" + band, butterworth(0.1, false));
    all.put("zscore" + trailing, each("zscore", Builtins::zscore));
    all.put("fillmissing column=R", each("R", (x, i) -> x[i]));
    all.put("filter where=R>=500", rowsOfAtLeast(500));
    all.put("map twice=2*R+1", each("twice", (x, i) -> 2 * x[i] + 1));
    all.put(
        "stats column=R --rows " + WINDOW,
        perWindow(
            Builtins::statsAddedUp,
            row -> STATS.stream().mapToDouble(name -> Reference.number(row, name)).sum()));
    all.put(
        "spectrum column=R rate=1 --rows " + WINDOW,
        perWindow(Builtins::amplitudes, row -> Reference.number(row, "amplitude")));
    return all;
  }

  private interface AtRow {
    double of(double[] series, int row);
  }

  private static Reference each(String column, AtRow result) {
    return Reference.ofSeries(
        column,
        ROUNDING,
        x -> IntStream.range(0, x.length).mapToDouble(i -> result.of(x, i)).toArray());
  }

  private static Reference running(String column, DoubleBinaryOperator step) {
    return Reference.ofSeries(
        column,
        ROUNDING,
        x -> {
          for (int i = 1; i < x.length; i++) {
            x[i] = step.applyAsDouble(x[i - 1], x[i]);
          }
          return x;
        });
  }

  private static Reference moving(String column, ToDoubleFunction<double[]> summary) {
    return each(
        column,
        (x, i) -> summary.applyAsDouble(Arrays.copyOfRange(x, Math.max(0, i + 1 - LENGTH), i + 1)));
  }

  private static Reference filtered(double[] b, double[] a) {
    return Reference.ofSeries(
        "filtered",
        ROUNDING,
        x -> {
          double[] y = new double[x.length];
          for (int i = 0; i < x.length; i++) {
            double sum = b[0] * x[i];
            for (int lag = 1; lag < b.length && lag <= i; lag++) {
              sum += b[lag] * x[i - lag] - a[lag] * y[i - lag];
            }
            y[i] = sum / a[0];
          }
          return y;
        });
  }

  /** The bilinear transform of the second-order filter; the cutoff is in cycles a sample. */
  private static Reference butterworth(double cutoff, boolean low) {
    double k = Math.tan(Math.PI * cutoff);
    double damping = Math.sqrt(2) * k;
    return filtered(
        low ? new double[] {k * k, 2 * k * k, k * k} : new double[] {1, -2, 1},
        new double[] {1 + damping + k * k, 2 * (k * k - 1), 1 - damping + k * k});
  }

  static Reference rowsOfAtLeast(int least) {
    return new Reference(
        events -> {
          int[] kept = Arrays.stream(events).filter(e -> Workload.r(e) >= least).toArray();
          return new Reference.Rows(kept, Reference.values(kept, Workload::r));
        },
        row -> Reference.number(row, "R"),
        EXACT);
  }

  private static Reference perWindow(
      Function<double[], double[]> results, ToDoubleFunction<Map<String, String>> actual) {
    return new Reference(
        events -> {
          IntStream.Builder times = IntStream.builder();
          DoubleStream.Builder values = DoubleStream.builder();
          for (int from = 0; from < events.length; from += WINDOW) {
            int[] window = Arrays.copyOfRange(events, from, Math.min(events.length, from + WINDOW));
            for (double value : results.apply(Reference.values(window, Workload::r))) {
              times.add(window[window.length - 1]);
              values.add(value);
            }
          }
          return new Reference.Rows(times.build().toArray(), values.build().toArray());
        },
        actual,
        ROUNDING);
  }

  private static double difference(double[] x, int i) {
    return i == 0 ? Double.NaN : x[i] - x[i - 1];
  }

  private static double zscore(double[] x, int i) {
    if (i < LENGTH) {
      return Double.NaN;
    }
    double[] before = Arrays.copyOfRange(x, i - LENGTH, i);
    return (x[i] - mean(before)) / std(before);
  }

  private static double mean(double[] x) {
    return DoubleStream.of(x).sum() / x.length;
  }

  private static double std(double[] x) {
    if (x.length == 1) {
      return 0;
    }
    double mean = mean(x);
    return Math.sqrt(DoubleStream.of(x).map(v -> (v - mean) * (v - mean)).sum() / (x.length - 1));
  }

  private static double median(double[] x) {
    Arrays.sort(x);
    return (x[(x.length - 1) / 2] + x[x.length / 2]) / 2;
  }

  private static double[] statsAddedUp(double[] x) {
    var all = DoubleStream.of(x).summaryStatistics();
    double rms = Math.sqrt(DoubleStream.of(x).map(v -> v * v).sum() / x.length);
    double ends = all.getMin() + all.getMax() + x[0] + x[x.length - 1];
    return new double[] {x.length + all.getSum() + mean(x) + std(x) + rms + ends};
  }

  private static double[] amplitudes(double[] x) {
    int n = x.length;
    double[] cos = new double[n];
    double[] sin = new double[n];
    Arrays.setAll(cos, i -> Math.cos(2 * Math.PI * i / n));
    Arrays.setAll(sin, i -> Math.sin(2 * Math.PI * i / n));
    double[] amplitudes = new double[n / 2 + 1];
    for (int bin = 0; bin < amplitudes.length; bin++) {
      double real = 0;
      double imaginary = 0;
      for (int i = 0; i < n; i++) {
        real += x[i] * cos[bin * i % n];
        imaginary += x[i] * sin[bin * i % n];
      }
      amplitudes[bin] = Math.hypot(real, imaginary) / n * (bin == 0 || 2 * bin == n ? 1 : 2);
    }
    return amplitudes;
  }
}
