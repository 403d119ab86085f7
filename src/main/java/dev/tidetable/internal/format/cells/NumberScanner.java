package dev.tidetable.internal.format.cells;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.tidetable.internal.text.Powers;
import java.util.Locale;

/** Reads a number from a range of characters. An instance serves one thread. */
public final class NumberScanner {
  /** What the text turned out to be. */
  public enum Kind {
    WHOLE,
    /** A whole number with leading zeros, which is more often an ID. */
    PADDED,
    /** A whole number that a long cannot hold. */
    HUGE,
    /** A number with a fraction or an exponent, NaN, or an infinity. */
    DOUBLE,
    /** One number with a decimal point, and another with a decimal comma. */
    DOUBTFUL,
    NONE
  }

  private static final String GROUP_MARKS = ".,' \u2019\u00a0\u202f\u2009";
  private static final char TYPOGRAPHIC_MINUS = '\u2212';

  private static final int EXACT_IN_LONG = 18;

  private long whole;
  private double value;
  private boolean mayBeRounded;

  /** The number that was last found to be WHOLE or PADDED. */
  public long whole() {
    return whole;
  }

  /** The number that was last found to be DOUBLE. */
  public double value() {
    return value;
  }

  /** Whether that double may be a changed number, which {@link Rounding#changes} then tells. */
  public boolean mayBeRounded() {
    return mayBeRounded;
  }

  /** Text that {@link #scan} takes for a number, as Java spells it, with the same digits. */
  public String plain(String text, DecimalMark mark) {
    boolean comma = scan(text, DecimalMark.POINT) == Kind.NONE || mark == DecimalMark.COMMA;
    if (Character.isLetter(text.charAt(text.length() - 1))) {
      return Double.toString(value);
    }
    StringBuilder plain = new StringBuilder(text.length());
    for (int at = text.charAt(0) == '+' ? 1 : 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == (comma ? ',' : '.')) {
        plain.append('.');
      } else if (GROUP_MARKS.indexOf(c) < 0) {
        plain.append(c == TYPOGRAPHIC_MINUS ? '-' : c);
      }
    }
    return plain.toString();
  }

  public Kind scan(String text, DecimalMark mark) {
    return scan(text.toCharArray(), 0, text.length(), mark);
  }

  public Kind scan(char[] text, int from, int to, DecimalMark mark) {
    mayBeRounded = false;
    Kind kind = scan(text, from, to, mark == DecimalMark.COMMA ? ',' : '.');
    if (mark == DecimalMark.POINT || mark == DecimalMark.COMMA) {
      return kind;
    }
    if (kind == Kind.NONE) {
      return mark == DecimalMark.UNKNOWN ? scan(text, from, to, ',') : kind;
    }
    boolean marked = false;
    for (int at = from; at < to; at++) {
      marked |= text[at] == ',' || (text[at] == '.' && mark == DecimalMark.UNKNOWN);
    }
    // A scan that finds no number leaves the last one in place.
    return marked && scan(text, from, to, ',') != Kind.NONE ? Kind.DOUBTFUL : kind;
  }

  private Kind scan(char[] text, int from, int to, char mark) {
    if (from == to) {
      return Kind.NONE;
    }
    boolean negative = text[from] == '-' || text[from] == TYPOGRAPHIC_MINUS;
    int start = negative || text[from] == '+' ? from + 1 : from;
    int at = start;
    long digits = 0;
    for (; at < to && isDigit(text[at]); at++) {
      digits = digits * 10 + (text[at] - '0');
    }
    int count = at - start;
    if (at == to) {
      return count == 0 ? Kind.NONE : whole(text, start, to, digits, negative);
    }
    int point = -1;
    if (text[at] == mark) {
      for (point = at++; at < to && isDigit(text[at]); at++) {
        digits = digits * 10 + (text[at] - '0');
      }
      count = at - start - 1;
    }
    if (count == 0) {
      return word(new String(text, start, Math.min(to - start, 9)), negative);
    }
    if (at == to && count <= Rounding.SAFE_DIGITS) {
      // Both numbers are exact in a double, so their quotient is rounded correctly.
      double magnitude = (double) digits / (double) Powers.ofTen(to - point - 1);
      value = negative ? -magnitude : magnitude;
      return Kind.DOUBLE;
    }
    if (at == to || isExponent(text, at, to)) {
      Kind kind = longDouble(text, start, to, mark == ',' && point >= 0, negative);
      mayBeRounded = at == to && !Rounding.isPrintedFrom(digits, to - point - 1, Math.abs(value));
      return kind;
    }
    return point < 0 ? grouped(text, from, start, at, to, mark) : Kind.NONE;
  }

  private Kind whole(char[] text, int start, int to, long digits, boolean negative) {
    whole = negative ? -digits : digits;
    if (to - start > EXACT_IN_LONG) {
      try {
        whole = Long.parseLong((negative ? "-" : "") + new String(text, start, to - start));
      } catch (NumberFormatException e) {
        return Kind.HUGE;
      }
    }
    return text[start] == '0' && to - start > 1 ? Kind.PADDED : Kind.WHOLE;
  }

  private Kind longDouble(char[] text, int start, int to, boolean comma, boolean negative) {
    double magnitude =
        comma
            ? NumberInput.parseDouble(new String(text, start, to - start).replace(',', '.'), true)
            : NumberInput.parseDouble(text, start, to - start, true);
    if (Double.isInfinite(magnitude)) {
      return Kind.NONE;
    }
    value = negative ? -magnitude : magnitude;
    return Kind.DOUBLE;
  }

  private Kind word(String word, boolean negative) {
    switch (word.toLowerCase(Locale.ROOT)) {
      case "nan" -> value = Double.NaN;
      case "inf", "infinity" -> value = negative ? -1 / 0.0 : 1 / 0.0;
      default -> {
        return Kind.NONE;
      }
    }
    return Kind.DOUBLE;
  }

  /**
   * Takes out thousands separators, if they stand where they should. The first is at {@code at}.
   */
  private Kind grouped(char[] text, int from, int start, int at, int to, char mark) {
    char separator = text[at];
    if (at - start > 3 || text[start] == '0' || GROUP_MARKS.indexOf(separator) < 0) {
      return Kind.NONE;
    }
    StringBuilder plain = new StringBuilder().append(text, from, at - from);
    int next = at;
    for (; next + 3 < to && text[next] == separator; next += 4) {
      if (!isDigit(text[next + 1]) || !isDigit(text[next + 2]) || !isDigit(text[next + 3])) {
        return Kind.NONE;
      }
      plain.append(text, next + 1, 3);
    }
    if (next == at || (next < to && text[next] != mark)) {
      return Kind.NONE;
    }
    plain.append(text, next, to - next);
    return scan(plain.toString().toCharArray(), 0, plain.length(), mark);
  }

  private static boolean isExponent(char[] text, int at, int to) {
    if (at + 1 == to || (text[at] != 'e' && text[at] != 'E')) {
      return false;
    }
    int start = text[at + 1] == '-' || text[at + 1] == '+' ? at + 2 : at + 1;
    int end = start;
    while (end < to && isDigit(text[end])) {
      end++;
    }
    return end == to && end > start;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
