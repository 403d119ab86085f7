package dev.tidetable.bench;

import dev.tidetable.bench.peers.Job;
import dev.tidetable.testing.Processes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The contestants' command lines. The working folder is the top of the checkout. */
final class Commands {
  static final String LAUNCHER = "bin/tidetable";

  private Commands() {}

  /** Tidetable as a user starts it. The fixed words are split at spaces, and the rest are not. */
  static List<String> tidetable(String words, Object... more) {
    return concat(List.of(LAUNCHER), args(words, more));
  }

  static List<String> args(String words, Object... more) {
    return concat(List.of(words.split(" ")), Stream.of(more).map(String::valueOf).toList());
  }

  /** Tidetable's {@code run} between a job's topics. */
  static List<String> run(Job job, String function) {
    return concat(tidetable("run"), runArgs(job, function, job.state().toString()));
  }

  /** The same for the job jar, which takes its state folder as a URI. */
  static List<String> clusterArgs(Job job, String function) {
    return runArgs(job, function, job.state().toUri().toString());
  }

  private static List<String> runArgs(Job job, String function, String state) {
    String broker = "kafka://" + job.bootstrap() + "/";
    String topics = " --in " + broker + job.in() + " --out " + broker + job.out();
    return args(function + topics + " --parallelism " + Job.THREADS + " --state", state);
  }

  static List<String> withHeap(String size, List<String> tidetable) {
    return concat(List.of("env", "TIDETABLE_JAVA_OPTS=-Xmx" + size), tidetable);
  }

  static List<String> printingTo(Path file, List<String> command) {
    return concat(List.of("sh", "-c", "exec \"$@\" >\"$0\"", file.toString()), command);
  }

  /** A Java peer, with the JVM options and the class-data archive that bin/tidetable has. */
  static List<String> java(Class<?> main, List<String> args) {
    return concat(concat(jvm(), List.of(ClassArchives.option(main), main.getName())), args);
  }

  static List<String> jvm() {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:+UseParallelGC",
        "-XX:MaxRAMPercentage=50",
        "@flink-conf/jvm.options",
        "-XX:+UseTransparentHugePages",
        "-XX:NewSize=128m",
        "-XX:MaxNewSize=256m",
        "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
        "-cp",
        System.getProperty("java.class.path"));
  }

  static List<String> peer(Class<?> main, Job job, String... flags) {
    return java(main, concat(job.args(), List.of(flags)));
  }

  static List<String> python(String library, Path in, Path out) {
    return List.of(python(), "bench/sums.py", library, in.toString(), out.toString());
  }

  private static String python() {
    String chosen = System.getenv("BENCH_PYTHON");
    if (chosen != null) {
      return chosen;
    }
    String cache =
        System.getenv().getOrDefault("XDG_CACHE_HOME", System.getenv("HOME") + "/.cache");
    Path prefix = Path.of(cache, "tidetable", "bench-python");
    Path python = prefix.resolve("bin/python");
    if (!Files.exists(python)) {
      System.err.println("Installing Polars, DuckDB and pandas into " + prefix);
      String install = "micromamba create -q -y -c conda-forge polars python-duckdb pandas";
      Processes.command(args(install, "--prefix", prefix)).run(Meter.LIMIT).succeeded();
    }
    return python.toString();
  }

  static List<String> concat(List<String> first, List<String> second) {
    List<String> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }
}
