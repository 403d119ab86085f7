package dev.tidetable.bench;

import java.util.List;
import java.util.function.Function;

/**
 * Contestants that run in interleaved rounds, and what is asked of them.
 *
 * @param events the size of the input unless another is asked for; 0 where time sets it
 */
record Scenario(
    String name,
    String title,
    int events,
    Function<Workload, List<Contestant>> contestants,
    List<Target> targets) {}
