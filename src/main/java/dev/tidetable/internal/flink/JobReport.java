package dev.tidetable.internal.flink;

import dev.tidetable.internal.window.Counts;
import dev.tidetable.internal.window.Counts.Figure;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.accumulators.LongMaximum;
import org.apache.flink.api.common.functions.RuntimeContext;

/**
 * What the job tells its client. It travels in Flink's accumulators, which reach a client the same
 * way from an embedded job and from a cluster.
 *
 * @param running how many subtasks have restored their state and passed their checks
 * @param done how many have reached the run's goal
 */
record JobReport(Counts counts, long running, long done, List<String> notices) {
  private static final String PREFIX = "tidetable.";
  private static final String RUNNING = PREFIX + "running";
  private static final String DONE = PREFIX + "done";
  private static final String NOTICES = PREFIX + "notices";

  static JobReport of(Map<String, Object> accumulators) {
    Counts counts = new Counts();
    for (Figure figure : Figure.values()) {
      counts.set(
          figure, Math.max(0, (Long) accumulators.getOrDefault(PREFIX + figure.label(), 0L)));
    }
    List<String> notices =
        ((List<?>) accumulators.getOrDefault(NOTICES, List.of()))
            .stream().map(String::valueOf).toList();
    return new JobReport(
        counts,
        (Long) accumulators.getOrDefault(RUNNING, 0L),
        (Long) accumulators.getOrDefault(DONE, 0L),
        notices);
  }

  /** One subtask's side. */
  static final class Publisher {
    private final Map<Figure, Accumulator<Long, Long>> figures = new EnumMap<>(Figure.class);
    private final LongCounter running = new LongCounter();
    private final LongCounter done = new LongCounter();
    private final ListAccumulator<String> notices = new ListAccumulator<>();

    /** Makes the figures visible to the client. Without this call they go nowhere. */
    void register(RuntimeContext context) {
      for (Figure figure : Figure.values()) {
        Accumulator<Long, Long> accumulator =
            figure.isMaximum() ? new LongMaximum() : new LongCounter();
        figures.put(figure, accumulator);
        context.addAccumulator(PREFIX + figure.label(), accumulator);
      }
      context.addAccumulator(RUNNING, running);
      context.addAccumulator(DONE, done);
      context.addAccumulator(NOTICES, notices);
    }

    void publish(Counts counts, boolean reachedGoal) {
      figures.forEach((figure, accumulator) -> set(accumulator, counts.get(figure)));
      set(running, 1);
      set(done, reachedGoal ? 1 : 0);
    }

    void notice(String message) {
      notices.add(message);
    }

    /** Another thread reads it, so a counter moves in one step and is never seen at zero. */
    private static void set(Accumulator<Long, Long> accumulator, long value) {
      if (accumulator instanceof LongCounter counter) {
        counter.add(value - counter.getLocalValuePrimitive());
      } else {
        accumulator.resetLocal();
        accumulator.add(value);
      }
    }
  }
}
