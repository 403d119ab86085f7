package dev.tidetable.internal.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Messages for a name that is not known, with the nearest one that is. */
public final class Spelling {
  private static final int MOST_LISTED = 30;
  private static final int LETTERS_PER_SLIP = 3;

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
    boolean cutAtComma =
        kind.equals("column") && known.stream().anyMatch(whole -> whole.startsWith(name + ","));
    return start
        + hint
        + kind
        + "s are: "
        + list
        + (cutAtComma ? ". In column=, write a comma that is part of a name as \\," : "");
  }

  /**
   * The name in a message that {@link #unknown} made, or that quotes such a message. Only the text
   * of a failure gets back from a cluster.
   */
  public static Optional<String> unknownIn(String kind, Throwable failure) {
    Matcher found =
        Pattern.compile("no " + kind + " \"(.*?)\";").matcher(String.valueOf(failure.getMessage()));
    return found.find() ? Optional.of(found.group(1)) : Optional.empty();
  }

  /**
   * The shortest known name that contains {@code name}, or else the one that the fewest slips of
   * the fingers would turn into it. A name of one or two letters is near too many to guess.
   */
  public static Optional<String> nearest(String name, Collection<String> known) {
    String word = bare(name);
    int slips = word.length() / LETTERS_PER_SLIP;
    return known.stream()
        .filter(candidate -> slips > 0 && bare(candidate).contains(word))
        .min(Comparator.comparingInt(String::length))
        .or(() ->
            known.stream()
                .filter(candidate -> Math.abs(bare(candidate).length() - word.length()) <= slips)
                .min(Comparator.comparingInt(candidate -> distance(word, bare(candidate))))
                .filter(candidate -> distance(word, bare(candidate)) <= slips));
  }

  /** An option's dashes would make any two short ones look alike. */
  private static String bare(String name) {
    return name.substring(name.startsWith("--") ? 2 : name.startsWith("-") ? 1 : 0)
        .toLowerCase(Locale.ROOT);
  }

  /** Two neighbours that are swapped count as one slip. */
  private static int distance(String a, String b) {
    int[] twoBack = new int[b.length() + 1];
    int[] last = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int[] costs = new int[b.length() + 1];
      costs[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int replace = last[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        costs[j] = Math.min(replace, Math.min(last[j], costs[j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          costs[j] = Math.min(costs[j], twoBack[j - 2] + 1);
        }
      }
      twoBack = last;
      last = costs;
    }
    return last[b.length()];
  }
}
