package dev.tidetable.internal.format.csv;

import dev.tidetable.internal.format.lines.ParallelPrinter;
import dev.tidetable.internal.format.lines.TextWriter;
import dev.tidetable.internal.io.ByteSink;
import dev.tidetable.internal.spi.FileFormat.Destination;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes a header and rows. Only a file, which can be mended, takes a column after its header. */
final class CsvWriter implements TextWriter {
  private final char delimiter;
  private final ZoneId zone;
  private final Destination to;
  private final ParallelPrinter printer;

  // The columns, and how many of them the header that was sent has.
  private List<String> names = List.of();
  private Schema lastSchema = Schema.EMPTY;
  private int headerSize = -1;

  CsvWriter(OutputStream out, char delimiter, ZoneId zone, Destination to) {
    this.delimiter = delimiter;
    this.zone = zone;
    this.to = to;
    this.printer = new ParallelPrinter(out, this::prepare);
  }

  @Override
  public void write(Timetable table) {
    if (!table.schema().equals(lastSchema)) {
      addColumns(table.schema());
    }
    printer.add(table);
  }

  @Override
  public void flush() {
    // A header that has no columns yet can wait for some.
    if (!names.isEmpty()) {
      printer.print();
    }
    printer.flush();
  }

  @Override
  public void commit() {
    printer.print();
    printer.flush();
  }

  @Override
  public void close() {
    printer.close();
  }

  @Override
  public boolean needsMending() {
    return headerSize >= 0 && headerSize < names.size();
  }

  @Override
  public void mend(InputStream written, OutputStream mended) throws IOException {
    new WrittenCsv(delimiter).widen(written, names, mended);
    headerSize = names.size();
  }

  @Override
  public boolean canGoOnAfter(String start) {
    return start.matches("(?s)timestamp[" + delimiter + "\r\n].*");
  }

  @Override
  public void goOnAfter(InputStream earlier) throws IOException {
    names = new WrittenCsv(delimiter).names(earlier);
    headerSize = names.size();
    if (Set.copyOf(names).size() < names.size()) {
      throw new TidetableException("its header has a name twice");
    }
  }

  /** The bytes of a binary key are written as they are, and Latin-1 takes any. */
  @Override
  public Charset charsetToCheck() {
    return StandardCharsets.ISO_8859_1;
  }

  private void addColumns(Schema schema) {
    List<String> all = new ArrayList<>(schema.names());
    all.removeAll(new HashSet<>(names));
    if (!all.isEmpty() && headerSize >= 0 && to != Destination.FILE) {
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

  private Runnable prepare(List<Timetable> tables, ByteSink text) {
    if (headerSize < 0) {
      cellPrinter().header(names, text);
      headerSize = names.size();
    }
    List<String> columns = names;
    return () -> {
      CsvPrinter cells = cellPrinter();
      for (Timetable table : tables) {
        cells.rows(table, columns, text);
      }
    };
  }

  private CsvPrinter cellPrinter() {
    return new CsvPrinter(delimiter, zone, to == Destination.TERMINAL);
  }
}
