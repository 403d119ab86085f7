package dev.tidetable.internal.format.scalar;

import dev.tidetable.internal.io.CellText;
import dev.tidetable.internal.io.LosslessUtf8;
import dev.tidetable.internal.text.Digits;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.options.KafkaType;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.TidetableException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Locale;

/** Writes a cell as one of Kafka's own serializers does, if that does not change it. */
public final class ScalarWriter {
  private ScalarWriter() {}

  /** {@code role} is "key" or "value", for the error. */
  public static byte[] write(Object cell, KafkaType type, String role) {
    try {
      return switch (type) {
        case STRING -> text(cell);
        case NUMBER ->
            text(cell instanceof Long || cell instanceof BigDecimal ? cell : (Object) real(cell));
        case INT -> ByteBuffer.allocate(Integer.BYTES).putInt(Math.toIntExact(whole(cell))).array();
        case LONG -> ByteBuffer.allocate(Long.BYTES).putLong(whole(cell)).array();
        case DOUBLE -> ByteBuffer.allocate(Double.BYTES).putDouble(real(cell)).array();
      };
    } catch (ArithmeticException | NumberFormatException e) {
      throw new TidetableException(
          String.format(
              "the %s %s does not fit the %s type %s",
              role, Grid.quoted(CellText.of(cell)), role, type.name().toLowerCase(Locale.ROOT)),
          e);
    }
  }

  private static byte[] text(Object cell) {
    return LosslessUtf8.encode(CellText.of(cell));
  }

  private static long whole(Object cell) {
    if (cell instanceof Double number) {
      return new BigDecimal(number).longValueExact();
    }
    return cell instanceof Long number ? number : new BigDecimal(cell.toString()).longValueExact();
  }

  private static double real(Object cell) {
    if (cell instanceof Long number) {
      if (!ColumnBuilder.fitsDouble(number)) {
        throw new ArithmeticException();
      }
      return number.doubleValue();
    }
    if (cell instanceof Double number) {
      return number;
    }
    double spelled = new BigDecimal(cell.toString()).doubleValue();
    if (Double.isInfinite(spelled)
        || (cell instanceof BigDecimal exact && Digits.of(spelled).compareTo(exact) != 0)) {
      throw new ArithmeticException();
    }
    return spelled;
  }
}
