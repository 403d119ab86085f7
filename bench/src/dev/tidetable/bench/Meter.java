package dev.tidetable.bench;

import dev.tidetable.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What a process costs, as the operating system counts it. */
final class Meter {
  static final Duration LIMIT = Duration.ofMinutes(20);

  private Meter() {}

  /** Runs a command to its end under GNU time. */
  static Map<Metric, Double> run(Lab lab, List<String> command) throws IOException {
    Path figures = lab.scratch("time");
    List<String> timed =
        new ArrayList<>(List.of("time", "--format=%e %U %S %M", "--output=" + figures));
    command.forEach(word -> timed.add(word.equals(Commands.LAUNCHER) ? lab.launcher() : word));
    // What earlier steps wrote would otherwise reach the disk during this one.
    Processes.command(List.of("sync")).run();
    Processes.command(timed).run(LIMIT).succeeded();
    String[] fields = Files.readString(figures).strip().split(" ");
    Map<Metric, Double> cost = new EnumMap<>(Metric.class);
    cost.put(Metric.WALL, Double.parseDouble(fields[0]));
    cost.put(Metric.CPU, Double.parseDouble(fields[1]) + Double.parseDouble(fields[2]));
    cost.put(Metric.MEMORY, Double.parseDouble(fields[3]) / 1024);
    return cost;
  }

  /** The CPU time so far of a running process. */
  static double cpuSeconds(long pid) {
    return ProcessHandle.of(pid).orElseThrow().info().totalCpuDuration().orElseThrow().toMillis()
        / 1000.0;
  }

  /** The most memory that a running process has had resident. */
  static double peakMegabytes(long pid) throws IOException {
    return Files.readAllLines(Path.of("/proc", String.valueOf(pid), "status")).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")) / 1024)
        .sum();
  }
}
