package dev.tidetable.builtin;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.time.Instant;
import java.util.Optional;

/**
 * A function that also takes a window with no rows, whose results then show its columns.
 *
 * @param <S> the state
 */
interface Builtin<S> extends StreamFunction<S> {
  @Override
  default Optional<Schema> resultSchema(Schema input) {
    Timetable blankRow = Timetable.builder().times(Instant.EPOCH).build().conform(input);
    Window none = Window.of(blankRow).withRows(blankRow.first(0)).withListener(new Deaf());
    return Optional.of(apply(none, init()).table().schema());
  }

  /** A window with no rows gives nothing worth hearing. */
  final class Deaf implements Window.Listener {
    @Override
    public void notice(String message) {}

    @Override
    public void write(String output, Timetable rows) {}
  }
}
