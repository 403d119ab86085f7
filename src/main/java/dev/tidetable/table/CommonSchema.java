package dev.tidetable.table;

import java.util.HashSet;
import java.util.Set;

/**
 * The columns that hold all the rows of several tables. It is as {@link Schema#merge}, but that a
 * column with no value has no say in the type: that type may be a guess.
 */
public final class CommonSchema {
  private final Set<String> withNoValue = new HashSet<>();
  private Schema schema = Schema.EMPTY;

  /** The columns of no table. */
  public CommonSchema() {}

  /** Columns whose types are no guesses. */
  public CommonSchema(Schema known) {
    schema = known;
  }

  /** The same columns as {@code other}, to be added to separately. */
  public CommonSchema(CommonSchema other) {
    schema = other.schema;
    withNoValue.addAll(other.withNoValue);
  }

  /** The columns so far. Every table that was added can {@link Timetable#conform} to them. */
  public Schema schema() {
    return schema;
  }

  /** Takes in a table's columns. If its values cannot join the others, nothing changes. */
  public CommonSchema add(Timetable table) {
    Schema given = table.schema();
    if (withNoValue.isEmpty() && schema.equals(given)) {
      return this;
    }
    Schema before = schema;
    Schema known = schema;
    for (int i = 0; i < given.size(); i++) {
      String name = given.name(i);
      if (table.column(i).isAllMissing()) {
        given = known.has(name) ? given.with(name, known.type(name)) : given;
      } else if (withNoValue.contains(name)) {
        known = known.with(name, given.type(i));
      }
    }
    schema = known.size() == 0 ? given : known.merge(given);
    for (int i = 0; i < given.size(); i++) {
      if (!table.column(i).isAllMissing()) {
        withNoValue.remove(given.name(i));
      } else if (!before.has(given.name(i))) {
        withNoValue.add(given.name(i));
      }
    }
    return this;
  }
}
