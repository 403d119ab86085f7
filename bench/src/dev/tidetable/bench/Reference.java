package dev.tidetable.bench;

import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;

/**
 * The right answer, worked out with none of the contestants' code.
 *
 * @param expected from the numbers of one key's events to the rows that this key must get
 * @param actual the number in an output row that is compared; NaN where it is missing
 * @param tolerance the error allowed, relative to values above 1
 */
record Reference(
    Function<int[], Rows> expected,
    ToDoubleFunction<Map<String, String>> actual,
    double tolerance) {
  static final double EXACT = 0;
  static final double ROUNDING = 1e-9;

  /** Output rows in order: the event whose time each has, and its value. */
  record Rows(int[] events, double[] values) {}

  /** One result a row, in {@code column}, from the key's series of R. */
  static Reference ofSeries(String column, double tolerance, UnaryOperator<double[]> function) {
    return new Reference(
        events -> new Rows(events, function.apply(values(events, Workload::r))),
        row -> number(row, column),
        tolerance);
  }

  static Reference sumPerKey() {
    return ofSeries("sum", EXACT, Reference::runningSum);
  }

  static Reference sumOfAll(Workload workload) {
    double[] sums = new double[workload.events()];
    Arrays.setAll(sums, Workload::r);
    runningSum(sums);
    return new Reference(
        events -> new Rows(events, values(events, event -> sums[event])),
        row -> number(row, "sum"),
        EXACT);
  }

  static Reference scoreSumPerKey() {
    return new Reference(
        events -> new Rows(events, runningSum(values(events, Reference::score))),
        row -> number(row, "sum"),
        ROUNDING);
  }

  /** The input itself, told by a score that takes all seven columns. */
  static Reference unchanged() {
    return new Reference(
        events -> new Rows(events, values(events, Reference::score)), Reference::score, ROUNDING);
  }

  private static double score(int event) {
    return Workload.r(event) * Workload.volt(event)
        + Workload.temp(event)
        + Workload.hum(event)
        + (Workload.ok(event) ? Workload.rpm(event) : 0)
        + Workload.site(event).length();
  }

  static double score(Map<String, String> row) {
    return number(row, "R") * number(row, "volt")
        + number(row, "temp")
        + number(row, "hum")
        + (Boolean.parseBoolean(row.get("ok")) ? number(row, "rpm") : 0)
        + row.get("site").length();
  }

  static double number(Map<String, String> row, String column) {
    String text = row.get(column);
    if (text == null) {
      throw new AssertionError("no column " + column + " in " + row);
    }
    return text.isEmpty() ? Double.NaN : Double.parseDouble(text);
  }

  static double[] values(int[] events, IntToDoubleFunction value) {
    return Arrays.stream(events).mapToDouble(value).toArray();
  }

  static double[] runningSum(double[] values) {
    for (int i = 1; i < values.length; i++) {
      values[i] += values[i - 1];
    }
    return values;
  }
}
