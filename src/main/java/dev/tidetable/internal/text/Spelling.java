package dev.tidetable.internal.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Messages for a name that is not known, with the nearest one that is. */
public final class Spelling {
  private static final int MOST_LISTED = 30;

  private Spelling() {}

  /** Such as: no column "tmep"; did you mean "temp"? The columns are: hum, temp. */
  public static String unknown(String kind, String name, Collection<String> known) {
    String start = "no " + kind + " \"" + name + "\"";
    if (known.isEmpty()) {
      return start + "; there are no " + kind + "s";
    }
    String list =
        known.stream().limit(MOST_LISTED).collect(Collectors.joining(", "))
            + (known.size() > MOST_LISTED ? " and " + (known.size() - MOST_LISTED) + " more" : "");
    String hint =
        nearest(name, known).map(near -> "; did you mean \"" + near + "\"? The ").orElse("; the ");
    return start + hint + kind + "s are: " + list;
  }

  /** The known name that a slip or two of the fingers would turn into {@code name}. */
  public static Optional<String> nearest(String name, Collection<String> known) {
    int slips = Math.min(name.length() - 1, Math.max(2, name.length() / 3));
    return known.stream()
        .filter(candidate -> Math.abs(candidate.length() - name.length()) <= slips)
        .min(Comparator.comparingInt(candidate -> distance(name, candidate)))
        .filter(candidate -> distance(name, candidate) <= slips);
  }

  private static int distance(String first, String second) {
    String a = first.toLowerCase(Locale.ROOT);
    String b = second.toLowerCase(Locale.ROOT);
    int[] costs = new int[b.length() + 1];
    for (int j = 0; j <= b.length(); j++) {
      costs[j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = costs[0];
      costs[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = costs[j];
        costs[j] = Math.min(replace, Math.min(costs[j], costs[j - 1]) + 1);
      }
    }
    return costs[b.length()];
  }
}
