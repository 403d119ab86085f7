package dev.tidetable.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.internal.rows.TableCodec;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for a column of any type, however it was come by. */
class ColumnContractTest {
  static Stream<ColumnType> types() {
    return ColumnType.all().stream()
        .filter(type ->
            !(type instanceof ColumnType.Decimal)
                || type == ColumnType.decimal(9, 2)
                || type == ColumnType.decimal(38, 2));
  }

  private static List<Object> cells(ColumnType type) {
    return switch (type.kind()) {
      case DECIMAL ->
          Stream.of(
                  "0.10",
                  null,
                  type == ColumnType.DECIMAL ? "-7" : "-7.00",
                  type == ColumnType.decimal(9, 2) ? "9999999.99" : "9".repeat(36) + ".99")
              .<Object>map(text -> text == null ? null : new BigDecimal(text))
              .toList();
      case DOUBLE_ARRAY ->
          Arrays.asList(
              new double[] {1, Double.NaN, -0.0}, null, new double[0], new double[] {1e300});
      case LONG -> Arrays.asList(1L, null, Long.MIN_VALUE, 9007199254740993L);
      case DOUBLE -> Arrays.asList(Double.NaN, null, -0.0, Double.POSITIVE_INFINITY);
      case BOOLEAN -> Arrays.asList(true, null, false, false);
      case TEXT -> Arrays.asList("", null, "Tromsø ☃", "\udc80");
      case TIME ->
          Arrays.asList(
              Instant.parse("1678-01-01T00:00:00Z"),
              null,
              Instant.EPOCH,
              Instant.parse("2261-12-31T23:59:59.999999999Z"));
    };
  }

  @ParameterizedTest
  @MethodSource("types")
  void givesItsCellsBackDirectlyAndThroughViewsCopiesAndBytes(ColumnType type) {
    List<Object> cells = cells(type);
    Column column = Column.of(type, cells);

    assertHolds(column, cells);
    assertHolds(column.slice(1, 4).slice(0, 2), cells.subList(1, 3));
    assertHolds(
        column.slice(1, 4).take(new int[] {2, 0, 0}), Arrays.asList(cells.get(3), null, null));
    assertHolds(
        new ColumnBuilder(type, 0).addAll(column.slice(2, 4)).addAll(column.slice(0, 2)).build(),
        Arrays.asList(cells.get(2), cells.get(3), cells.get(0), null));

    Timetable table =
        Timetable.builder().every(Duration.ofSeconds(1), Instant.EPOCH).column("c", column).build();
    ByteBuffer bytes = new TableCodec().start().putTable(table.slice(1, 4)).finish();
    assertHolds(
        new TableCodec().getTable(TableCodec.wrap(bytes.array(), 0, bytes.limit())).column("c"),
        cells.subList(1, 4));
  }

  @ParameterizedTest
  @MethodSource("types")
  void aViewCannotReachOutsideItself(ColumnType type) {
    Column view = Column.of(type, cells(type)).slice(2, 3);
    assertThatThrownBy(() -> view.get(1)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> view.slice(0, 2)).isInstanceOf(IndexOutOfBoundsException.class);
  }

  @ParameterizedTest
  @MethodSource("types")
  void aTruncatedBuilderForgetsItsMissingCells(ColumnType type) {
    ColumnBuilder builder = new ColumnBuilder(type, 1).addMissing();
    builder.truncate(0);
    assertHolds(builder.add(cells(type).get(0)).build(), cells(type).subList(0, 1));
  }

  @Test
  void wholeNumbersBecomeDoublesOnlyIfNoneChanges() {
    assertThat(LongColumn.of(1L << 53).as(ColumnType.DOUBLE).get(0)).isEqualTo(0x1p53);
    assertThatThrownBy(() -> LongColumn.of((1L << 53) + 1).as(ColumnType.DOUBLE))
        .hasMessageContaining("9007199254740993 would change");
    assertThatThrownBy(() -> LongColumn.of(Long.MAX_VALUE).as(ColumnType.DOUBLE))
        .hasMessageContaining("would change");
    assertThatThrownBy(() -> DoubleColumn.of(1.5).as(ColumnType.LONG)).hasMessageContaining("1.5");
  }

  @Test
  void aRunningSumPassesOverMissingAndNonFiniteCells() {
    DoubleColumn sums =
        ((DoubleColumn) Column.of(Arrays.asList(1.0, null, Double.NaN, 2.5, null))).cumsum(10);
    assertThat(sums.toList()).containsExactly(11.0, null, null, 13.5, null);
    assertThat(sums.lastOr(0)).isEqualTo(13.5);
    assertThatThrownBy(() -> LongColumn.of(Long.MAX_VALUE).cumsum(1))
        .hasMessageContaining("64 bits");
  }

  private static void assertHolds(Column column, List<Object> cells) {
    assertThat(column.toList()).containsExactlyElementsOf(cells);
    assertThat(IntStream.range(0, column.size()).mapToObj(column::isMissing))
        .containsExactlyElementsOf(cells.stream().map(Objects::isNull).toList());
    assertThat(column)
        .isEqualTo(Column.of(column.type(), cells))
        .hasSameHashCodeAs(Column.of(column.type(), cells));
  }
}
