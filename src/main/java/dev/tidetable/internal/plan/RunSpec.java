package dev.tidetable.internal.plan;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.rows.Place;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.InputSlot;
import dev.tidetable.internal.spi.Option;
import dev.tidetable.internal.spi.Options;
import dev.tidetable.internal.spi.Ordering;
import dev.tidetable.internal.spi.Origin;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.options.OnError;
import dev.tidetable.table.Columns;
import dev.tidetable.table.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A run as it is asked for, with every check made that needs no look at a stream.
 *
 * @param inputs in the order in which they were given
 * @param resumes whether a later process can go on where this run has stopped
 */
public record RunSpec(
    List<Input> inputs, Chain chain, WindowSpec windows, Outputs outputs, boolean resumes) {
  /** The first input gives the order, and the zone unless the run has its own. */
  public static RunSpec of(
      Map<String, Source> sources, Chain chain, Outputs outputs, Options given) {
    List<String> ranked = Inputs.ranked(sources, chain);
    outputs.requireThoseOf(chain);
    boolean resumes = sources.values().stream().allMatch(Source::canResume) && outputs.canResume();
    outputs.requireApartFrom(sources.values(), chain.filesRead());
    if (!resumes) {
      refuseWhatNeedsResuming(given);
    }
    Source first = sources.values().iterator().next();
    OnError chosen = first.onError(given.find(FeedRequest.ON_ERROR), outputs.rejected() != null);
    Options options =
        given
            .with(FeedRequest.ON_ERROR, chosen)
            .with(
                WindowSpec.ZONE,
                given.given().containsKey(WindowSpec.ZONE)
                    ? given.get(WindowSpec.ZONE)
                    : first.readOptions().zone())
            .with(WindowSpec.ORDER, first.readOptions().order());
    WindowSpec windows =
        WindowSpec.of(
            chosen == null && first.isEndless()
                ? options.with(FeedRequest.ON_ERROR, OnError.REJECT)
                : options,
            chain.takesLateRows());
    Columns columns = chain.columns(windows.groupBy());
    Ordering ordering = Stages.of(windows, chain).ordering(chain, resumes);
    List<Input> inputs = new ArrayList<>();
    sources.forEach((name, source) -> {
      InputSlot slot = new InputSlot(name, ranked.indexOf(name), sources.size());
      inputs.add(
          new Input(
              source,
              new FeedRequest(
                  slot.toRead(columns), options, ordering, slot, /* isForRun= */ true)));
    });
    return new RunSpec(List.copyOf(inputs), chain, windows, outputs, resumes);
  }

  public Options options() {
    return windows.options();
  }

  /** The inputs are alike, so the first speaks for all. */
  public Input first() {
    return inputs.getFirst();
  }

  /** Such as "trades and quotes". */
  public String describeInputs() {
    return inputs.stream().map(input -> input.source().name()).collect(Collectors.joining(" and "));
  }

  /** Where the row with this place lies. */
  public Origin origin(long place) {
    int rank = Place.rank(place, inputs.size());
    return inputs.stream()
        .filter(input -> input.rank() == rank)
        .findFirst()
        .orElseThrow()
        .source()
        .origin(Place.withinInput(place, inputs.size()));
  }

  private static void refuseWhatNeedsResuming(Options options) {
    options.given().keySet().stream()
        .filter(Option::needsResume)
        .map(Option::flag)
        .sorted()
        .findFirst()
        .ifPresent(flag -> {
          throw new UsageException(
              flag + " is for a run from one Kafka topic to another, the only kind that resumes");
        });
  }
}
