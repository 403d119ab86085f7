package dev.tidetable.internal.rows;

import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.DoubleArrayColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The binary form of a table: for the shuffle, for sorting on disk and for stored state. Savepoints
 * hold it, so a change needs a new state format version. An instance serves one thread.
 *
 * <p>Little-endian: the row and column counts; each column's name and type letter; the times; then
 * each column's cells. A text that repeats may be written as the number of an earlier row.
 */
public final class TableCodec {
  /** In place of a letter: the type's name follows. */
  private static final byte NAMED = 'N';

  private static final Map<Byte, ColumnType> BY_LETTER =
      Stream.of(
              ColumnType.LONG,
              ColumnType.DOUBLE,
              ColumnType.BOOLEAN,
              ColumnType.TEXT,
              ColumnType.TIME)
          .collect(Collectors.toUnmodifiableMap(TableCodec::letter, type -> type));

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
      byte letter = letter(schema.type(i));
      reserve(1).put(letter);
      if (letter == NAMED) {
        putText(schema.type(i).toString());
      }
    }
    putCells(table.times());
    for (int i = 0; i < schema.size(); i++) {
      switch (table.column(i)) {
        case PrimitiveColumn primitives -> putCells(primitives);
        case TextColumn texts -> putCells(texts);
        case DecimalColumn decimals -> putCells(decimals);
        case DoubleArrayColumn arrays -> putCells(arrays);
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
          switch (type.kind()) {
            case LONG, DOUBLE, BOOLEAN, TIME -> getPrimitives(in, type, rowCount);
            case TEXT -> getTexts(in, rowCount);
            case DECIMAL -> getDecimals(in, type, rowCount);
            case DOUBLE_ARRAY -> getArrays(in, rowCount);
          });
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

  private static byte letter(ColumnType type) {
    return switch (type.kind()) {
      case LONG -> 'L';
      case DOUBLE -> 'D';
      case BOOLEAN -> 'B';
      case TEXT -> 'S';
      case TIME -> 'T';
      case DECIMAL, DOUBLE_ARRAY -> NAMED;
    };
  }

  /** One scale and a column of longs, or else each cell's scale and digits. */
  private void putCells(DecimalColumn column) {
    LongColumn unscaled = column.unscaled();
    putInt(unscaled == null ? MISSING : column.scaleOfUnscaled());
    if (unscaled != null) {
      putCells(unscaled);
      return;
    }
    for (int row = 0; row < column.size(); row++) {
      BigDecimal cell = column.get(row);
      if (cell == null) {
        putInt(MISSING);
      } else {
        putInt(cell.scale()).putBytes(cell.unscaledValue().toByteArray());
      }
    }
  }

  private void putCells(DoubleArrayColumn column) {
    for (int row = 0; row < column.size(); row++) {
      if (column.isMissing(row)) {
        putInt(MISSING);
      } else {
        DoubleBuffer values = column.view(row);
        int length = values.remaining();
        putInt(length);
        nextDoubles(reserve((long) Double.BYTES * length), length).put(values);
      }
    }
  }

  private static DoubleBuffer nextDoubles(ByteBuffer buffer, int count) {
    DoubleBuffer view = buffer.asDoubleBuffer().limit(count);
    buffer.position(buffer.position() + Double.BYTES * count);
    return view;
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
      byte letter = in.get();
      types.add(
          letter == NAMED
              ? ColumnType.parse(getText(in))
              : Objects.requireNonNull(BY_LETTER.get(letter), "no type has this letter"));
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

  private static Column getDecimals(ByteBuffer in, ColumnType type, int size) {
    int shared = in.getInt();
    if (shared != MISSING) {
      return DecimalColumn.ofUnscaled(
          type, (LongColumn) getPrimitives(in, ColumnType.LONG, size), shared);
    }
    ColumnBuilder builder = new ColumnBuilder(type, size);
    for (int row = 0; row < size; row++) {
      int scale = in.getInt();
      builder.add(scale == MISSING ? null : new BigDecimal(new BigInteger(getBytes(in)), scale));
    }
    return builder.build();
  }

  private static Column getArrays(ByteBuffer in, int size) {
    ColumnBuilder builder = new ColumnBuilder(ColumnType.DOUBLE_ARRAY, size);
    double[] values = {};
    for (int row = 0; row < size; row++) {
      int length = in.getInt();
      if (length == MISSING) {
        builder.addMissing();
      } else {
        DoubleBuffer stored = nextDoubles(in, length);
        values = values.length < length ? new double[length] : values;
        stored.get(values, 0, length);
        builder.addDoubleArray(values, 0, length);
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
