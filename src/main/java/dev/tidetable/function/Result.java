package dev.tidetable.function;

import dev.tidetable.table.Timetable;
import java.util.Objects;

/**
 * What a function gives for one window.
 *
 * @param table the result rows, which may be none
 * @param state the state for the group's next window
 * @param <S> the type of the state
 */
public record Result<S>(Timetable table, S state) {
  /** Neither part may be null. */
  public Result {
    Objects.requireNonNull(table, "the result table is null; return Timetable.empty() for no rows");
    Objects.requireNonNull(state, "the next state is null");
  }

  /** The result rows, and the next state. */
  public static <S> Result<S> of(Timetable table, S state) {
    return new Result<>(table, state);
  }
}
