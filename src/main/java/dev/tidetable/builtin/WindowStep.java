package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.function.Windows;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.Optional;

/** Cuts the rows into windows where it stands, for the steps after it. */
@Description(
    value = "Cuts the rows into windows where it stands, for the steps after it.",
    result =
        "Its input. The parameters are the options of [windows](windows.md), and one of `rows`,"
            + " `duration` and `session` is needed. Of the run's own options it takes only `--zone`"
            + " and `--close-after`.",
    example = "duration=1mo then stats column=kwh")
public record WindowStep(Windows cut)
    implements StatelessFunction, Builtin<StatelessFunction.NoState> {
  @Override
  public Timetable apply(Window window) {
    return window;
  }

  @Override
  public Optional<Windows> windows() {
    return Optional.of(cut);
  }

  @Override
  public boolean rowWise() {
    return true;
  }

  /** A late row would change the windows, which may have run. */
  @Override
  public boolean takesLateRows() {
    return false;
  }
}
