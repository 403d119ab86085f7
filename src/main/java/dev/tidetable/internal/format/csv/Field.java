package dev.tidetable.internal.format.csv;

import dev.tidetable.internal.format.cells.DecimalMark;
import dev.tidetable.internal.format.cells.TypeVotes;
import dev.tidetable.table.ColumnType;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column of a CSV file that is read.
 *
 * @param position among the cells of a row
 * @param type null while it has had no value
 * @param declared whether the function or the schema gave the type, so that 007 can only mean 7
 * @param allowed the types that the function takes
 * @param beyondDoubles whether it has had a whole number that a double cannot hold
 */
record Field(
    int position,
    String name,
    @Nullable ColumnType type,
    boolean declared,
    Set<ColumnType> allowed,
    boolean beyondDoubles,
    DecimalMark mark) {
  Field withType(ColumnType given) {
    return new Field(position, name, given, declared, allowed, beyondDoubles, mark);
  }

  Field withBeyondDoubles() {
    return new Field(position, name, type, declared, allowed, true, mark);
  }

  /** Whether whole numbers may become doubles. */
  boolean mayWiden() {
    return allowed.contains(ColumnType.DOUBLE);
  }

  /** Whether this is text, of which each cell has to spell a number. */
  boolean spellsNumbers() {
    return type == ColumnType.TEXT && TypeVotes.asksForNumbers(allowed);
  }
}
