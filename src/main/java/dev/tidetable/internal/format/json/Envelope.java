package dev.tidetable.internal.format.json;

import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;

/**
 * What holds the JSON, which decides the names that a field cannot have as a column. Such a field's
 * column has "body." in front.
 */
public enum Envelope {
  /** A Kafka record, which has a time and a key of its own. */
  RECORD,
  /** A file, where a field named {@code key} is the key. */
  FILE;

  private static final String BODY = "body.";

  /** The column for a field, given by its dotted path. */
  String columnOf(String path) {
    return reserves(path) ? BODY + path : path;
  }

  /** Whether a column of this name can come from a field. */
  boolean holds(String column) {
    return !reserves(column);
  }

  /** The most columns that the body can fill. */
  int maxColumns() {
    return Schema.MAX_COLUMNS - (this == RECORD ? 1 : 0);
  }

  /** The field that a column came from, if it was renamed on the way in; else the column. */
  String fieldOf(String column) {
    String rest = column.startsWith(BODY) ? column.substring(BODY.length()) : column;
    return reserves(rest) ? rest : column;
  }

  private boolean reserves(String name) {
    return name.equals(Timetable.TIMESTAMP) || (this == RECORD && name.equals(Timetable.KEY));
  }
}
