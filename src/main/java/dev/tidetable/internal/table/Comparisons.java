package dev.tidetable.internal.table;

import dev.tidetable.internal.text.Digits;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TidetableException;
import java.math.BigDecimal;
import java.util.Objects;

/** Compares two columns of one kind, row by row and exactly. Text beside a number spells one. */
public final class Comparisons {
  /** What a comparison gives for each way that two values can stand. NaN is unordered. */
  public record Outcomes(boolean less, boolean equal, boolean greater, boolean unordered) {
    public static final Outcomes EQUAL = new Outcomes(false, true, false, false);
    public static final Outcomes UNEQUAL = new Outcomes(true, false, true, true);
    public static final Outcomes LESS = new Outcomes(true, false, false, false);
    public static final Outcomes AT_MOST = new Outcomes(true, true, false, false);
    public static final Outcomes GREATER = new Outcomes(false, false, true, false);
    public static final Outcomes AT_LEAST = new Outcomes(false, true, true, false);

    boolean of(int order) {
      if (order == 0) {
        return equal;
      }
      return order < 0 ? less : greater;
    }
  }

  private Comparisons() {}

  public static Column compare(Column a, Column b, Outcomes outcomes) {
    if (a instanceof TextColumn x && b instanceof TextColumn y) {
      return texts(x, y, outcomes);
    }
    // There is no common type for quoted numbers and others, which are compared as doubles are.
    return switch (a.type().common(b.type()).orElse(ColumnType.DOUBLE).kind()) {
      case LONG, BOOLEAN, TIME ->
          Kernels.test(
              a, b, row -> outcomes.of(Long.compare(Kernels.bits(a, row), Kernels.bits(b, row))));
      case DECIMAL ->
          a instanceof DoubleColumn || b instanceof DoubleColumn
              ? numbers(a, b, outcomes)
              : decimals(a.toDecimals(), b.toDecimals(), outcomes);
      case DOUBLE, TEXT -> numbers(a, b, outcomes);
      case DOUBLE_ARRAY -> throw new TidetableException("arrays cannot be compared");
    };
  }

  /** Of two quoted numbers, "9.5" is less than "10". But "007" and "7" are not the same ID. */
  private static Column texts(TextColumn a, TextColumn b, Outcomes outcomes) {
    boolean orders = outcomes.less != outcomes.greater;
    return Kernels.test(
        a,
        b,
        row ->
            outcomes.of(
                orders
                        && a.getNumber(row) instanceof BigDecimal x
                        && b.getNumber(row) instanceof BigDecimal y
                    ? x.compareTo(y)
                    : Kernels.text(a, row).compareTo(Kernels.text(b, row))));
  }

  private static Column decimals(DecimalColumn a, DecimalColumn b, Outcomes outcomes) {
    return Kernels.test(a, b, row -> outcomes.of(DecimalMath.compare(a, row, b, row)));
  }

  /** Rounding to doubles keeps the order, so only numbers that round alike need a closer look. */
  @SuppressWarnings("ReferenceEquality") // It asks whether a column was converted.
  private static Column numbers(Column a, Column b, Outcomes outcomes) {
    Column nearA = Operands.inBits(a);
    Column nearB = Operands.inBits(b);
    boolean converted = nearA != a || nearB != b;
    return Kernels.test(
        nearA,
        nearB,
        row -> {
          double x = Kernels.real(nearA, row);
          double y = Kernels.real(nearB, row);
          if (x != y) {
            return (Double.isNaN(x) || Double.isNaN(y))
                ? outcomes.unordered
                : outcomes.of(x < y ? -1 : 1);
          }
          return outcomes.of(
              converted && Double.isFinite(x)
                  ? digits(a, row).compareTo(digits(b, row))
                  : Double.compare(WholeNumbers.rest(a, row), WholeNumbers.rest(b, row)));
        });
  }

  /** Beside a decimal, a double is the digits that it is printed with: 0.1 equals 0.10. */
  private static BigDecimal digits(Column numbers, int row) {
    return switch (numbers.type().kind()) {
      case LONG -> BigDecimal.valueOf(Kernels.bits(numbers, row));
      case DOUBLE -> Digits.of(Kernels.real(numbers, row));
      case DECIMAL -> ((DecimalColumn) numbers).getDecimal(row);
      case TEXT -> (BigDecimal) Objects.requireNonNull(((TextColumn) numbers).getNumber(row));
      case BOOLEAN, TIME, DOUBLE_ARRAY ->
          throw new IllegalArgumentException(numbers.type() + " is no number");
    };
  }
}
