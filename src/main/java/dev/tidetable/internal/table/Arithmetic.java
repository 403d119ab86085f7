package dev.tidetable.internal.table;

import dev.tidetable.table.Column;
import dev.tidetable.table.DecimalColumn;
import java.math.BigDecimal;

/**
 * The operations that are exact on whole numbers and on decimals. Either both operands are decimals
 * or neither is, as {@link Operands#prepare} leaves them.
 */
public final class Arithmetic {
  private Arithmetic() {}

  public static Column add(Column a, Column b) {
    return a instanceof DecimalColumn x
        ? DecimalMath.add(x, (DecimalColumn) b)
        : Kernels.exactly(a, b, Math::addExact, Double::sum, BigDecimal::add);
  }

  public static Column subtract(Column a, Column b) {
    return a instanceof DecimalColumn x
        ? DecimalMath.subtract(x, (DecimalColumn) b)
        : Kernels.exactly(a, b, Math::subtractExact, (x, y) -> x - y, BigDecimal::subtract);
  }

  public static Column multiply(Column a, Column b) {
    return a instanceof DecimalColumn x
        ? DecimalMath.multiply(x, (DecimalColumn) b)
        : Kernels.arithmetic(a, b, Math::multiplyExact, (x, y) -> x * y);
  }

  public static Column modulo(Column a, Column b) {
    return a instanceof DecimalColumn x
        ? DecimalMath.modulo(x, (DecimalColumn) b)
        : Kernels.modulo(a, b);
  }

  public static Column negate(Column a) {
    return a instanceof DecimalColumn x
        ? DecimalMath.negate(x)
        : Kernels.arithmetic(a, a, (x, unused) -> Math.negateExact(x), (x, unused) -> -x);
  }

  public static Column abs(Column a) {
    return a instanceof DecimalColumn x
        ? DecimalMath.abs(x)
        : Kernels.arithmetic(a, a, (x, unused) -> Math.absExact(x), (x, unused) -> Math.abs(x));
  }
}
