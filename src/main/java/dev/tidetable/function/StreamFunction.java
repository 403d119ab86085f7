package dev.tidetable.function;

import dev.tidetable.table.Columns;
import dev.tidetable.table.Row;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Window;
import java.io.Serializable;
import java.util.Optional;
import java.util.Set;

/**
 * A function from a window of rows and a state to a result table and the next state.
 *
 * <p>Write it as a record: its components are its parameters, {@code column=R} on the command line.
 * Each group of rows has a state of its own. Keep everything that changes in that state, which is
 * stored as JSON when a run stops.
 *
 * @param <S> the state: a record, boxed primitive, string, array, collection of those, or a
 *     Timetable. It may be changed in place.
 */
public interface StreamFunction<S> extends Serializable {
  /** The state before a group's first window. Each call gives a new one, if it can be changed. */
  S init();

  /** The results for one window, and the state for the group's next. */
  Result<S> apply(Window window, S state);

  /**
   * True if the results do not depend on where windows are cut. Rows then wait a second at most for
   * their window to fill, and several windows may be passed as one.
   */
  default boolean rowWise() {
    return false;
  }

  /**
   * True if a row may come after later ones of its group. Such a row is otherwise rejected, so that
   * the function sees time only go forward.
   */
  default boolean takesLateRows() {
    return false;
  }

  /**
   * True if a row window that is not full should wait for the next scheduled run, as an open time
   * window does. Otherwise it runs where the input ends for now.
   */
  default boolean wantsWholeWindows() {
    return false;
  }

  /** The columns that the function reads. Declaring them spares parsing the others. */
  default Columns columns() {
    return Columns.all();
  }

  /**
   * The function to run in this one's place, which by default is this one. It is asked for once at
   * each start, before the first row, so it is the place to read a file or to refuse a mistake. Its
   * state may be of another type.
   */
  default StreamFunction<?> prepare(StepContext context) {
    return this;
  }

  /**
   * The columns of the results for windows with these columns, if they are known beforehand. A
   * mistake in a later step is then found before the first row.
   */
  default Optional<Schema> resultSchema(Schema input) {
    return Optional.empty();
  }

  /** The outputs that the function may {@linkplain Window#write write to}. A run must have each. */
  default Set<String> namedOutputs() {
    return Set.of();
  }

  /** The inputs whose rows come first among those of one time. A run must have each. */
  default Set<String> leadingInputs() {
    return Set.of();
  }

  /** The files that the function reads, which a run then refuses to write over. */
  default Set<String> filesRead() {
    return Set.of();
  }

  /** Windows to cut from the rows before this function gets them, as the step "window" asks for. */
  default Optional<Windows> windows() {
    return Optional.empty();
  }

  /**
   * True if a late row is of no use, as a repeat of one that the function has had. It is then
   * dropped, and not rejected. Only a step that follows none but stateless row-wise built-ins is
   * asked.
   */
  default boolean dropsLateRow(Row row, S state) {
    return false;
  }
}
