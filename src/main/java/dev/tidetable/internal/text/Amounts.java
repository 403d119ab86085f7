package dev.tidetable.internal.text;

/** Counts as people read them. */
public final class Amounts {
  private Amounts() {}

  /**
   * Such as "22,695". By hand, since loading the JDK's formatter would slow every short command.
   */
  public static String of(long count) {
    StringBuilder digits = new StringBuilder(Long.toString(count));
    for (int at = digits.length() - 3; at > 0; at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** Such as "1 row" or "2 rows". */
  public static String of(long count, String thing) {
    return of(count) + " " + thing + (count == 1 ? "" : "s");
  }
}
