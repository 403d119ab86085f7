package dev.tidetable.builtin;

import dev.tidetable.internal.connector.file.FileEndpoint;
import dev.tidetable.internal.connector.file.FileInput;
import dev.tidetable.internal.format.cells.TimeColumns;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.TableCodec;
import dev.tidetable.internal.spi.Progress;
import dev.tidetable.internal.text.Amounts;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.io.File;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The table of a {@link Lookup}, in a form that can be sent to Flink's tasks. */
final class LookupFile implements Serializable {
  private static final int MOST_BYTES = 16_000_000;
  private static final int MOST_ROWS = 500_000;
  private static final Pattern RUN_OPTION = Pattern.compile(" --(?!zone)\\w");
  private static final long serialVersionUID = 1;

  private final String name;
  private final String[] keys;
  private final ReadOptions options;
  private final byte[] table;

  private LookupFile(String name, List<String> keys, ReadOptions options, Timetable rows) {
    this.name = name;
    this.keys = keys.toArray(new String[0]);
    this.options = options;
    ByteBuffer bytes = new TableCodec().start().putTable(rows).finish();
    table = Arrays.copyOf(bytes.array(), bytes.limit());
  }

  /** The keys are read as they are written, since it is the input that says what they mean. */
  static LookupFile read(String name, List<String> keys, List<String> text, ReadOptions options) {
    File file = new File(name);
    if (!file.isFile()) {
      throw new TidetableException(
          "cannot read "
              + name
              + ": "
              + (file.exists() ? "it is not a plain file" : "there is no such file"));
    }
    if (file.length() > MOST_BYTES) {
      throw tooLarge(name, "16 MB");
    }
    Columns columns = Columns.all();
    for (String column : Stream.concat(keys.stream(), text.stream()).toList()) {
      columns = columns.text(column);
    }
    try (FileInput input = open(name, columns, options)) {
      if (input.rowCount() > MOST_ROWS) {
        throw tooLarge(name, Amounts.of(MOST_ROWS, "row"));
      }
      if (input.schema().size() == 0) {
        throw new TidetableException(name + " is empty");
      }
      List<Timetable> parts = new ArrayList<>(List.of(Timetable.empty().conform(input.schema())));
      for (Batch batch = input.next(); batch != null; batch = input.next()) {
        parts.add(batch.rows());
      }
      return new LookupFile(name, keys, options, Timetable.concat(parts));
    }
  }

  private static FileInput open(String name, Columns columns, ReadOptions options) {
    try {
      return FileInput.open(
          name,
          InputStream.nullInputStream(),
          options.withTime(TimeColumns.NO_NAME),
          columns,
          null,
          Progress.NONE);
    } catch (TidetableException e) {
      if (!RUN_OPTION.matcher(String.valueOf(e.getMessage())).find()) {
        throw e;
      }
      throw new TidetableException(
          e.getMessage()
              + "\n"
              + "Those options are for the run's inputs. For this file, give lookup encoding=,"
              + " decimal= or text=COLUMNS",
          e);
    }
  }

  private static TidetableException tooLarge(String name, String limit) {
    return new TidetableException(
        name
            + " is past the limit of "
            + limit
            + " for a table that every worker holds. Leave out rows or columns, or give its rows a"
            + " time and join it with asof");
  }

  String name() {
    return name;
  }

  /** What goes before the name of a column that the input has too. */
  String prefix() {
    return new FileEndpoint(name, options, null, false).inputName() + ".";
  }

  List<String> keys() {
    return List.of(keys);
  }

  TimeParser timeParser() {
    return new TimeParser(options);
  }

  /** Unpacks them anew. */
  Timetable rows() {
    return new TableCodec().getTable(TableCodec.wrap(table, 0, table.length));
  }
}
