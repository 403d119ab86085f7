package dev.tidetable.internal.format.cells;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The first rows of a file as text, column by column. */
public final class Sample {
  /** The values of a column that show what it holds. */
  private static final int LOOKED_AT = 50;

  private final List<String> names;
  private final IntFunction<List<String>> cells;
  private final Map<Integer, List<String>> values = new HashMap<>();

  /** {@code cells} gives the column at a position, trimmed, with "" for an empty cell. */
  public Sample(List<String> names, IntFunction<List<String>> cells) {
    this.names = names;
    this.cells = cells;
  }

  List<String> names() {
    return names;
  }

  String name(int column) {
    return names.get(column);
  }

  /** One for each row. */
  List<String> cells(int column) {
    return cells.apply(column);
  }

  /** The cells that are not missing. */
  List<String> values(int column) {
    return values.computeIfAbsent(
        column,
        unused -> cells(column).stream().filter(c -> !c.isEmpty() && !Words.isMissing(c)).toList());
  }

  /** Whether at least half of a column's values pass. */
  boolean mostly(int column, Predicate<String> test) {
    List<String> all = values(column);
    int count = Math.min(all.size(), LOOKED_AT);
    int passed = 0;
    for (int i = 0; i < count; i++) {
      passed += test.test(all.get(i * all.size() / count)) ? 1 : 0;
    }
    return count > 0 && 2 * passed >= count;
  }

  /** Whether some rows that are the same in one column differ in another. */
  boolean splits(int same, int other) {
    List<String> keys = cells(same);
    List<String> details = cells(other);
    Map<String, String> seen = new HashMap<>();
    for (int row = 0; row < keys.size(); row++) {
      String detail = details.get(row);
      if (!detail.isEmpty()
          && !seen.computeIfAbsent(keys.get(row), unused -> detail).equals(detail)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the rows have at least half of all the pairs that the two kinds of times can form. */
  boolean crosses(TimeColumns one, TimeColumns other) {
    List<String> left = written(one);
    List<String> right = written(other);
    long lefts = left.stream().distinct().count();
    long rights = right.stream().distinct().count();
    long pairs =
        IntStream.range(0, left.size())
            .mapToObj(row -> List.of(left.get(row), right.get(row)))
            .distinct()
            .count();
    return pairs > Math.max(lefts, rights) && 2 * pairs >= lefts * rights;
  }

  private List<String> written(TimeColumns times) {
    List<String> dates = cells(times.time());
    if (times.clock() < 0) {
      return dates;
    }
    List<String> clocks = cells(times.clock());
    return IntStream.range(0, dates.size()).mapToObj(i -> dates.get(i) + clocks.get(i)).toList();
  }

  /** The positions that pass. */
  IntStream where(IntPredicate test) {
    return IntStream.range(0, names.size()).filter(test);
  }

  /** The first position that passes, or -1. */
  int first(IntPredicate test) {
    return where(test).findFirst().orElse(-1);
  }
}
