package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.Result;
import dev.tidetable.function.StepContext;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Joins each row with the latest row of another input. */
@Description(
    value = "Joins each row with the latest row of another input.",
    result =
        "Each row of the other inputs, with the cells of its group's latest row of `with` at or"
            + " before it, or missing cells. Of rows with one time, the last counts. A name that"
            + " another input has too becomes `quotes.price`. The group's columns and `key` are not"
            + " repeated.",
    example = "with=quotes tolerance=5s --group-by symbol --in trades.csv --in quotes.csv")
public record Asof(
    @Parameter("the name of the input to take cells from") String with,
    @Parameter(
            name = "columns",
            value = "which of its columns, by default all; `timestamp` is the match's time",
            optional = true)
        List<String> names,
    @Parameter(value = "how much older a match may be, at most", optional = true)
        @Nullable Duration tolerance)
    implements StreamFunction<Asof.State> {
  /**
   * What a group remembers.
   *
   * @param latest its latest row of {@code with}, if it has had one
   * @param claimed no rows, and the columns that its other rows have turned out to have
   */
  public record State(@Nullable Timetable latest, @Nullable Timetable claimed) {}

  /** Checks the parameters. */
  public Asof {
    names = Checks.columnNames("columns", names);
    if (with.isEmpty()) {
      throw new UsageException("with needs the name of an input, as in --in NAME=STREAM");
    }
    if (tolerance != null && tolerance.isNegative()) {
      throw new UsageException("tolerance cannot be negative");
    }
  }

  /** Takes all columns of that input, however old its latest row is. */
  public Asof(String with) {
    this(with, List.of(), null);
  }

  /** The same join, of only these columns. */
  public Asof only(String... columns) {
    return new Asof(with, List.of(columns), tolerance);
  }

  /** The same join, with no match that is older than this. */
  public Asof within(Duration age) {
    return new Asof(with, names, age);
  }

  @Override
  public State init() {
    return new State(null, null);
  }

  /** A run calls what {@link #prepare} gives instead. Here only the rows tell whose a column is. */
  @Override
  public Result<State> apply(Window window, State state) {
    return prepare(Checks.noRun(window)).apply(window, state);
  }

  @Override
  public StreamFunction<State> prepare(StepContext context) {
    return new Prepared(this, AsofSides.of(this, context));
  }

  @Override
  public boolean rowWise() {
    return true;
  }

  @Override
  public Columns columns() {
    return Checks.reading(Columns.all(), names);
  }

  @Override
  public Set<String> leadingInputs() {
    return Set.of(with);
  }

  private static final class Prepared implements Builtin<State> {
    private static final long serialVersionUID = 1;

    private final Asof asof;
    private final AsofSides sides;
    private transient volatile @Nullable AsofJoin join;

    Prepared(Asof asof, AsofSides sides) {
      this.asof = asof;
      this.sides = sides;
    }

    @Override
    public State init() {
      return asof.init();
    }

    @Override
    public Result<State> apply(Window window, State state) {
      AsofJoin known = join;
      if (known == null) {
        known = new AsofJoin(asof, sides);
        join = known;
      }
      return known.apply(window, state);
    }

    @Override
    public boolean rowWise() {
      return true;
    }

    @Override
    public Columns columns() {
      return asof.columns();
    }

    @Override
    public Set<String> leadingInputs() {
      return asof.leadingInputs();
    }
  }
}
