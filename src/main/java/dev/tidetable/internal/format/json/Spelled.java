package dev.tidetable.internal.format.json;

import dev.tidetable.internal.format.cells.NumberArray;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a JSON string spells. Numbers follow JSON's own grammar, so "007" is not one. */
enum Spelled {
  WHOLE_NUMBER,
  FRACTION,
  /** "NaN", "Infinity" or "-Infinity". */
  NON_FINITE,
  /** A date and a time of day in ISO 8601. */
  TIME,
  OTHER;

  private static final int LONGEST = 400;
  private static final Pattern NUMBER =
      Pattern.compile("-?(?:0|[1-9]\\d*+)((?:\\.\\d++)?(?:[eE][-+]?\\d++)?)");
  private static final Pattern ISO_TIME =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,9})?)?"
              + "(Z|[-+]\\d\\d(:?\\d\\d){0,2})?");

  static Spelled by(String text) {
    if (NumberArray.isNonFinite(text)) {
      return NON_FINITE;
    }
    if (text.length() > LONGEST) {
      return OTHER;
    }
    Matcher number = NUMBER.matcher(text);
    if (number.matches()) {
      return number.start(1) == text.length() ? WHOLE_NUMBER : FRACTION;
    }
    return ISO_TIME.matcher(text).matches() && hasUsableYear(text) ? TIME : OTHER;
  }

  /** Programs write the year 1 or 9999 for "none", and no column of times can hold those. */
  private static boolean hasUsableYear(String time) {
    int year = Integer.parseInt(time, 0, 4, 10);
    return year >= 1678 && year <= 2261;
  }
}
