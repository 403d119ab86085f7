package dev.tidetable.internal.rows;

import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The binary form of a table: for the shuffle, for sorting on disk and for stored state. Savepoints
 * hold it, so a change needs a new state format version. An instance serves one thread.
 *
 * <p>Little-endian: the row and column counts; each column's name and type letter; the times; then
 * each column's cells. A text that repeats may be written as the number of an earlier row.
 */
public final class TableCodec {
  private static final String TYPE_LETTERS = "LDBST";
  private static final List<ColumnType> TYPES =
      List.of(
          ColumnType.LONG, ColumnType.DOUBLE, ColumnType.BOOLEAN, ColumnType.TEXT, ColumnType.TIME);
  private static final int MISSING = -1;
  private static final int AS_ABOVE = -2;

  /** Counts down from here for the rows after the first. */
  private static final int AS_FIRST_ROW = -3;

  private static final int LONGEST_REPEAT = 48;
  private static final int REPEAT_BITS = 12;

  private final int[] rowOfHash = new int[1 << REPEAT_BITS];

  private ByteBuffer out = allocate(1024);
  private char[] chars = new char[64];
  private Schema lastSchema = Schema.EMPTY;

  /** Starts a new message. The buffer that {@link #finish} last gave is used again. */
  public TableCodec start() {
    out.clear();
    return this;
  }

  /** All that was put since {@link #start}: the buffer's array from 0 to its limit. */
  public ByteBuffer finish() {
    return out.flip();
  }

  /** A buffer to read a message from. */
  public static ByteBuffer wrap(byte[] bytes, int offset, int length) {
    return ByteBuffer.wrap(bytes, offset, length).order(ByteOrder.LITTLE_ENDIAN);
  }

  public TableCodec putInt(int value) {
    reserve(Integer.BYTES).putInt(value);
    return this;
  }

  public TableCodec putLong(long value) {
    reserve(Long.BYTES).putLong(value);
    return this;
  }

  public TableCodec putBytes(byte[] bytes) {
    reserve(Integer.BYTES + (long) bytes.length).putInt(bytes.length).put(bytes);
    return this;
  }

  /** Text as its UTF-16 units, one byte each if all fit, so that any string comes back the same. */
  public TableCodec putText(String text) {
    int length = text.length();
    ByteBuffer buffer = reserve(Integer.BYTES + 2L * length);
    int start = buffer.position();
    byte[] bytes = buffer.array();
    int allBits = 0;
    for (int i = 0; i < length; i++) {
      char unit = text.charAt(i);
      allBits |= unit;
      bytes[start + Integer.BYTES + i] = (byte) unit;
    }
    if (allBits <= 0xff) {
      buffer.putInt(length << 1).position(start + Integer.BYTES + length);
    } else {
      buffer.putInt(length << 1 | 1);
      for (int i = 0; i < length; i++) {
        buffer.putChar(text.charAt(i));
      }
    }
    return this;
  }

  public TableCodec putBatch(Batch batch) {
    putTable(batch.rows());
    putLongs(LongBuffer.wrap(batch.places()));
    return this;
  }

  public TableCodec putTable(Timetable table) {
    Schema schema = table.schema();
    putInt(table.rowCount()).putInt(schema.size());
    for (int i = 0; i < schema.size(); i++) {
      putText(schema.name(i));
      reserve(1).put((byte) TYPE_LETTERS.charAt(TYPES.indexOf(schema.type(i))));
    }
    putCells(table.times());
    for (int i = 0; i < schema.size(); i++) {
      if (table.column(i) instanceof PrimitiveColumn primitives) {
        putCells(primitives);
      } else {
        putCells((TextColumn) table.column(i));
      }
    }
    return this;
  }

  public static byte[] getBytes(ByteBuffer in) {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return bytes;
  }

  public String getText(ByteBuffer in) {
    return getText(in, in.getInt());
  }

  public Batch getBatch(ByteBuffer in) {
    Timetable rows = getTable(in);
    long[] places = new long[rows.rowCount()];
    nextLongs(in, places.length).get(places);
    return new Batch(rows, places);
  }

  public Timetable getTable(ByteBuffer in) {
    int rowCount = in.getInt();
    Schema schema = getSchema(in);
    TimeColumn times = (TimeColumn) getPrimitives(in, ColumnType.TIME, rowCount);
    List<Column> columns = new ArrayList<>(schema.size());
    for (int i = 0; i < schema.size(); i++) {
      ColumnType type = schema.type(i);
      columns.add(
          type == ColumnType.TEXT ? getTexts(in, rowCount) : getPrimitives(in, type, rowCount));
    }
    return Timetable.of(times, schema, columns);
  }

