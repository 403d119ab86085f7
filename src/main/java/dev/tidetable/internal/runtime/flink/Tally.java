package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.engine.Counts.Figure;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One subtask's counts, as a checkpoint holds them.
 *
 * @param totals over all the run's starts, by {@link Figure#label}
 * @param atStart the totals when the start {@code startId} began
 * @param heldBack the watermark, if --windows kept windows from running that it had completed
 */
record Tally(String startId, Map<String, Long> totals, Map<String, Long> atStart, long heldBack) {
  static Map<String, Long> byLabel(Counts counts) {
    Map<String, Long> figures = new LinkedHashMap<>();
    Arrays.stream(Figure.values())
        .forEach(figure -> figures.put(figure.label(), counts.get(figure)));
    return figures;
  }

  /** Adds this to the totals so far, and to what a start had counted before it began. */
  void addTo(Counts allTotals, Counts allAtStart, String currentStart) {
    boolean sameStart = startId.equals(currentStart);
    for (Figure figure : Figure.values()) {
      if (figure.accumulates()) {
        allTotals.add(figure, totals.getOrDefault(figure.label(), 0L));
        allAtStart.add(figure, (sameStart ? atStart : totals).getOrDefault(figure.label(), 0L));
      }
    }
    if (sameStart) {
      allTotals.add(
          Figure.ENOUGH_DELAY_MILLIS, totals.getOrDefault(Figure.ENOUGH_DELAY_MILLIS.label(), 0L));
    }
  }
}
