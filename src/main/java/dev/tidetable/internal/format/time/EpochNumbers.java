package dev.tidetable.internal.format.time;

import dev.tidetable.internal.text.Powers;
import dev.tidetable.table.TimeColumn;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Reads a count of units since 1970 from its digits, so that no double rounds it. */
final class EpochNumbers {
  /** In place of a unit: told from the number's size. */
  static final int BY_SIZE = -1;

  private static final int LONG_DIGITS = 18;

  private EpochNumbers() {}

  /** The decimals between the unit that a time format names and a nanosecond, or BY_SIZE. */
  static int unitOf(String format) {
    return switch (format) {
      case "epoch-s" -> 9;
      case "epoch-ms" -> 6;
      case "epoch-us" -> 3;
      case "epoch-ns" -> 0;
      default -> BY_SIZE;
    };
  }

  /** Nanoseconds since 1970, or {@link TimeParser#NONE} if the text is no number. */
  static long parse(char[] text, int from, int to, int unit) {
    long digits = 0;
    int point = -1;
    boolean plain = to > from && to - from <= LONG_DIGITS && text[from] > '0';
    for (int at = from; at < to; at++) {
      char c = text[at];
      if (c >= '0' && c <= '9') {
        digits = digits * 10 + (c - '0');
      } else if (c == '.' && point < 0) {
        point = at;
      } else if (c == 'e' || c == 'E' || c == '+' || c == '-') {
        plain = false;
      } else {
        return TimeParser.NONE;
      }
    }
    int decimals = point < 0 ? 0 : to - point - 1;
    int shift = unit(unit, (point < 0 ? to : point) - from) - decimals;
    if (plain && shift >= 0 && digits <= TimeColumn.MAX_NANOS / Powers.ofTen(shift)) {
      return digits * Powers.ofTen(shift);
    }
    return parseAny(new String(text, from, to - from), unit);
  }

  private static long parseAny(String text, int unit) {
    BigDecimal number;
    try {
      number = new BigDecimal(text);
    } catch (NumberFormatException e) {
      return TimeParser.NONE;
    }
    long wholeDigits = (long) number.precision() - number.scale();
    if (number.signum() == 0 || wholeDigits < -LONG_DIGITS) {
      return 0;
    }
    if (wholeDigits <= LONG_DIGITS + 1) {
      BigDecimal nanos =
          number.movePointRight(unit(unit, (int) wholeDigits)).setScale(0, RoundingMode.FLOOR);
      if (nanos.compareTo(BigDecimal.valueOf(TimeColumn.MIN_NANOS)) >= 0
          && nanos.compareTo(BigDecimal.valueOf(TimeColumn.MAX_NANOS)) <= 0) {
        return nanos.longValueExact();
      }
    }
    throw TimeParser.pastLimit(text);
  }

  /** Each unit takes over where the one before would be far beyond the year 2261. */
  private static int unit(int given, int wholeDigits) {
    if (given != BY_SIZE) {
      return given;
    }
    return wholeDigits <= 11 ? 9 : wholeDigits <= 14 ? 6 : wholeDigits <= 17 ? 3 : 0;
  }
}
