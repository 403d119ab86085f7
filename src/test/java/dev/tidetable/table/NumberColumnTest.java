package dev.tidetable.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class NumberColumnTest {
  private static final LongColumn QTY =
      (LongColumn) Column.of(ColumnType.LONG, Arrays.asList(9, 3, null, -2, 7)).slice(1, 5);
  private static final DoubleColumn TEMP =
      (DoubleColumn) Column.of(ColumnType.DOUBLE, Arrays.asList(1.5, 2.0, -4.0, null));
  private static final DecimalColumn PRICE = prices("0.10", "0.20", "-1.15", null);

  /** The expected values are those of pandas. */
  @Test
  void summariesSkipMissingCells() {
    assertThat(List.of(QTY.count(), QTY.sum(), QTY.min(), QTY.max(), QTY.mean()))
        .hasToString("[3, 8, -2, 7, 2.6666666666666665]");
    assertThat(List.of(TEMP.count(), TEMP.sum(), TEMP.min(), TEMP.max(), TEMP.mean()))
        .hasToString("[3, -0.5, -4.0, 2.0, -0.16666666666666666]");
    assertThat(List.of(PRICE.count(), PRICE.sum(), PRICE.min(), PRICE.max(), PRICE.mean()))
        .hasToString("[3, -0.85, -1.15, 0.20, -0.2833333333333333]");
    assertThat(QTY.std()).isCloseTo(4.509249752822894, within(1e-14));
    assertThat(TEMP.std()).isCloseTo(3.3291640592396967, within(1e-14));
    assertThat(PRICE.std()).isCloseTo(0.7522189397597838, within(1e-14));
  }

  @Test
  void summariesOfFewValues() {
    DoubleColumn faults = DoubleColumn.of(Double.NaN, Double.POSITIVE_INFINITY);
    assertThat(List.of(faults.count(), faults.sum(), faults.mean(), faults.std(), faults.max()))
        .hasToString("[0, 0.0, NaN, NaN, NaN]");
    LongColumn none = QTY.slice(1, 2);
    assertThat(List.of(none.count(), none.sum(), none.mean(), none.std()))
        .hasToString("[0, 0, NaN, NaN]");
    assertThatThrownBy(none::min).hasMessageContaining("ask count() first");
    assertThat(LongColumn.of(5).std()).isZero();
    assertThat(DoubleColumn.of(0.1, 0.1, 0.1).std()).isZero();
  }

  @Test
  void largeWholeNumbersCountToTheirLastDigit() {
    long most = Long.MAX_VALUE;
    assertThat(LongColumn.of(most, most, -most, -1).sum()).isEqualTo(most - 1);
    assertThat(LongColumn.of(most, most - 1, most - 2).std()).isOne();
    assertThat(LongColumn.of(most, most).mean()).isEqualTo(0x1p63);
    assertThat(LongColumn.of((1L << 53) + 1).isGreaterThan(0x1p53).isTrue(0)).isTrue();
    LongColumn ends = LongColumn.of(Long.MIN_VALUE, -1);
    List<Runnable> overflows =
        List.of(
            ends::sum, ends::abs, () -> ends.minus(1), () -> ends.plus(ends), () -> ends.times(2));
    for (Runnable overflow : overflows) {
      assertThatThrownBy(overflow::run)
          .isInstanceOf(TidetableException.class)
          .hasMessageContaining("does not fit in 64 bits; use toDecimals()");
    }
    assertThat(ends.toDecimals().times(2).getDecimal(0)).hasToString("-18446744073709551616");
    assertThatThrownBy(() -> PRICE.times(1e30).times(1e30)).hasMessageContaining("does not fit");
  }

  @Test
  void arithmeticHasTheTypeThatFitsAndKeepsGaps() {
    assertThat(QTY.plus(QTY).minus(1).times(2)).hasToString("long[10, null, -10, 26]");
    assertThat(QTY.times(0.5).plus(1)).hasToString("double[2.5, null, 0.0, 4.5]");
    assertThat(QTY.minus(TEMP)).hasToString("double[1.5, null, 2.0, null]");
    assertThat(QTY.dividedBy(2)).hasToString("double[1.5, null, -1.0, 3.5]");
    assertThat(QTY.abs().map(value -> 12 / value)).hasToString("long[4, null, 6, 1]");
    assertThat(TEMP.times(QTY).abs()).hasToString("double[4.5, null, 8.0, null]");
    assertThat(TEMP.dividedBy(0)).hasToString("double[Infinity, Infinity, -Infinity, null]");
    assertThat(QTY.times(PRICE)).hasToString("decimal(24,2)[0.30, null, 2.30, null]");
    assertThat(PRICE.plus(0.2)).hasToString("decimal(6,2)[0.30, 0.40, -0.95, null]");
    assertThat(PRICE.minus(0).abs()).hasToString("decimal(6,2)[0.10, 0.20, 1.15, null]");
    assertThat(PRICE.times(TEMP).type()).isEqualTo(ColumnType.DOUBLE);
    assertThat(PRICE.dividedBy(PRICE)).hasToString("double[1.0, 1.0, 1.0, null]");
    assertThat(PRICE.map(value -> value.setScale(1, RoundingMode.HALF_UP)))
        .hasToString("decimal[0.1, 0.2, -1.2, null]");
  }

  @Test
  void comparisonsChooseRows() {
    assertThat(PRICE.isEqualTo(0.1)).hasToString("boolean[true, false, false, null]");
    assertThat(PRICE.isNotEqualTo(0.1)).hasToString("boolean[false, true, true, null]");
    assertThat(QTY.isLessThan(3)).hasToString("boolean[false, null, true, false]");
    assertThat(QTY.isLessThanOrEqualTo(3.0)).hasToString("boolean[true, null, true, false]");
    assertThat(TEMP.isGreaterThanOrEqualTo(2)).hasToString("boolean[false, true, false, null]");
    BooleanColumn many = QTY.isGreaterThan(TEMP);
    BooleanColumn warm = TEMP.isGreaterThan(1.5);
    assertThat(many.or(warm)).hasToString("boolean[true, true, true, null]");
    assertThat(many.and(warm.not())).hasToString("boolean[true, false, true, null]");
  }

  @Test
  void columnsOfTwoSizesAreRefused() {
    assertThatThrownBy(() -> QTY.slice(0, 1).plus(QTY))
        .hasMessageContaining("1 cell and the other 4");
  }

  @Property(seed = "1", tries = 200)
  void decimalsAgreeWithBigDecimal(@ForAll long a, @ForAll long b, @ForAll byte scales) {
    BigDecimal x = BigDecimal.valueOf(a, scales & 7);
    BigDecimal y = BigDecimal.valueOf(b, (scales >> 3) & 7);
    DecimalColumn column = DecimalColumn.of(x);
    assertThat(column.plus(y).getDecimal(0)).isEqualByComparingTo(x.add(y));
    assertThat(column.minus(y).abs().getDecimal(0)).isEqualByComparingTo(x.subtract(y).abs());
    assertThat(column.times(y).getDecimal(0)).isEqualByComparingTo(x.multiply(y));
    assertThat(column.isLessThan(y).isTrue(0)).isEqualTo(x.compareTo(y) < 0);
    assertThat(DecimalColumn.of(x, y).sum()).isEqualByComparingTo(x.add(y));
  }

  private static DecimalColumn prices(String... values) {
    return (DecimalColumn)
        Column.of(
            ColumnType.decimal(5, 2),
            Stream.of(values).map(text -> text == null ? null : new BigDecimal(text)).toList());
  }
}
