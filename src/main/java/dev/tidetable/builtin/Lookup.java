package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.function.StepContext;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds the columns of a table in a file, by a key. */
@Description(
    value = "Adds the columns of a table in a file, by a key.",
    result =
        "The input with the table's other columns, which are missing where no key matches. A name"
            + " that the input has too becomes `limits.high`, after the file. The file is read at"
            + " each start, may have each key once, and at most 16 MB and 500,000 rows.",
    example = "file=limits.csv on=machine")
public record Lookup(
    @Parameter("a CSV or JSON file; it needs no times") String file,
    @Parameter("the columns that must match; `key=machine` if the file has another name for one")
        List<String> on,
    @Parameter(value = "columns of the file to take as they are written", optional = true)
        List<String> text,
    @Parameter(value = "the file's character set, if it is not UTF-8", optional = true)
        @Nullable String encoding,
    @Parameter(value = "its decimal mark, if its numbers do not show it", optional = true)
        @Nullable String decimal)
    implements StatelessFunction {
  /** Checks the names. The file is read only when a run starts. */
  public Lookup {
    on = Checks.columnNames("on", on);
    if (on.isEmpty()) {
      throw new UsageException("on needs the names of the columns that must match");
    }
    text = Checks.columnNames("text", text);
    if (decimal != null && !List.of(".", ",").contains(decimal)) {
      throw new UsageException("decimal must be . or , and not " + Grid.quoted(decimal));
    }
    List<String> own = Checks.columnNames("on", inInput(on));
    List<String> theirs = Checks.columnNames("on", inFile(on));
    if (own.contains(Timetable.TIMESTAMP) || theirs.contains(Timetable.TIMESTAMP)) {
      throw new UsageException(
          "on cannot be timestamp; to join by time, give the file as another --in and use asof");
    }
  }

  /** Matches the file's rows by these columns. */
  public Lookup(Path file, String... on) {
    this(file.toString(), List.of(on), List.of(), null, null);
  }

  /** This reads the file anew. A run calls what {@link #prepare} gives instead. */
  @Override
  public Timetable apply(Window window) {
    return prepare(Checks.noRun(window)).apply(window);
  }

  @Override
  public StatelessFunction prepare(StepContext context) {
    ReadOptions options =
        ReadOptions.DEFAULTS
            .withZone(context.zone())
            .withEncoding(encoding == null ? ReadOptions.DEFAULTS.encoding() : encoding)
            .withDecimal(decimal == null ? null : decimal.charAt(0));
    Prepared prepared =
        new Prepared(
            this, LookupFile.read(file, inFile(on), text, options), context.columns().orElse(null));
    prepared.join().requireMatchable();
    return prepared;
  }

  @Override
  public boolean rowWise() {
    return true;
  }

  @Override
  public Columns columns() {
    return Checks.reading(Columns.all(), inInput(on));
  }

  @Override
  public Set<String> filesRead() {
    return Set.of(file);
  }

  private static List<String> inInput(List<String> on) {
    return on.stream().map(pair -> pair.split("=", 2)[0]).toList();
  }

  private static List<String> inFile(List<String> on) {
    return on.stream().map(pair -> pair.substring(pair.indexOf('=') + 1)).toList();
  }

  /** It holds the table, since a cluster's nodes may not have the file. */
  private static final class Prepared implements StatelessFunction, Builtin<NoState> {
    private static final long serialVersionUID = 1;

    private final Lookup lookup;
    private final LookupFile file;
    private final @Nullable Schema atStart;
    private transient volatile @Nullable LookupJoin join;

    Prepared(Lookup lookup, LookupFile file, @Nullable Schema atStart) {
      this.lookup = lookup;
      this.file = file;
      this.atStart = atStart;
    }

    LookupJoin join() {
      LookupJoin known = join;
      if (known == null) {
        known = new LookupJoin(file, inInput(lookup.on()), atStart);
        join = known;
      }
      return known;
    }

    @Override
    public Timetable apply(Window window) {
      return join().apply(window);
    }

    @Override
    public boolean rowWise() {
      return true;
    }

    @Override
    public Columns columns() {
      return lookup.columns();
    }
  }
}
