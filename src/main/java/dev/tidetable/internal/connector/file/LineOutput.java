package dev.tidetable.internal.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.internal.format.csv.CsvPrinter;
import dev.tidetable.internal.format.csv.WrittenCsv;
import dev.tidetable.internal.format.json.JsonEncoder;
import dev.tidetable.internal.io.Background;
import dev.tidetable.internal.io.ByteSink;
import dev.tidetable.internal.rows.Batches;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** Writes CSV, TSV, JSON Lines or JSON, and prints the rows on every core. */
final class LineOutput implements SinkWriter {
  private static final int TASK_WEIGHT = 1 << 19;

  private final OutputStream out;
  private final TextFormat format;
  private final ZoneId zone;
  private final boolean terminal;
  private final boolean takesLateColumns;
  private final Background<ByteSink> printing = new Background<>();
  private final ArrayDeque<ByteSink> spare = new ArrayDeque<>();
  private List<Timetable> waiting = new ArrayList<>();
  private long waitingWeight;
  private boolean anyRow;

  // The columns of a CSV file, and how many of them the header that was sent has.
  private List<String> names = List.of();
  private Schema lastSchema = Schema.EMPTY;
  private int headerSize = -1;

  /**
   * With {@code takesLateColumns}, rows may be longer than the header, and {@link #mend} is due.
   */
  LineOutput(
      OutputStream out,
      TextFormat format,
      ZoneId zone,
      boolean terminal,
      boolean takesLateColumns) {
    this.out = out;
    this.format = format;
    this.zone = zone;
    this.terminal = terminal;
    this.takesLateColumns = takesLateColumns;
  }

  @Override
  public void write(Timetable table) {
    if (format.isDelimited() && !table.schema().equals(lastSchema)) {
      addColumns(table.schema());
    }
    if (!table.isEmpty()) {
      enqueue(table);
    }
  }

  @Override
  public void flush() {
    // A header that has no columns yet can wait for some.
    if (!waiting.isEmpty() || !names.isEmpty()) {
      print();
    }
    try {
      while (!printing.isEmpty()) {
        send(printing.take());
      }
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void commit() {
    print();
    ByteSink end = new ByteSink().put(ending());
    printing.add(() -> end);
    flush();
  }

  @Override
  public void close() {
    printing.close();
  }

  /** Whether a column came after the header was written. */
  boolean needsMending() {
    return format.isDelimited() && headerSize >= 0 && headerSize < names.size();
  }

  /** Copies what was written, with the whole header, and empty cells to fill the shorter rows. */
  void mend(InputStream written, OutputStream mended) throws IOException {
    new WrittenCsv(format.delimiter()).widen(written, names, mended);
    headerSize = names.size();
  }

  /** Says that the text so far has rows, or a header with these columns. */
  void goOnAfter(List<String> header) {
    names = header;
    headerSize = header.size();
    anyRow = true;
  }

  /** What has to follow the rows so far. */
  byte[] ending() {
    return (format != TextFormat.JSON ? "" : anyRow ? "\n]\n" : "[]\n").getBytes(UTF_8);
  }

  private void addColumns(Schema schema) {
    List<String> all = new ArrayList<>(schema.names());
    all.removeAll(new HashSet<>(names));
    if (!all.isEmpty() && headerSize >= 0 && !takesLateColumns) {
      flush();
      throw new TidetableException(
          "the new column "
              + Grid.quoted(all.get(0))
              + " came after the header was written; use --format jsonl, or write to a file");
    }
    all.addAll(0, names);
    names = all;
    lastSchema = schema;
  }

  /** Halves a table until its parts are light, so that little text waits to be sent. */
  private void enqueue(Timetable table) {
    long weight = Batches.weight(table);
    int half = table.rowCount() / 2;
    if (weight > 2 * TASK_WEIGHT && half > 0) {
      enqueue(table.slice(0, half));
      enqueue(table.slice(half, table.rowCount()));
      return;
    }
    waiting.add(table);
    waitingWeight += weight;
    if (waitingWeight >= TASK_WEIGHT / 2) {
      print();
    }
  }

  private void print() {
    ByteSink text = spare.isEmpty() ? new ByteSink(1 << 12) : spare.pop().clear();
    if (format.isDelimited() && headerSize < 0) {
      printer().header(names, text);
      headerSize = names.size();
    }
    List<Timetable> tables = waiting;
    List<String> columns = names;
    boolean first = !anyRow;
    anyRow |= !tables.isEmpty();
    waiting = new ArrayList<>();
    waitingWeight = 0;
    printing.add(
        () -> format.isDelimited() ? csv(tables, columns, text) : json(tables, first, text));
    while (printing.isFull()) {
      send(printing.take());
    }
  }

  private void send(ByteSink text) {
    try {
      text.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    spare.push(text);
  }

  private ByteSink csv(List<Timetable> tables, List<String> columns, ByteSink text) {
    CsvPrinter printer = printer();
    for (Timetable table : tables) {
      printer.rows(table, columns, text);
    }
    return text;
  }

  private ByteSink json(List<Timetable> tables, boolean first, ByteSink text) {
    JsonEncoder encoder = JsonEncoder.forFile(zone);
    boolean array = format == TextFormat.JSON;
    for (Timetable table : tables) {
      for (int row = 0; row < table.rowCount(); row++) {
        if (array) {
          text.put(first && text.size() == 0 ? '[' : ',').put('\n');
        }
        encoder.encode(table, row, text);
        if (!array) {
          text.put('\n');
        }
      }
    }
    return text;
  }

  private CsvPrinter printer() {
    return new CsvPrinter(format.delimiter(), zone, terminal);
  }
}
