package dev.tidetable.bench;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One scenario's measurements, and their tables in Markdown. */
final class Results {
  private final Map<String, List<Map<Metric, Double>>> runs = new LinkedHashMap<>();
  private final Set<Metric> metrics = EnumSet.noneOf(Metric.class);
  private final Set<String> failed = new HashSet<>();

  Results(List<Contestant> contestants) {
    contestants.forEach(contestant -> runs.put(contestant.name(), new ArrayList<>()));
  }

  void add(Contestant contestant, Map<Metric, Double> run) {
    runs.get(contestant.name()).add(run);
    metrics.addAll(run.keySet());
  }

  /** One failure or wrong row takes away all of a contestant's figures. */
  void fail(Contestant contestant) {
    failed.add(contestant.name());
    runs.get(contestant.name()).clear();
  }

  boolean hasFailed(Contestant contestant) {
    return failed.contains(contestant.name());
  }

  private double[] sorted(String contestant, Metric metric) {
    return runs.getOrDefault(contestant, List.of()).stream()
        .filter(run -> run.containsKey(metric))
        .mapToDouble(run -> run.get(metric))
        .sorted()
        .toArray();
  }

  private Optional<Double> median(String contestant, Metric metric) {
    double[] all = sorted(contestant, metric);
    return all.length == 0
        ? Optional.empty()
        : Optional.of((all[(all.length - 1) / 2] + all[all.length / 2]) / 2);
  }

  void print(PrintStream out, List<Target> targets) {
    StringBuilder table = new StringBuilder("| contestant |");
    metrics.forEach(metric -> table.append(' ').append(metric).append(" |"));
    table.append("\n|---|").append("---:|".repeat(metrics.size())).append('\n');
    for (String name : runs.keySet()) {
      table.append("| ").append(name).append(failed.contains(name) ? ": FAILED |" : " |");
      metrics.forEach(metric -> table.append(' ').append(cell(name, metric)).append(" |"));
      table.append('\n');
    }
    out.println(table);
    List<String> verdicts = new ArrayList<>();
    for (Target target : targets) {
      target
          .verdict()
          .apply(this::median)
          .map(v ->
              "| %s | %s | %s |".formatted(target.text(), v.measured(), v.met() ? "yes" : "no"))
          .ifPresent(verdicts::add);
    }
    if (!verdicts.isEmpty()) {
      out.println("| target | measured | met |\n|---|---:|---|");
      verdicts.forEach(out::println);
      out.println();
    }
  }

  /** The figures that targets turn on also show their range. */
  private String cell(String name, Metric metric) {
    String median = median(name, metric).map(metric::format).orElse("");
    double[] all = sorted(name, metric);
    return all.length > 1 && (metric == Metric.WALL || metric == Metric.P99)
        ? "%s (%s to %s)"
            .formatted(median, metric.format(all[0]), metric.format(all[all.length - 1]))
        : median;
  }
}
