package dev.tidetable.table;

import java.time.Instant;
import java.util.Locale;

/** What a column holds. A cell of any type can be missing. */
public enum ColumnType {
  /** Whole numbers of 64 bits. */
  LONG,
  /** Floating-point numbers, NaN and the infinities among them. */
  DOUBLE,
  /** True or false. */
  BOOLEAN,
  /** Strings. */
  TEXT,
  /** Instants, to the nanosecond. */
  TIME;

  /** Whether this is {@link #LONG} or {@link #DOUBLE}. */
  public boolean isNumber() {
    return this == LONG || this == DOUBLE;
  }

  /** The type of column that holds {@code value}. */
  public static ColumnType of(Object value) {
    if (value instanceof Double || value instanceof Float) {
      return DOUBLE;
    }
    if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      return LONG;
    }
    if (value instanceof Boolean) {
      return BOOLEAN;
    }
    if (value instanceof CharSequence) {
      return TEXT;
    }
    if (value instanceof Instant) {
      return TIME;
    }
    throw new TidetableException(
        "a cell holds a whole number, double, boolean, String or Instant, not a "
            + value.getClass().getName());
  }

  /** The type that {@link #toString} names, in any case. */
  public static ColumnType parse(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT));
  }

  /** The name in lower case, as in schema files and messages. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