  private void putCells(PrimitiveColumn column) {
    int size = column.size();
    boolean masked = column.mayHaveMissing();
    reserve(1).put((byte) (masked ? 1 : 0));
    putLongs(column.bits());
    ByteBuffer buffer = reserve(size);
    for (int row = 0; masked && row < size; row++) {
      buffer.put((byte) (column.isMissing(row) ? 1 : 0));
    }
  }

  private void putLongs(LongBuffer values) {
    nextLongs(reserve((long) Long.BYTES * values.remaining()), values.remaining()).put(values);
  }

  /** A view of the buffer's next longs, which it then passes. */
  private static LongBuffer nextLongs(ByteBuffer buffer, int count) {
    LongBuffer view = buffer.asLongBuffer().limit(count);
    buffer.position(buffer.position() + Long.BYTES * count);
    return view;
  }

  private void putCells(TextColumn column) {
    String above = null;
    for (int row = 0; row < column.size(); row++) {
      String text = column.get(row);
      if (text == null) {
        putInt(MISSING);
      } else if (text.equals(above)) {
        putInt(AS_ABOVE);
      } else {
        int earlier = earlierRow(column, row, text);
        if (earlier < 0) {
          putText(text);
        } else {
          putInt(AS_FIRST_ROW - earlier);
        }
        above = text;
      }
    }
  }

  /** A row before this one with the same short text, if one is remembered, or -1. */
  private int earlierRow(TextColumn column, int row, String text) {
    if (text.length() > LONGEST_REPEAT) {
      return -1;
    }
    int slot = (text.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - REPEAT_BITS);
    int earlier = rowOfHash[slot];
    rowOfHash[slot] = row;
    // What other columns left there does no harm, as the text is compared.
    return earlier < row && text.equals(column.get(earlier)) ? earlier : -1;
  }

  private Schema getSchema(ByteBuffer in) {
    int size = in.getInt();
    List<String> names = new ArrayList<>(size);
    List<ColumnType> types = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      names.add(getText(in));
      types.add(TYPES.get(TYPE_LETTERS.indexOf(in.get())));
    }
    // Tables that share one schema object take less room, and compare schemas at no cost.
    Schema schema = Schema.of(names, types);
    if (!schema.equals(lastSchema)) {
      lastSchema = schema;
    }
    return lastSchema;
  }

  private static Column getPrimitives(ByteBuffer in, ColumnType type, int size) {
    boolean masked = in.get() != 0;
    LongBuffer bits = nextLongs(in, size);
    ColumnBuilder builder = new ColumnBuilder(type, size);
    if (!masked) {
      return builder.addBits(bits).build();
    }
    for (int row = 0; row < size; row++) {
      if (in.get() != 0) {
        builder.addMissing();
      } else {
        builder.addBits(bits.get(row));
      }
    }
    return builder.build();
  }

  private Column getTexts(ByteBuffer in, int size) {
    @Nullable String[] texts = new String[size];
    @Nullable String above = null;
    for (int row = 0; row < size; row++) {
      int header = in.getInt();
      if (header >= 0) {
        above = getText(in, header);
      } else if (header <= AS_FIRST_ROW) {
        above = texts[AS_FIRST_ROW - header];
      }
      texts[row] = header == MISSING ? null : above;
    }
    return TextColumn.of(texts);
  }

  private String getText(ByteBuffer in, int header) {
    int length = header >>> 1;
    if ((header & 1) == 0) {
      int start = in.position();
      in.position(start + length);
      return new String(in.array(), in.arrayOffset() + start, length, StandardCharsets.ISO_8859_1);
    }
    if (chars.length < length) {
      chars = new char[length];
    }
    for (int i = 0; i < length; i++) {
      chars[i] = in.getChar();
    }
    return new String(chars, 0, length);
  }

  private ByteBuffer reserve(long more) {
    if (out.remaining() < more) {
      long needed = out.position() + more;
      out = allocate(Math.toIntExact(needed + Math.min(needed, 1 << 24))).put(out.flip());
    }
    return out;
  }

  private static ByteBuffer allocate(int capacity) {
    return ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
  }
}
