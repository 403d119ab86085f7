package dev.tidetable.function;

import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;

/**
 * A function of a window that needs only a partial result, and not the rows. Its windows then hold
 * no rows, and overlapping ones share their work.
 *
 * <p>Rows may be added in parts of any size, so the result must not depend on where they are cut.
 *
 * @param <P> the partial result, made of what a {@linkplain StreamFunction state} can be
 */
public interface Aggregate<P> extends StatelessFunction {
  /** The partial result of no rows. Each call gives a new one, if it can be changed. */
  P empty();

  /**
   * The partial result with more rows, which are later than those that it has. It may be changed in
   * place.
   */
  P add(P partial, Timetable rows);

  /** The partial result of two runs of rows. It must change neither, since both are used again. */
  P merge(P earlier, P later);

  /**
   * The results for a window, built on {@link Window#summary}. It must not change the partial
   * result, nor count on the window's rows: only a window that never had any is sure to show its
   * columns.
   */
  Timetable finish(Window window, P partial);

  /**
   * True if {@link #add} also takes rows that are earlier than some that it has. Otherwise a row
   * that comes late for an open time window may find that the later ones are added, and be
   * rejected.
   */
  default boolean addsInAnyOrder() {
    return false;
  }

  @Override
  default Timetable apply(Window window) {
    return finish(window, window.isEmpty() ? empty() : add(empty(), window));
  }

  /** True by default: a result of fewer rows would look like the others. */
  @Override
  default boolean wantsWholeWindows() {
    return true;
  }
}
