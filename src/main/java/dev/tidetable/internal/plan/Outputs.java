package dev.tidetable.internal.plan;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.spi.ResumableSink;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.UsageException;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run's outputs by name. The last step's results go to {@link #MAIN}, and what is set aside to
 * {@link #REJECTED}. A run need have neither.
 */
public record Outputs(Map<String, Sink> byName) {
  public static final String MAIN = "out";
  public static final String REJECTED = "rejected";

  public Outputs {
    byName = Collections.unmodifiableMap(new LinkedHashMap<>(byName));
  }

  public @Nullable Sink rejected() {
    return byName.get(REJECTED);
  }

  /** All that take results, the main one first. */
  public Map<String, Sink> ofResults() {
    Map<String, Sink> sinks = new LinkedHashMap<>();
    Optional.ofNullable(byName.get(MAIN)).ifPresent(main -> sinks.put(MAIN, main));
    sinks.putAll(byName);
    sinks.remove(REJECTED);
    return sinks;
  }

  /** Refuses a name that only one side has, since its rows would be lost or it would stay empty. */
  void requireThoseOf(Chain chain) {
    Set<String> written = chain.namedOutputs();
    List<String> named = byName.keySet().stream().filter(name -> !isReserved(name)).toList();
    for (String name : written) {
      if (isReserved(name)) {
        throw new UsageException(
            "a step cannot write to the output \""
                + name
                + "\", which is the run's own; choose another name");
      }
      if (!named.contains(name)) {
        throw new UsageException(
            "a step writes to an output that the run lacks: "
                + Spelling.unknown("named output", name, named)
                + ". Give it as --out "
                + name
                + "=STREAM");
      }
    }
    for (String name : named) {
      if (!written.contains(name)) {
        List<String> known = Stream.concat(Stream.of(MAIN, REJECTED), written.stream()).toList();
        throw new UsageException(
            "no step writes there: "
                + Spelling.unknown("output", name, known)
                + ". To copy rows to it, add \"then tee to="
                + name
                + "\"");
      }
    }
  }

  /** Refuses outputs that would write over an input or over each other. */
  void requireApartFrom(Collection<Source> inputs, Set<String> filesRead) {
    List<String> names = List.copyOf(byName.keySet());
    List<Sink> sinks = List.copyOf(byName.values());
    for (int i = 0; i < sinks.size(); i++) {
      Sink sink = sinks.get(i);
      Stream.concat(
              inputs.stream().filter(input -> input.isChangedBy(sink)).map(Source::name),
              filesRead.stream().filter(sink::writesTo))
          .findFirst()
          .ifPresent(input -> {
            throw new UsageException(
                "the run would write over its own input, " + input + "; name another output");
          });
      for (int earlier = 0; earlier < i; earlier++) {
        if (sinks.get(i).isSameAs(sinks.get(earlier))) {
          throw sharePlace(names.get(earlier), names.get(i), sink);
        }
      }
    }
  }

  /** Whether all results can be resumed. It refuses a mix, of which a restart would repeat some. */
  boolean canResume() {
    Map<String, Sink> sinks = ofResults();
    List<String> cannot =
        sinks.keySet().stream()
            .filter(name -> !(sinks.get(name) instanceof ResumableSink))
            .toList();
    if (cannot.size() < sinks.size() && (!cannot.isEmpty() || !sinks.containsKey(MAIN))) {
      throw new UsageException(
          "a run between topics writes each result once, which it cannot do to the output "
              + (cannot.isEmpty() ? MAIN : cannot.getFirst())
              + "; give every --out a topic, or none of them");
    }
    return !sinks.isEmpty() && cannot.isEmpty();
  }

  /** The refusal of two outputs that turn out to be one. */
  public static UsageException sharePlace(String first, String second, Sink both) {
    return new UsageException(
        "the outputs "
            + first
            + " and "
            + second
            + " are both "
            + both.name()
            + "; give each a place of its own");
  }

  private static boolean isReserved(String name) {
    return name.equals(MAIN) || name.equals(REJECTED);
  }
}
