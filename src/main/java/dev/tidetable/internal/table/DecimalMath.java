package dev.tidetable.internal.table;

import dev.tidetable.internal.text.Digits;
import dev.tidetable.internal.text.Powers;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.LongColumn;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic on columns of decimals. A result's type follows from the operands' types. It is exact
 * or an error, but see {@link #result}. It is done in longs wherever they hold every step.
 */
public final class DecimalMath {
  /** With more digits after the point, a product of one scale has too few left before it. */
  private static final int WIDEST_CUT_SCALE = 18;

  private DecimalMath() {}

  /** A type with room for {@code digits} more before the point, as far as 38 digits allow. */
  public static ColumnType widened(ColumnType type, int digits) {
    return type instanceof ColumnType.Decimal fixed
        ? ColumnType.decimal(
            Math.min(ColumnType.MAX_DIGITS, fixed.precision() + digits), fixed.scale())
        : type;
  }

  /** The least {@code decimal(P,S)} that holds a number as it is written, if any does. */
  public static Optional<ColumnType> typeOf(BigDecimal value) {
    int scale = Math.max(0, value.scale());
    long precision = Math.max(0, (long) value.precision() - value.scale()) + scale;
    return precision > ColumnType.MAX_DIGITS
        ? Optional.empty()
        : Optional.of(ColumnType.decimal((int) precision, scale));
  }

  /** This type of decimals if it holds {@code value}; otherwise the one that holds any. */
  public static ColumnType holding(ColumnType type, @Nullable BigDecimal value) {
    boolean holds =
        value == null
            || (type instanceof ColumnType.Decimal fixed
                && value.scale() <= fixed.scale()
                && (value.signum() == 0
                    || value.precision() - value.scale() <= fixed.precision() - fixed.scale()));
    return holds ? type : ColumnType.DECIMAL;
  }

  /**
   * An exact result as it is kept. The plain {@code decimal} also stands for doubles that were
   * printed in full, so a result from it is rounded to 38 digits. A declared scale never is.
   */
  public static BigDecimal result(ColumnType operand, BigDecimal exact) {
    return operand == ColumnType.DECIMAL ? DecimalColumn.nearest(exact) : exact;
  }

  /** The digits of {@code value} with this scale. It throws if they are not those of a long. */
  public static long unscaled(BigDecimal value, int scale) {
    if (value.scale() > scale) {
      throw new ArithmeticException("digits would be lost");
    }
    return value.scaleByPowerOfTen(scale).longValueExact();
  }

  static DecimalColumn add(DecimalColumn a, DecimalColumn b) {
    return sum(a, b, Math::addExact, BigDecimal::add);
  }

  static DecimalColumn subtract(DecimalColumn a, DecimalColumn b) {
    return sum(a, b, Math::subtractExact, BigDecimal::subtract);
  }

  static DecimalColumn multiply(DecimalColumn a, DecimalColumn b) {
    int scale = a.scaleOfUnscaled() + b.scaleOfUnscaled();
    return combine(
        productType(a.type(), b.type()), a, b, scale, Math::multiplyExact, BigDecimal::multiply);
  }

  /** As {@link Kernels#modulo}. In doubles, the last digits of a long ID would be noise. */
  static DecimalColumn modulo(DecimalColumn a, DecimalColumn b) {
    Column divisors = Kernels.onlyWhere(b, row -> b.getDecimal(row).signum() != 0);
    return slowly(
        a.type().common(b.type()).orElseThrow(), a, (DecimalColumn) divisors, Kernels::floorMod);
  }

  static DecimalColumn negate(DecimalColumn a) {
    return combine(
        a.type(),
        a,
        a,
        a.scaleOfUnscaled(),
        (x, unused) -> Math.negateExact(x),
        (x, unused) -> x.negate());
  }

  static DecimalColumn abs(DecimalColumn a) {
    return combine(
        a.type(),
        a,
        a,
        a.scaleOfUnscaled(),
        (x, unused) -> Math.absExact(x),
        (x, unused) -> x.abs());
  }

  /** How two cells with values compare. */
  public static int compare(DecimalColumn a, int rowOfA, DecimalColumn b, int rowOfB) {
    LongColumn x = a.unscaled();
    LongColumn y = b.unscaled();
    int shift = b.scaleOfUnscaled() - a.scaleOfUnscaled();
    if (x == null || y == null || Math.abs(shift) > Digits.IN_A_LONG) {
      return a.getDecimal(rowOfA).compareTo(b.getDecimal(rowOfB));
    }
    return shift >= 0
        ? compareShifted(x.bits(rowOfA), shift, y.bits(rowOfB))
        : -compareShifted(y.bits(rowOfB), -shift, x.bits(rowOfA));
  }

  private static int compareShifted(long value, int shift, long other) {
    long factor = Powers.ofTen(shift);
    long shifted = value * factor;
    boolean overflows = Math.multiplyHigh(value, factor) != shifted >> 63;
    return overflows ? Long.signum(value) : Long.compare(shifted, other);
  }

  private static ColumnType productType(ColumnType a, ColumnType b) {
    if (a instanceof ColumnType.Decimal x && b instanceof ColumnType.Decimal y) {
      int precision = x.precision() + y.precision();
      int scale = x.scale() + y.scale();
      if (precision <= ColumnType.MAX_DIGITS || scale <= WIDEST_CUT_SCALE) {
        return ColumnType.decimal(Math.min(precision, ColumnType.MAX_DIGITS), scale);
      }
    }
    return ColumnType.DECIMAL;
  }

  private static DecimalColumn sum(
      DecimalColumn a,
      DecimalColumn b,
      LongBinaryOperator whole,
      BinaryOperator<BigDecimal> exact) {
    ColumnType type = widened(a.type().common(b.type()).orElseThrow(), 1);
    int scale = Math.max(a.scaleOfUnscaled(), b.scaleOfUnscaled());
    if (Math.abs(a.scaleOfUnscaled() - b.scaleOfUnscaled()) > Digits.IN_A_LONG) {
      return slowly(type, a, b, exact);
    }
    long ofA = Powers.ofTen(scale - a.scaleOfUnscaled());
    long ofB = Powers.ofTen(scale - b.scaleOfUnscaled());
    return combine(
        type,
        a,
        b,
        scale,
        (x, y) -> whole.applyAsLong(Math.multiplyExact(x, ofA), Math.multiplyExact(y, ofB)),
        exact);
  }

  /** From the unscaled values, {@code whole} gives the digits of a result that has this scale. */
  private static DecimalColumn combine(
      ColumnType type,
      DecimalColumn a,
      DecimalColumn b,
      int scale,
      LongBinaryOperator whole,
      BinaryOperator<BigDecimal> exact) {
    LongColumn x = a.unscaled();
    LongColumn y = b.unscaled();
    if (x == null || y == null) {
      return slowly(type, a, b, exact);
    }
    try {
      return DecimalColumn.ofUnscaled(type, Kernels.longs(x, y, whole), scale);
    } catch (ArithmeticException pastLongs) {
      return slowly(type, a, b, exact);
    }
  }

  private static DecimalColumn slowly(
      ColumnType type, DecimalColumn a, DecimalColumn b, BinaryOperator<BigDecimal> exact) {
    ColumnBuilder results = new ColumnBuilder(type, a.size());
    ColumnType looser = a.type() == ColumnType.DECIMAL ? a.type() : b.type();
    for (int row = 0; row < a.size(); row++) {
      BigDecimal x = a.get(row);
      BigDecimal y = b.get(row);
      results.add(x == null || y == null ? null : result(looser, exact.apply(x, y)));
    }
    return (DecimalColumn) results.build();
  }
}
