package dev.tidetable.internal.format.json.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.internal.format.json.JsonEncoder;
import dev.tidetable.internal.format.lines.ParallelPrinter;
import dev.tidetable.internal.format.lines.TextWriter;
import dev.tidetable.internal.io.ByteSink;
import dev.tidetable.table.Timetable;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;

/** Writes JSON Lines, or one array with an object on each line. */
final class JsonWriter implements TextWriter {
  private final ZoneId zone;
  private final boolean isArray;
  private final ParallelPrinter printer;
  private boolean anyRow;

  JsonWriter(OutputStream out, ZoneId zone, boolean isArray) {
    this.zone = zone;
    this.isArray = isArray;
    this.printer = new ParallelPrinter(out, this::prepare);
  }

  @Override
  public void write(Timetable table) {
    printer.add(table);
  }

  @Override
  public void flush() {
    printer.flush();
  }

  @Override
  public void commit() {
    printer.print();
    printer.put(ending());
    printer.flush();
  }

  @Override
  public void close() {
    printer.close();
  }

  @Override
  public byte[] ending() {
    return (!isArray ? "" : anyRow ? "\n]\n" : "[]\n").getBytes(UTF_8);
  }

  @Override
  public boolean isEmptyTable(String start) {
    return start.isEmpty() || (isArray && start.strip().equals("[]"));
  }

  @Override
  public boolean canGoOnAfter(String start) {
    return start.startsWith((isArray ? "[\n" : "") + "{\"timestamp\":");
  }

  @Override
  public void goOnAfter(InputStream earlier) {
    anyRow = true;
  }

  @Override
  public byte[] reopen(byte[] tail) {
    if (!isArray) {
      return TextWriter.super.reopen(tail);
    }
    int bracket = withoutSpace(tail, tail.length) - 1;
    return Arrays.copyOf(tail, withoutSpace(tail, bracket));
  }

  private Runnable prepare(List<Timetable> tables, ByteSink text) {
    boolean first = !anyRow;
    anyRow |= !tables.isEmpty();
    return () -> print(tables, first, text);
  }

  private void print(List<Timetable> tables, boolean first, ByteSink text) {
    JsonEncoder encoder = JsonEncoder.forFile(zone);
    for (Timetable table : tables) {
      for (int row = 0; row < table.rowCount(); row++) {
        if (isArray) {
          text.put(first && text.size() == 0 ? '[' : ',').put('\n');
        }
        encoder.encode(table, row, text);
        if (!isArray) {
          text.put('\n');
        }
      }
    }
  }

  private static int withoutSpace(byte[] text, int end) {
    int at = end;
    while (at > 0 && Character.isWhitespace(text[at - 1])) {
      at--;
    }
    return at;
  }
}
