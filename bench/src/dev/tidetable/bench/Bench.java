package dev.tidetable.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs scenarios, with their tables on standard output and progress on standard error. */
@Command(
    name = "bench/run",
    description = "Times Tidetable and its peers, and checks every row that they write.",
    sortOptions = false)
public final class Bench implements Callable<Integer> {
  /** Flink's countWindow never fires a short window, so each key has to fill its last one. */
  private static final int EVENTS_STEP = 100_000;

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "SCENARIO", description = "Names from --list, or all (default: main).")
  private List<String> names = List.of();

  @Option(
      names = "--events",
      paramLabel = "N",
      description = "The input's size, a multiple of 100000 (default: the scenario's).")
  private @Nullable Integer events;

  @Option(names = "--rounds", paramLabel = "N", description = "Runs of each (default: 3).")
  private int rounds = 3;

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Only the contestants with a match in their name, in any case.")
  private Pattern only = Pattern.compile("");

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "How long a live job is measured, after half that to warm up (default: 40).")
  private int seconds = 40;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where inputs and outputs are kept meanwhile (default: target/bench).")
  private Path dir = Path.of("target", "bench");

  @Option(
      names = "--baseline",
      paramLabel = "DIR",
      description = "Also runs each contestant with the command line of this built checkout.")
  private @Nullable Path baseline;

  @Option(names = "--list", description = "Lists the scenarios.")
  private boolean list;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  private boolean help;

  private Bench() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new Bench()).execute(args));
  }

  @Override
  public Integer call() throws IOException {
    if (list) {
      Scenarios.ALL.forEach(s -> System.out.printf("%-12s%s%n", s.name(), s.title()));
      return 0;
    }
    if (events != null && (events <= 0 || events % EVENTS_STEP != 0)) {
      throw wrong("--events must be a multiple of " + EVENTS_STEP);
    }
    if (rounds < 1 || seconds < 1) {
      throw wrong("--rounds and --seconds must be at least 1");
    }
    List<Scenario> scenarios = chosen();
    System.out.printf(
        "%d cores, %s %s, Java %s. Medians of %d.%n%n",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        System.getProperty("java.version"),
        rounds);
    boolean right = true;
    try (Lab lab = new Lab(dir, Duration.ofSeconds(seconds))) {
      for (Scenario scenario : scenarios) {
        right &= run(lab, scenario);
      }
    }
    return right ? 0 : 1;
  }

  private List<Scenario> chosen() {
    if (names.contains("all")) {
      return Scenarios.ALL;
    }
    return names.isEmpty() ? Scenarios.ALL.subList(0, 1) : names.stream().map(this::named).toList();
  }

  private Scenario named(String name) {
    return Scenarios.ALL.stream()
        .filter(scenario -> scenario.name().equals(name))
        .findFirst()
        .orElseThrow(() -> wrong("no scenario " + name + "; see --list"));
  }

  private ParameterException wrong(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  /** Returns whether every contestant finished with the right output. */
  private boolean run(Lab lab, Scenario scenario) throws IOException {
    int size = events == null ? scenario.events() : events;
    Pattern wanted = Pattern.compile(only.pattern(), Pattern.CASE_INSENSITIVE);
    List<Contestant> contestants =
        new ArrayList<>(scenario.contestants().apply(Workload.standard(size)));
    contestants.removeIf(contestant -> !wanted.matcher(contestant.name()).find());
    if (contestants.isEmpty()) {
      System.err.println(scenario.name() + " has no contestant that matches " + only);
      return true;
    }
    for (Contestant own : baseline == null ? List.<Contestant>of() : List.copyOf(contestants)) {
      contestants.add(
          contestants.indexOf(own) + 1,
          new Contestant(
              own.name() + ", baseline", same -> same.withCheckout(baseline, own.trial())));
    }
    Results results = new Results(contestants);
    for (int round = 1; round <= rounds; round++) {
      for (Contestant contestant : contestants) {
        if (!results.hasFailed(contestant)) {
          System.err.printf("%s, round %d, %s: ", scenario.name(), round, contestant.name());
          attempt(lab, contestant, results);
        }
      }
      // No contestant always has the first turn.
      Collections.rotate(contestants, -1);
    }
    String input = scenario.events() == 0 ? "" : String.format(Locale.ROOT, " (%,d events)", size);
    System.out.printf("### %s%s%n%n", scenario.title(), input);
    results.print(System.out, scenario.targets());
    return contestants.stream().noneMatch(results::hasFailed);
  }

  private static void attempt(Lab lab, Contestant contestant, Results results) throws IOException {
    try {
      Map<Metric, Double> run = contestant.trial().run(lab);
      results.add(contestant, run);
      Map<Metric, String> figures = new TreeMap<>();
      run.forEach((metric, value) -> figures.put(metric, metric.format(value)));
      System.err.println(figures);
    } catch (IOException | RuntimeException | AssertionError e) {
      results.fail(contestant);
      System.err.println("FAILED: " + e);
    }
    lab.tidy();
    ClassArchives.finish();
  }
}
