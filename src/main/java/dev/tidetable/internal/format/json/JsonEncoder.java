package dev.tidetable.internal.format.json;

import dev.tidetable.internal.format.time.TimeFormatter;
import dev.tidetable.internal.io.ByteSink;
import dev.tidetable.internal.io.CellText;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.DoubleArrayColumn;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes rows as flat JSON objects. An instance serves one thread. */
public final class JsonEncoder {
  private static final int ROW_TIMES = -1;
  private static final byte[] NULL = "null".getBytes(StandardCharsets.UTF_8);
  private static final byte[] TRUE = "true".getBytes(StandardCharsets.UTF_8);
  private static final byte[] FALSE = "false".getBytes(StandardCharsets.UTF_8);

  /** One field of every object. Its label is all that stands between two values. */
  private static final class Slot {
    private final byte[] label;
    private final int position;
    private final ColumnType type;
    private final TimeFormatter times;
    private Column column = Timetable.empty().times();

    Slot(byte[] label, int position, ColumnType type, TimeFormatter times) {
      this.label = label;
      this.position = position;
      this.type = type;
      this.times = times;
    }
  }

  private final Envelope envelope;
  private final ZoneId zone;
  private final @Nullable String timeField;
  private @Nullable Schema schema;
  private Slot[] slots = {};
  private @Nullable Timetable bound;

  private JsonEncoder(Envelope envelope, ZoneId zone, @Nullable String timeField) {
    this.envelope = envelope;
    this.zone = zone;
    this.timeField = timeField;
  }

  /** For JSON Lines: {@code timestamp} first, then every column under its own name. */
  public static JsonEncoder forFile(ZoneId zone) {
    return new JsonEncoder(Envelope.FILE, zone, Timetable.TIMESTAMP);
  }

  /**
   * For a record's value: every column but {@code key}, after the row's time if {@code timeField}
   * names a field for it. The columns {@code body.key} and {@code body.timestamp} get back the
   * names that they had in a body.
   */
  public static JsonEncoder forRecord(ZoneId zone, @Nullable String timeField) {
    return new JsonEncoder(Envelope.RECORD, zone, timeField);
  }

  /** Adds one row to {@code out}, with no line end. */
  @SuppressWarnings(
      "ReferenceEquality") // Comparing the tables' cells would cost more than binding.
  public void encode(Timetable table, int row, ByteSink out) {
    if (table != bound) {
      bind(table);
    }
    if (slots.length == 0) {
      out.put('{');
    }
    for (Slot slot : slots) {
      out.put(slot.label);
      if (CellText.isMissing(slot.column, row)) {
        out.put(NULL);
      } else {
        putCell(slot, row, out);
      }
    }
    out.put('}');
  }

  private static ByteSink putCell(Slot slot, int row, ByteSink out) {
    Column column = slot.column;
    return switch (slot.type.kind()) {
      case LONG -> out.putLong(bits(column, row));
      case DOUBLE -> CellText.putJson(Double.longBitsToDouble(bits(column, row)), out);
      case DECIMAL -> CellText.put((DecimalColumn) column, row, out);
      case BOOLEAN -> out.put(bits(column, row) == 0 ? FALSE : TRUE);
      case TEXT -> {
        putString(Objects.requireNonNull(((TextColumn) column).get(row)), out);
        yield out;
      }
      case TIME -> {
        slot.times.format(bits(column, row), out.put('"'));
        yield out.put('"');
      }
      case DOUBLE_ARRAY -> CellText.putJson(((DoubleArrayColumn) column).view(row), out);
    };
  }

  private static long bits(Column column, int row) {
    return ((PrimitiveColumn) column).bits(row);
  }

  /**
   * Adds a string in quotes. Jackson's own encoder would refuse the lone surrogates of a binary
   * key, and would pass the controls above 0x7e that a terminal obeys.
   */
  static void putString(String text, ByteSink out) {
    out.put('"');
    int from = 0;
    for (int at = 0; at < text.length(); at++) {
      char unit = text.charAt(at);
      boolean printableAscii = unit >= ' ' && unit < 0x7f;
      if (printableAscii ? unit == '"' || unit == '\\' : mustEscape(text, at)) {
        out.putUtf8(text.substring(from, at)).putUtf8(escape(unit));
        from = at + 1;
      }
    }
    out.putUtf8(from == 0 ? text : text.substring(from)).put('"');
  }

  private static boolean mustEscape(String text, int at) {
    char unit = text.charAt(at);
    if (Character.isHighSurrogate(unit)) {
      return at + 1 == text.length() || !Character.isLowSurrogate(text.charAt(at + 1));
    }
    if (Character.isLowSurrogate(unit)) {
      return at == 0 || !Character.isHighSurrogate(text.charAt(at - 1));
    }
    return Character.isISOControl(unit);
  }

  private static String escape(char unit) {
    return switch (unit) {
      case '"' -> "\\\"";
      case '\\' -> "\\\\";
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u" + Integer.toHexString(0x10000 | unit).substring(1);
    };
  }

  void bind(Timetable table) {
    if (!table.schema().equals(schema)) {
      slots = slotsFor(table.schema());
      schema = table.schema();
    }
    for (Slot slot : slots) {
      slot.column = slot.position == ROW_TIMES ? table.times() : table.column(slot.position);
    }
    bound = table;
  }

  private Slot[] slotsFor(Schema columns) {
    List<Slot> all = new ArrayList<>();
    if (timeField != null) {
      addSlot(all, timeField, ROW_TIMES, ColumnType.TIME);
    }
    for (int position = 0; position < columns.size(); position++) {
      String name = columns.name(position);
      if (envelope == Envelope.RECORD && name.equals(Timetable.KEY)) {
        continue;
      }
      if (name.equals(timeField)) {
        throw new TidetableException(
            "--out-time " + Grid.quoted(name) + " is also a column; give the time another name");
      }
      String field = envelope.fieldOf(name);
      addSlot(all, field.equals(timeField) ? name : field, position, columns.type(position));
    }
    return all.toArray(new Slot[0]);
  }

  private void addSlot(List<Slot> all, String field, int position, ColumnType type) {
    ByteSink label = new ByteSink(field.length() + 4).put(all.isEmpty() ? '{' : ',');
    putString(field, label);
    all.add(new Slot(label.put(':').toByteArray(), position, type, new TimeFormatter(zone)));
  }
}
