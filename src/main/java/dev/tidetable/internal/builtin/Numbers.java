package dev.tidetable.internal.builtin;

import dev.tidetable.internal.table.WholeNumbers;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.math.BigDecimal;
import java.util.function.BiFunction;

/** Reads a column of numbers, of whatever type. */
public final class Numbers {
  /** The next result of a running calculation, or NaN if there is none. */
  public interface Step {
    /** Takes the finite value of a row: the nearest double, and its {@link WholeNumbers#rest}. */
    double next(int row, double value, double rest);
  }

  private Numbers() {}

  /** The result of {@code step} for each finite value, in order; other rows are missing. */
  public static Column eachFinite(Timetable table, String name, Step step) {
    PrimitiveColumn numbers = column(table, name);
    ColumnBuilder results = new ColumnBuilder(ColumnType.DOUBLE, numbers.size());
    for (int row = 0; row < numbers.size(); row++) {
      double value = at(numbers, row);
      addOrMissing(
          results,
          Double.isFinite(value)
              ? step.next(row, value, WholeNumbers.rest(numbers, row))
              : Double.NaN);
    }
    return results.build();
  }

  /** Adds a double, or a missing cell for NaN. */
  public static ColumnBuilder addOrMissing(ColumnBuilder column, double value) {
    return Double.isNaN(value) ? column.addMissing() : column.addDouble(value);
  }

  /** A long or a double column. Decimals and quoted numbers are the nearest doubles. */
  public static PrimitiveColumn column(Timetable table, String name) {
    return (PrimitiveColumn) read(table, name, Timetable::doubles);
  }

  /** A long, double or decimal column. Quoted numbers are decimals. */
  public static Column exact(Timetable table, String name) {
    return read(table, name, Timetable::decimals);
  }

  /** A column that {@link #exact} gave, as {@link #column} gives it. */
  public static PrimitiveColumn rounded(Column numbers) {
    return numbers instanceof LongColumn longs ? longs : numbers.toDoubles();
  }

  private static Column read(
      Timetable table, String name, BiFunction<Timetable, String, Column> ofDigits) {
    Column column = table.column(name);
    return switch (column.type().kind()) {
      case LONG, DOUBLE -> column;
      case DECIMAL, TEXT -> ofDigits.apply(table, name);
      case BOOLEAN, TIME, DOUBLE_ARRAY -> {
        // The type of a column with no value may be a guess.
        if (!column.isAllMissing()) {
          throw new TidetableException(
              "column \"" + name + "\" is " + column.type() + ", but numbers are needed");
        }
        yield column.as(ColumnType.LONG);
      }
    };
  }

  /** The nearest double to a cell, or NaN where it is missing. */
  public static double at(PrimitiveColumn numbers, int row) {
    if (numbers instanceof DoubleColumn doubles) {
      return doubles.getDouble(row);
    }
    return numbers.isMissing(row) ? Double.NaN : (double) ((LongColumn) numbers).getLong(row);
  }

  /** What {@code nearest} lacks of a cell past 2^53, whole or decimal. Of any other, 0. */
  static double rest(Column cells, int row, double nearest) {
    if (Math.abs(nearest) < 0x1p53) {
      return 0;
    }
    return cells instanceof DecimalColumn decimals
        ? decimals.getDecimal(row).subtract(new BigDecimal(nearest)).doubleValue()
        : WholeNumbers.rest(cells, row);
  }

  /** From one time to another, which can be further than a long counts nanoseconds. */
  public static double nanosBetween(long from, long to) {
    return (to < 0) == (from < 0) ? (double) (to - from) : (double) to - (double) from;
  }
}
