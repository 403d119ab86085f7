package dev.tidetable.testing;

import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Decimals on both sides of what a long holds, in each type of column that can have them. */
public record RandomDecimals(Column column, List<BigDecimal> values) {
  /** Each has at most {@code digits} digits. Null is a missing one. */
  public static RandomDecimals of(Random random, int size, int digits) {
    int precision =
        random.nextBoolean()
            ? Math.min(digits, random.nextInt(17, 21))
            : random.nextInt(1, digits + 1);
    int scale = random.nextInt(precision + 1);
    ColumnType type =
        List.of(ColumnType.decimal(precision, scale), ColumnType.DECIMAL, ColumnType.TEXT)
            .get(random.nextInt(3));
    boolean ownScales = !(type instanceof ColumnType.Decimal) && random.nextBoolean();
    List<BigDecimal> values = new ArrayList<>();
    while (values.size() < size) {
      BigInteger limit =
          BigInteger.TEN.pow(random.nextBoolean() ? precision : random.nextInt(precision + 1));
      BigDecimal value = new BigDecimal(new BigInteger(140, random).mod(limit), scale);
      value = ownScales ? value.setScale(random.nextInt(scale + 1), RoundingMode.DOWN) : value;
      values.add(random.nextInt(6) == 0 ? null : random.nextBoolean() ? value : value.negate());
    }
    List<?> cells =
        type == ColumnType.TEXT
            ? values.stream().map(v -> v == null ? null : v.toPlainString()).toList()
            : values;
    return new RandomDecimals(Column.of(type, cells), values);
  }
}
