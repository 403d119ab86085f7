package dev.tidetable.builtin;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.Columns;

/**
 * A row-wise function from one column of numbers to one result column. A missing or non-finite
 * value gives a missing result and leaves the state as it was. With several columns, only the
 * function that {@link #prepare} returns can be applied.
 *
 * @param <S> the state
 */
public interface ColumnFunction<S> extends StreamFunction<S> {
  /** The help for the parameter {@code column}. */
  String COLUMN = "the column of numbers to read, or several as a,b";

  /** The column that is read, or several with commas between them. */
  String column();

  /** The columns that are returned. */
  Output output();

  @Override
  default boolean rowWise() {
    return true;
  }

  @Override
  default Columns columns() {
    return output().reading(column());
  }
}
