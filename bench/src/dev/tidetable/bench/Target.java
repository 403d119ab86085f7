package dev.tidetable.bench;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Something asked of the medians. It has no verdict if a contestant that it names did not run. */
record Target(String text, Function<Medians, Optional<Verdict>> verdict) {
  /** A contestant's median, if it has one. */
  interface Medians extends BiFunction<String, Metric, Optional<Double>> {}

  record Verdict(String measured, boolean met) {}

  static Target timesAsFast(String subject, double least, String peer, Metric metric) {
    return new Target(
        "%s at least %s times as fast as %s (%s)".formatted(subject, plain(least), peer, metric),
        medians -> ratio(medians, peer, subject, metric).map(r -> times(r, r >= least)));
  }

  static Target within(String subject, double most, String peer, Metric metric) {
    return new Target(
        "%s within %s times %s (%s)".formatted(subject, plain(most), peer, metric),
        medians -> ratio(medians, subject, peer, metric).map(r -> times(r, r <= most)));
  }

  static Target atMost(String subject, double most, Metric metric) {
    return new Target(
        "%s at most %s (%s)".formatted(subject, plain(most), metric),
        medians ->
            medians.apply(subject, metric).map(v -> new Verdict(metric.format(v), v <= most)));
  }

  private static Optional<Double> ratio(Medians medians, String over, String under, Metric metric) {
    return medians.apply(over, metric).flatMap(a -> medians.apply(under, metric).map(b -> a / b));
  }

  private static Verdict times(double ratio, boolean met) {
    return new Verdict(String.format(Locale.ROOT, "%.2f", ratio), met);
  }

  private static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }
}
