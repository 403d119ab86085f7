package dev.tidetable.internal.expression;

import dev.tidetable.internal.text.Digits;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DoubleArrayColumn;
import dev.tidetable.table.TidetableException;
import java.math.BigDecimal;
import java.util.stream.Stream;

/** The loops that make text. */
final class Texts {
  private Texts() {}

  static Column concat(Column a, Column b) {
    if (Stream.of(a, b).anyMatch(one -> one instanceof DoubleArrayColumn && !one.isAllMissing())) {
      throw new TidetableException("an array cannot be made text");
    }
    ColumnBuilder results = new ColumnBuilder(ColumnType.TEXT, a.size());
    for (int row = 0; row < a.size(); row++) {
      Object first = a.get(row);
      Object second = b.get(row);
      results.addText(first == null || second == null ? null : text(first) + text(second));
    }
    return results.build();
  }

  /** A number gives one text, whether its window has made it whole, a double or a decimal. */
  private static String text(Object cell) {
    return switch (cell) {
      case Double real when Double.isFinite(real) -> Digits.of(real).toPlainString();
      case BigDecimal decimal -> decimal.stripTrailingZeros().toPlainString();

      default -> cell.toString();
    };
  }
}
