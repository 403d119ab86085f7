package dev.tidetable.internal.plan;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.rows.Place;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.options.Order;
import dev.tidetable.table.UsageException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks a run's inputs against each other and against its steps, and ranks them. */
final class Inputs {
  private Inputs() {}

  /** The names in the order in which their rows come where times are equal. */
  static List<String> ranked(Map<String, Source> sources, Chain chain) {
    Set<String> leading = chain.leadingInputs();
    for (String name : leading) {
      if (!sources.containsKey(name)) {
        throw new UsageException(
            "a step names an input that the run lacks: "
                + Spelling.unknown("input", name, sources.keySet())
                + ". Give it as --in "
                + name
                + "=STREAM");
      }
    }
    if (leading.size() == sources.size()) {
      throw new UsageException(
          "there is no input to join with " + String.join(", ", leading) + "; give another --in");
    }
    if (sources.size() > 1) {
      requireMergeable(List.copyOf(sources.values()));
    }
    return sources.keySet().stream()
        .sorted(Comparator.comparing(name -> !leading.contains(name)))
        .toList();
  }

  private static void requireMergeable(List<Source> sources) {
    if (sources.size() > Place.MOST_INPUTS) {
      throw new UsageException(
          sources.size()
              + " inputs are past the limit of "
              + Place.MOST_INPUTS
              + "; files of one kind can be one input, as a glob in quotes");
    }
    Source first = sources.getFirst();
    for (Source source : sources) {
      if (source.readOptions().order() != Order.TIME) {
        throw new UsageException("several inputs are merged by time; leave out --order arrival");
      }
      if (source.waitsForRows() != first.waitsForRows()
          || source.isEndless() != first.isEndless()) {
        throw new UsageException(
            "the inputs are all topics or all files, but "
                + first.name()
                + " and "
                + source.name()
                + " are not alike. Write the file to a topic, or if its rows have no times, join it"
                + " with lookup");
      }
      if (!source.manualClock().equals(first.manualClock())) {
        throw new UsageException(
            "the test streams of one run need one clock; make the others with onSameClock()");
      }
    }
  }
}
