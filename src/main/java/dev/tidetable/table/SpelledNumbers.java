package dev.tidetable.table;

import dev.tidetable.internal.text.Digits;
import dev.tidetable.internal.text.Grid;
import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the numbers that a column of text spells. Blank text is a missing number. */
final class SpelledNumbers {
  /** Parsing takes a time that grows with the square of the length. */
  private static final int LONGEST = 1_100;

  private long unscaled;
  private int scale;

  private SpelledNumbers() {}

  static DoubleColumn doubles(TextColumn texts) {
    SpelledNumbers scanner = new SpelledNumbers();
    ColumnBuilder doubles = new ColumnBuilder(ColumnType.DOUBLE, texts.size);
    for (int row = 0; row < texts.size; row++) {
      String text = texts.get(row);
      if (text == null || text.isBlank()) {
        doubles.addMissing();
        continue;
      }
      double value =
          scanner.scan(text)
              ? Digits.toDouble(scanner.unscaled, scanner.scale)
              : require(text).doubleValue();
      doubles.addDouble(value == 0 && text.charAt(0) == '-' ? -0.0 : value);
    }
    return (DoubleColumn) doubles.build();
  }

  /** No decimal is NaN or infinite, so those are missing, as is 1e999. */
  static DecimalColumn decimals(TextColumn texts) {
    SpelledNumbers scanner = new SpelledNumbers();
    ColumnBuilder decimals = new ColumnBuilder(ColumnType.DECIMAL, texts.size);
    for (int row = 0; row < texts.size; row++) {
      String text = texts.get(row);
      if (text == null || text.isBlank()) {
        decimals.addMissing();
      } else if (scanner.scan(text)) {
        decimals.addDecimal(scanner.unscaled, scanner.scale);
      } else {
        decimals.add(
            require(text) instanceof BigDecimal exact && isFinite(exact)
                ? Decimals.nearest(exact)
                : null);
      }
    }
    return (DecimalColumn) decimals.build();
  }

  private static boolean isFinite(BigDecimal value) {
    return (long) value.precision() - value.scale() <= ColumnType.MAX_DIGITS
        || Double.isFinite(value.doubleValue());
  }

  /** A BigDecimal, a Double that is not finite, or null. */
  static @Nullable Number parse(String text) {
    String bare = text.strip();
    if (bare.isEmpty() || bare.length() > LONGEST) {
      return null;
    }
    if (Character.isLetter(bare.charAt(0)) && "nNiI".indexOf(bare.charAt(0)) < 0) {
      return null;
    }
    if (Character.isLetter(bare.charAt(bare.length() - 1))) {
      return switch (bare.toLowerCase(Locale.ROOT)) {
        case "nan" -> Double.NaN;
        case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
        case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
        default -> null;
      };
    }
    try {
      return hasForeignCharacter(bare) ? null : new BigDecimal(bare);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  /** Tells most words and dates from numbers without the cost of an exception. */
  private static boolean hasForeignCharacter(String text) {
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      boolean sign = (c == '-' || c == '+') && (at == 0 || isExponent(text.charAt(at - 1)));
      if (!sign && c != '.' && (c < '0' || c > '9') && !(at > 0 && isExponent(c))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isExponent(char c) {
    return c == 'e' || c == 'E';
  }

  private static Number require(String text) {
    Number number = parse(text);
    if (number == null) {
      throw new TidetableException("the text " + Grid.quoted(text) + " is not a number");
    }
    return number;
  }

  /** Reads the usual form, such as -12.50, if it has few enough digits for a long. */
  private boolean scan(String text) {
    boolean negative = text.charAt(0) == '-';
    int point = -1;
    int count = 0;
    long digits = 0;
    for (int at = negative ? 1 : 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == '.' && point < 0) {
        point = count;
      } else if (c >= '0' && c <= '9' && count < Digits.IN_A_LONG) {
        digits = digits * 10 + (c - '0');
        count++;
      } else {
        return false;
      }
    }
    unscaled = negative ? -digits : digits;
    scale = point < 0 ? 0 : count - point;
    return count > 0;
  }
}
