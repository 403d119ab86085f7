package dev.tidetable.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.function.TimedFunction;
import dev.tidetable.internal.chain.StepName;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What makes two starts the same run. A function's code is no part of it, so a mended one goes on.
 *
 * @param parameters one text for each of {@code functions}
 * @param windows the options that decide how rows are timed and cut
 * @param input the topic, or for several inputs each name and topic in the order of their ranks
 * @param output the same, for the outputs
 */
public record Identity(
    String name,
    List<String> functions,
    List<String> parameters,
    List<String> groupBy,
    String windows,
    String input,
    String output)
    implements Serializable {
  private static final int LONGEST_NAME = 200;

  public Identity {
    if (!name.matches("[a-zA-Z0-9_][a-zA-Z0-9._-]*") || name.length() > LONGEST_NAME) {
      throw new UsageException(
          "--name \""
              + name
              + "\" will not do; use up to 200 letters, digits, dots, hyphens and underscores,"
              + " starting with a letter or digit");
    }
  }

  /** {@code name} is null for the default, and {@code outputs} describes those of the spec. */
  public static Identity of(RunSpec spec, @Nullable String name, String outputs) {
    List<StepName> steps = spec.chain().steps().stream().map(StepName::of).toList();
    List<Input> inputs =
        spec.inputs().stream().sorted(Comparator.comparingInt(Input::rank)).toList();
    Sink main = Objects.requireNonNull(spec.outputs().byName().get(Outputs.MAIN));
    return new Identity(
        name == null ? defaultName(spec.first().source().name(), main.name()) : name,
        steps.stream().map(StepName::name).toList(),
        steps.stream().map(StepName::parameters).toList(),
        spec.windows().groupBy(),
        spec.windows().describeWindows()
            + zoneOfSteps(spec)
            + inputs.stream()
                .map(input -> timedBy(input, spec.windows()))
                .collect(Collectors.joining()),
        inputs.stream()
            .map(input -> label(input) + input.source().name())
            .collect(Collectors.joining(", ")),
        outputs);
  }

  /** The name of a run between two topics that was given none. */
  private static String defaultName(String input, String output) {
    String name = (input + "-to-" + output).replaceFirst("^[.-]", "_$0");
    return name.length() <= LONGEST_NAME
        ? name
        : name.substring(0, LONGEST_NAME - 13) + "-" + digest(name);
  }

  /**
   * The start of all this run's transactional ids. The digest keeps it from being the start of
   * another run's.
   */
  public String transactionPrefix() {
    return name + "-tidetable-" + digest(name);
  }

  /** Refuses to go on from {@code stored} unless this is the same run. */
  public void requireSameAs(Identity stored, String where, boolean acceptsChanges) {
    String fixed =
        Stream.of(
                difference("name", stored.name, name),
                difference("input topic", stored.input, input),
                difference("output topic", stored.output, output),
                difference(
                    "function",
                    String.join(" then ", stored.functions),
                    String.join(" then ", functions)),
                difference(
                    "--group-by", String.join(",", stored.groupBy), String.join(",", groupBy)))
            .flatMap(Optional::stream)
            .collect(Collectors.joining("; "));
    if (!fixed.isEmpty()) {
      throw new TidetableException(
          "the state in "
              + where
              + " is of another run: "
              + fixed
              + ". Give this one its own --name, --state and --out, or start over with --fresh");
    }
    String changed =
        Stream.of(
                difference(
                    "parameters",
                    String.join(" then ", stored.parameters),
                    String.join(" then ", parameters)),
                difference("windows", stored.windows, windows))
            .flatMap(Optional::stream)
            .collect(Collectors.joining("; "));
    if (!changed.isEmpty() && !acceptsChanges) {
      throw new TidetableException(
          "the state in "
              + where
              + " is of a run with other settings: "
              + changed
              + ". Go on from it all the same with --restore latest, or start over with --fresh");
    }
  }

  /** A step's own windows or grid follow the zone, which the run's then need not name. */
  private static String zoneOfSteps(RunSpec spec) {
    boolean isUsed =
        spec.chain().steps().stream()
            .anyMatch(step -> step instanceof TimedFunction || step.windows().isPresent());
    return isUsed && spec.windows().windows().duration() == null
        ? " --zone " + spec.windows().zone().normalized()
        : "";
  }

  /** The options that turn a field into the rows' times. Time windows name their zone already. */
  private static String timedBy(Input input, WindowSpec windows) {
    ReadOptions read = input.source().readOptions();
    if (read.time() == null) {
      return "";
    }
    ZoneId zone = read.zone().normalized();
    ZoneId named =
        windows.windows().duration() == null ? ZoneOffset.UTC : windows.zone().normalized();
    return " --time "
        + label(input)
        + read.time()
        + (read.timeFormat() == null ? "" : " --time-format " + label(input) + read.timeFormat())
        + (zone.equals(named) ? "" : " --zone " + label(input) + zone);
  }

  private static String label(Input input) {
    return input.request().slot().isMerged() ? input.name() + "=" : "";
  }

  private static Optional<String> difference(String what, String before, String now) {
    return before.equals(now)
        ? Optional.empty()
        : Optional.of(what + " \"" + before + "\", not \"" + now + "\"");
  }

  public static String digest(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().substring(24);
  }
}
