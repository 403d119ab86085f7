package dev.tidetable.internal.io;

import dev.tidetable.internal.text.Digits;
import dev.tidetable.internal.text.Powers;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.PrimitiveColumn;
import java.math.BigDecimal;
import java.nio.DoubleBuffer;

/** How cells are spelt, in every format that is text. */
public final class CellText {
  private CellText() {}

  /** A cell with no quotes around it. A time is in UTC. */
  public static String of(Object cell) {
    return switch (ColumnType.of(cell).kind()) {
      case LONG, BOOLEAN, TEXT, TIME -> cell.toString();
      case DOUBLE -> new ByteSink(32).putDouble(((Number) cell).doubleValue()).toString();
      case DECIMAL -> ((BigDecimal) cell).toPlainString();
      case DOUBLE_ARRAY -> putJson(DoubleBuffer.wrap((double[]) cell), new ByteSink()).toString();
    };
  }

  /** As {@link Column#isMissing}, but inlined in a loop that meets columns of many classes. */
  public static boolean isMissing(Column column, int row) {
    return column instanceof PrimitiveColumn primitives
        ? primitives.isMissing(row)
        : column.isMissing(row);
  }

  /** Adds a cell that is not missing, in plain digits with its scale. */
  public static ByteSink put(DecimalColumn column, int row, ByteSink out) {
    LongColumn unscaled = column.unscaled();
    int scale = column.scaleOfUnscaled();
    if (unscaled == null || scale > Digits.IN_A_LONG || unscaled.bits(row) == Long.MIN_VALUE) {
      return out.putUtf8(column.getDecimal(row).toPlainString());
    }
    long digits = unscaled.bits(row);
    if (scale == 0) {
      return out.putLong(digits);
    }
    if (digits < 0) {
      out.put('-');
    }
    long one = Powers.ofTen(scale);
    return out.putLong(Math.abs(digits) / one).put('.').putDigits(Math.abs(digits) % one, scale);
  }

  /** JSON has no NaN or infinity, so those are strings. */
  public static ByteSink putJson(double value, ByteSink out) {
    return Double.isFinite(value) ? out.putDouble(value) : out.put('"').putDouble(value).put('"');
  }

  /** Adds a JSON array. */
  public static ByteSink putJson(DoubleBuffer values, ByteSink out) {
    out.put('[');
    for (int i = 0; i < values.limit(); i++) {
      putJson(values.get(i), i == 0 ? out : out.put(','));
    }
    return out.put(']');
  }
}
