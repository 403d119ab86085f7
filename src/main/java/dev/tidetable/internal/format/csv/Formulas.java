package dev.tidetable.internal.format.csv;

/**
 * Keeps text from running as a formula in a spreadsheet, by a leading apostrophe. Text that has
 * such apostrophes already gets one more, so that reading can always take one off.
 */
final class Formulas {
  private static final String STARTS = "=+-@\t\r";

  private Formulas() {}

  static boolean needsGuard(String text) {
    int at = 0;
    while (at < text.length() && text.charAt(at) == '\'') {
      at++;
    }
    return at < text.length() && STARTS.indexOf(text.charAt(at)) >= 0;
  }

  static String guard(String text) {
    return "'" + text;
  }

  static String unguard(String text) {
    return text.startsWith("'") && needsGuard(text) ? text.substring(1) : text;
  }
}
