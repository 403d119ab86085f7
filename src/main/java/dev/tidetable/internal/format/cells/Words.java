package dev.tidetable.internal.format.cells;

import java.util.Locale;
import java.util.Set;

/** The words and characters that mean something of their own in a cell. */
public final class Words {
  /** Stands for bytes that are not text in the file's encoding. Decoding gives it in pairs only. */
  public static final char UNDECODABLE = '\udfff';

  private static final Set<String> MISSING =
      Set.of("na", "n/a", "#n/a", "<na>", "null", "none", "\\n", "nat", "<missing>");

  private Words() {}

  /** Whether the text stands for no value, in a column of anything but text. */
  public static boolean isMissing(String text) {
    return text.length() < 10 && MISSING.contains(text.toLowerCase(Locale.ROOT));
  }

  public static boolean isBoolean(String text) {
    return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
  }

  public static String trim(String text) {
    if (text.isEmpty() || !(isSpace(text.charAt(0)) || isSpace(text.charAt(text.length() - 1)))) {
      return text;
    }
    char[] chars = text.toCharArray();
    int from = afterSpaces(chars, 0, chars.length);
    return text.substring(from, beforeSpaces(chars, from, chars.length));
  }

  /** Where a range starts without its leading spaces. */
  public static int afterSpaces(char[] text, int from, int to) {
    int at = from;
    while (at < to && isSpace(text[at])) {
      at++;
    }
    return at;
  }

  /** Where a range ends without its trailing spaces. */
  public static int beforeSpaces(char[] text, int from, int to) {
    int at = to;
    while (at > from && isSpace(text[at - 1])) {
      at--;
    }
    return at;
  }

  private static boolean isSpace(char c) {
    return c == ' ' || c == '\t' || c == '\u00a0';
  }

  /** Whether some of the text's bytes could not be decoded. */
  public static boolean isUndecodable(String text) {
    for (int at = text.indexOf(UNDECODABLE); at >= 0; at = text.indexOf(UNDECODABLE, at + 1)) {
      if (at == 0 || !Character.isHighSurrogate(text.charAt(at - 1))) {
        return true;
      }
    }
    return false;
  }

  /** What to say of such text. */
  public static String undecodable(String encoding) {
    return "the text is not "
        + encoding
        + "; name its encoding, as in --encoding windows-1252 or --encoding UTF-16";
  }
}
