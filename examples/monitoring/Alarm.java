import dev.tidetable.function.Result;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.Row;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.TimetableBuilder;
import dev.tidetable.table.Window;
import java.util.Map;

/** Raises an alarm above {@code on}, clears it below {@code off}, and reports each change. */
public record Alarm(String column, double on, double off) implements StreamFunction<Alarm.State> {
  record State(boolean raised) {}

  @Override
  public State init() {
    return new State(false);
  }

  @Override
  public Result<State> apply(Window window, State state) {
    TimetableBuilder changes = Timetable.builder();
    for (Row row : window) {
      double level = row.getDouble(column);
      if (state.raised() ? level < off : level > on) {
        state = new State(!state.raised());
        changes.row(row.time(), Map.of("raised", state.raised()));
      }
    }
    return Result.of(changes.build(), state);
  }
}
