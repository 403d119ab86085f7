package dev.tidetable.internal.connector.file;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Pairs up rows that share a local time, two of each meter, by the cells that name the meter. */
final class Pairs {
  private Pairs() {}

  /**
   * The later row of each pair, or null if that is not clear.
   *
   * @param hourly whether the rows may just be two rounds of all meters, if no cell names those
   */
  static @Nullable BitSet later(List<List<String>> rows, boolean hourly) {
    List<Integer> labels = new ArrayList<>();
    int width = rows.stream().mapToInt(List::size).min().orElse(0);
    for (int column = 0; column < width; column++) {
      Map<List<String>, Integer> counts = counts(rows, List.of(column));
      if (counts.size() > 1 && counts.values().stream().allMatch(count -> count % 2 == 0)) {
        labels.add(column);
      }
    }
    if (labels.isEmpty()) {
      BitSet secondHalf = new BitSet();
      secondHalf.set(rows.size() / 2, rows.size());
      return hourly || rows.size() == 2 ? secondHalf : null;
    }
    // A meter may be named by one column, or by all together, as by a site and a channel.
    List<List<Integer>> keys = new ArrayList<>(labels.stream().map(List::of).toList());
    keys.add(labels);
    Set<BitSet> readings = new HashSet<>();
    for (List<Integer> key : keys) {
      if (counts(rows, key).values().stream().allMatch(count -> count == 2)) {
        Set<List<String>> seen = new HashSet<>();
        BitSet later = new BitSet();
        for (int row = 0; row < rows.size(); row++) {
          later.set(row, !seen.add(cells(rows.get(row), key)));
        }
        readings.add(later);
      }
    }
    return readings.size() == 1 ? readings.iterator().next() : null;
  }

  private static Map<List<String>, Integer> counts(List<List<String>> rows, List<Integer> key) {
    Map<List<String>, Integer> counts = new HashMap<>();
    rows.forEach(row -> counts.merge(cells(row, key), 1, Integer::sum));
    return counts;
  }

  private static List<String> cells(List<String> row, List<Integer> key) {
    return key.stream().map(row::get).toList();
  }
}
