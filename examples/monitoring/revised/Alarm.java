import dev.tidetable.function.Result;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.Row;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.TimetableBuilder;
import dev.tidetable.table.Window;
import java.util.Map;

/** The alarm after a change: it numbers its reports, for which its state has a new field. */
public record Alarm(String column, double on, double off) implements StreamFunction<Alarm.State> {
  record State(boolean raised, long reports) {}

  @Override
  public State init() {
    return new State(false, 0);
  }

  @Override
  public Result<State> apply(Window window, State state) {
    TimetableBuilder changes = Timetable.builder();
    for (Row row : window) {
      double level = row.getDouble(column);
      if (state.raised() ? level < off : level > on) {
        state = new State(!state.raised(), state.reports() + 1);
        changes.row(row.time(), Map.of("raised", state.raised(), "report", state.reports()));
      }
    }
    return Result.of(changes.build(), state);
  }
}
