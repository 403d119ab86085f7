package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.internal.builtin.Elapsed;
import dev.tidetable.internal.builtin.Repeats;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Row;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.util.List;

/** Drops the rows that repeat an earlier one. */
@Description(
    value = "Drops the rows that repeat an earlier one.",
    result =
        "The input, without each row that agrees in `by` with one that was kept at most `within`"
            + " before it. 3 and 3.0 agree, and so do missing cells, but a row with no value in any"
            + " of `by` is always kept. A repeat that comes late is dropped too, and not rejected.",
    example = "by=id within=10m --group-by symbol")
public record Dedupe(
    @Parameter(
            value = "the columns to compare; by default `timestamp` and all the others",
            optional = true)
        List<String> by,
    @Parameter(value = "how long a row is remembered", orElse = "1h") Duration within)
    implements Builtin<Repeats.State> {
  /** Checks the parameters. */
  public Dedupe {
    by = Checks.columnNames("by", by);
    Elapsed.check("within", within);
  }

  /** Compares these columns, or with none the time and all columns, for an hour. */
  public Dedupe(String... by) {
    this(List.of(by), Duration.ofHours(1));
  }

  /** The same, remembering each row for this long. */
  public Dedupe within(Duration time) {
    return new Dedupe(by, time);
  }

  @Override
  public Repeats.State init() {
    return Repeats.NONE;
  }

  @Override
  public Result<Repeats.State> apply(Window window, Repeats.State state) {
    return repeats().remove(window, state);
  }

  @Override
  public boolean dropsLateRow(Row row, Repeats.State state) {
    return repeats().knows(row, state);
  }

  @Override
  public boolean rowWise() {
    return true;
  }

  @Override
  public Columns columns() {
    return Checks.reading(Columns.all(), by);
  }

  private Repeats repeats() {
    return new Repeats(by, within.toNanos());
  }
}
