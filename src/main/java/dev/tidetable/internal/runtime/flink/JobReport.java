package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.engine.Counts.Figure;
import java.io.Serializable;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.accumulators.Accumulator;
import org.apache.flink.api.common.accumulators.ListAccumulator;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.accumulators.LongMaximum;
import org.apache.flink.api.common.functions.RuntimeContext;

/**
 * What the job tells its client. It is kept in Flink's accumulators, which a cluster sends with its
 * heartbeats. In one JVM they are read directly: serializing them often costs a busy job a tenth of
 * its time.
 *
 * @param running how many subtasks have restored their state and passed their checks
 * @param done how many have reached the run's goal
 */
record JobReport(Counts counts, long running, long done, List<String> notices) {
  private static final String PREFIX = "tidetable.";
  private static final String RUNNING = PREFIX + "running";
  private static final String DONE = PREFIX + "done";
  private static final String NOTICES = PREFIX + "notices";

  private static final Map<String, Set<Publisher>> IN_THIS_JVM = new ConcurrentHashMap<>();

  /** The accumulators of a start whose subtasks run in this JVM, joined as Flink would. */
  static Map<String, Object> localAccumulators(String startId) {
    Map<String, Accumulator<?, ?>> joined = new HashMap<>();
    for (Publisher subtask : IN_THIS_JVM.getOrDefault(startId, Set.of())) {
      synchronized (subtask) {
        subtask.all.forEach((name, own) -> joined.merge(name, own.clone(), JobReport::join));
      }
    }
    Map<String, Object> values = new HashMap<>();
    joined.forEach((name, accumulator) -> values.put(name, accumulator.getLocalValue()));
    return values;
  }

  @SuppressWarnings("unchecked") // Accumulators of one name are of one class.
  private static <V, R extends Serializable> Accumulator<?, ?> join(
      Accumulator<V, R> first, Accumulator<?, ?> second) {
    first.merge((Accumulator<V, R>) second);
    return first;
  }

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
    private final Map<String, Accumulator<?, ?>> all = new HashMap<>();
    private final LongCounter running = new LongCounter();
    private final LongCounter done = new LongCounter();
    private final ListAccumulator<String> notices = new ListAccumulator<>();

    /** Makes the figures visible to the client. Without this call they go nowhere. */
    void register(RuntimeContext context, String startId) {
      Arrays.stream(Figure.values())
          .forEach(figure ->
              figures.put(figure, figure.isMaximum() ? new LongMaximum() : new LongCounter()));
      figures.forEach((figure, accumulator) -> all.put(PREFIX + figure.label(), accumulator));
      all.putAll(Map.of(RUNNING, running, DONE, done, NOTICES, notices));
      all.forEach(context::addAccumulator);
      IN_THIS_JVM.compute(
          startId,
          (id, others) ->
              Stream.concat(Stream.of(this), others == null ? Stream.empty() : others.stream())
                  .collect(Collectors.toUnmodifiableSet()));
    }

    void unregister(String startId) {
      IN_THIS_JVM.computeIfPresent(
          startId,
          (id, subtasks) -> {
            Set<Publisher> left =
                subtasks.stream()
                    .filter(other -> other != this)
                    .collect(Collectors.toUnmodifiableSet());
            return left.isEmpty() ? null : left;
          });
    }

    synchronized void publish(Counts counts, boolean reachedGoal) {
      figures.forEach((figure, accumulator) -> set(accumulator, counts.get(figure)));
      set(running, 1);
      set(done, reachedGoal ? 1 : 0);
    }

    synchronized void notice(String message) {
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
