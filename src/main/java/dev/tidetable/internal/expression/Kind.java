package dev.tidetable.internal.expression;

import dev.tidetable.table.ColumnType;

/** The type of a value in an expression, where numbers of all types mix freely. */
enum Kind {
  NUMBER("a number", ColumnType.LONG),
  BOOLEAN("true or false", ColumnType.BOOLEAN),
  TEXT("text", ColumnType.TEXT),
  TIME("a time", ColumnType.TIME),
  ARRAY("an array", ColumnType.DOUBLE_ARRAY),
  /** Not known until there are rows. In an operation: any kind, but the same wherever it stands. */
  ANY("any value", ColumnType.TEXT),
  /** Only in an operation: any kind, whatever the other operands are. */
  EACH("any value", ColumnType.TEXT);

  final String words;

  /** The type for a column of this kind in which every cell is missing. */
  @SuppressWarnings("ImmutableEnumChecker") // A ColumnType never changes.
  final ColumnType blank;

  Kind(String words, ColumnType blank) {
    this.words = words;
    this.blank = blank;
  }

  static Kind of(ColumnType type) {
    return switch (type.kind()) {
      case DOUBLE_ARRAY -> ARRAY;
      case LONG, DOUBLE, DECIMAL -> NUMBER;
      case BOOLEAN -> BOOLEAN;
      case TEXT -> TEXT;
      case TIME -> TIME;
    };
  }
}
