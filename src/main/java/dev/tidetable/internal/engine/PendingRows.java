package dev.tidetable.internal.engine;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.sort.StableOrder;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.CommonSchema;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one group that wait for their window.
 *
 * <p>With many groups, rows come a few at a time, so they are packed row by row into two arrays: an
 * append then touches two cache lines, however many columns there are. A row's words are its time,
 * its place, its primitive cells, and a bit for each of those that is missing. Its objects are its
 * text and its arrays. A decimal has both: its digits and its scale, or else a BigDecimal.
 */
final class PendingRows {
  private enum Held {
    AS_WORD,
    AS_OBJECT,
    AS_BOTH;

    static Held of(ColumnType type) {
      return switch (type.kind()) {
        case LONG, DOUBLE, BOOLEAN, TIME -> AS_WORD;
        case TEXT, DOUBLE_ARRAY -> AS_OBJECT;
        case DECIMAL -> AS_BOTH;
      };
    }
  }

  private static final int FIRST_CELL = 2;
  private static final long[] NO_WORDS = {};
  private static final @Nullable Object[] NO_OBJECTS = {};

  private Schema schema = Schema.EMPTY;
  private int wordCount;
  private int objectCount;
  private int stride = FIRST_CELL;
  private long[] words = NO_WORDS;
  private @Nullable Object[] objects = NO_OBJECTS;
  private int head;
  private int size;
  private int inOrder;
  private long earliestOutOfOrder = Long.MAX_VALUE;

  /**
   * What {@link #lastWithin} last found, so that a long session is not looked through each time.
   */
  private long linkedFrom = Long.MAX_VALUE;

  private long linkedTo;

  PendingRows copy() {
    PendingRows copy = new PendingRows();
    if (size > 0) {
      copy.adopt(schema);
      copy.words = Arrays.copyOfRange(words, head * stride, (head + size) * stride);
      copy.objects = Arrays.copyOfRange(objects, head * objectCount, (head + size) * objectCount);
      copy.size = size;
      copy.inOrder = inOrder;
      copy.earliestOutOfOrder = earliestOutOfOrder;
    }
    return copy;
  }

  int size() {
    return size;
  }

  Schema schema() {
    return schema;
  }

  boolean isSorted() {
    return inOrder == size;
  }

  /** How many rows have been added since the last that was in order. */
  int unsorted() {
    return size - inOrder;
  }

  long time(int row) {
    return words[(head + row) * stride];
  }

  /** The time of the row that is, or after {@link #sort} would be, first. There must be one. */
  long earliest() {
    return Math.min(time(0), earliestOutOfOrder);
  }

  /** How many of the sorted rows are no later than {@code limit}. */
  int countUpTo(long limit) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (time(middle) <= limit) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * The time of the last sorted row that is reached from {@code from} in steps of at most a gap.
   */
  long lastWithin(long gap, long from) {
    long last = from >= linkedFrom && from <= linkedTo ? linkedTo : from;
    for (int row = countUpTo(last);
        row < size && Long.compareUnsigned(time(row) - last, gap) <= 0;
        row++) {
      last = time(row);
    }
    linkedFrom = from;
    linkedTo = last;
    return last;
  }

  /**
   * Adds rows {@code from} to {@code to} of a batch. If their columns cannot be joined to those
   * here, it throws and nothing has changed.
   *
   * @param asTheyCome whether the rows count as in order whatever their times
   */
  void append(Batch batch, int from, int to, boolean asTheyCome) {
    Schema given = batch.rows().schema();
    if (size == 0) {
      adopt(given);
    } else if (!schema.equals(given)) {
      appendOtherColumns(batch.slice(from, to), asTheyCome);
      return;
    }
    reserve(to - from);
    store(batch, from, to);
    int first = size;
    size += to - from;
    for (int row = first; row < size; row++) {
      if (inOrder == row
          && (asTheyCome || row == 0 || !before(words, (head + row) * stride, row - 1))) {
        inOrder++;
      } else {
        earliestOutOfOrder = Math.min(earliestOutOfOrder, time(row));
      }
    }
  }

  /**
   * Sorts by time and place. Only the rows that came out of order, and those they pass, are moved.
   */
  void sort() {
    int count = size - inOrder;
    if (count == 0) {
      return;
    }
    long[] tailWords = Arrays.copyOfRange(words, (head + inOrder) * stride, (head + size) * stride);
    @Nullable Object[] tailObjects =
        Arrays.copyOfRange(objects, (head + inOrder) * objectCount, (head + size) * objectCount);
    long[] times = new long[count];
    long[] places = new long[count];
    for (int i = 0; i < count; i++) {
      times[i] = tailWords[i * stride];
      places[i] = tailWords[i * stride + 1];
    }
    int[] order = StableOrder.of(times, places);
    int unmoved = inOrder;
    for (int i = count - 1; i >= 0; i--) {
      int stay = rowsNotAfter(tailWords, order[i] * stride, unmoved);
      move(words, objects, head + stay, head + stay + i + 1, unmoved - stay);
      move(tailWords, tailObjects, order[i], head + stay + i, 1);
      unmoved = stay;
    }
    inOrder = size;
    earliestOutOfOrder = Long.MAX_VALUE;
  }

  /** A copy of the first {@code count} rows, as columns. */
  Batch first(int count) {
    int base = head * stride;
    ColumnBuilder times = new ColumnBuilder(ColumnType.TIME, count);
    long[] places = new long[count];
    for (int row = 0; row < count; row++) {
      times.addBits(words[base + row * stride]);
      places[row] = words[base + row * stride + 1];
    }
    List<Column> columns = new ArrayList<>(schema.size());
    int word = 0;
    int object = 0;
    for (int i = 0; i < schema.size(); i++) {
      ColumnType type = schema.type(i);
      columns.add(
          switch (type.kind()) {
            case LONG, DOUBLE, BOOLEAN, TIME -> primitiveColumn(type, word++, count);
            case TEXT -> textColumn(object++, count);
            case DECIMAL -> decimalColumn(type, word++, object++, count);
            case DOUBLE_ARRAY -> arrayColumn(object++, count);
          });
    }
    return new Batch(Timetable.of((TimeColumn) times.build(), schema, columns), places);
  }

  /** Drops the first {@code count} of the sorted rows. */
  void drop(int count) {
    linkedFrom = Long.MAX_VALUE;
    head += count;
    size -= count;
    inOrder = size;
    if (size < words.length / stride / 8 || size == 0) {
      reallocate(size * 2);
    }
  }

  private void appendOtherColumns(Batch rows, boolean asTheyCome) {
    Schema merged = schemaWith(rows.rows());
    Batch added = new Batch(rows.rows().conform(merged), rows.places());
    if (!merged.equals(schema)) {
      Batch held = first(size);
      Batch widened = new Batch(held.rows().conform(merged), held.places());
      drop(size);
      earliestOutOfOrder = Long.MAX_VALUE;
      append(widened, 0, widened.size(), asTheyCome);
    }
    append(added, 0, added.size(), asTheyCome);
  }

  private Schema schemaWith(Timetable rows) {
    try {
      return new CommonSchema(schema).add(rows).schema();
    } catch (TidetableException clash) {
      // The column may have no value here yet, which only a look at every row can show.
      return new CommonSchema().add(first(size).rows()).add(rows).schema();
    }
  }

  private void adopt(Schema given) {
    if (!schema.equals(given)) {
      schema = given;
      wordCount = 0;
      objectCount = 0;
      for (int i = 0; i < given.size(); i++) {
        Held held = Held.of(given.type(i));
        wordCount += held == Held.AS_OBJECT ? 0 : 1;
        objectCount += held == Held.AS_WORD ? 0 : 1;
      }
      stride = FIRST_CELL + wordCount + (wordCount + Long.SIZE - 1) / Long.SIZE;
    }
  }

  private void store(Batch batch, int from, int to) {
    Timetable rows = batch.rows();
    int base = (head + size) * stride;
    Arrays.fill(words, base, base + (to - from) * stride, 0);
    for (int row = from, at = base; row < to; row++, at += stride) {
      words[at] = rows.times().bits(row);
      words[at + 1] = batch.places()[row];
    }
    int word = 0;
    int object = 0;
    for (int i = 0; i < schema.size(); i++) {
      Column column = rows.column(i);
      switch (column.type().kind()) {
        case LONG, DOUBLE, BOOLEAN, TIME -> storeBits((PrimitiveColumn) column, from, to, word++);
        case TEXT -> storeTexts((TextColumn) column, from, to, object++);
        case DECIMAL -> storeDecimals((DecimalColumn) column, from, to, word++, object++);
        case DOUBLE_ARRAY -> storeBoxed(column, from, to, object++);
      }
    }
  }

  private void storeBits(PrimitiveColumn column, int from, int to, int slot) {
    for (int row = from, at = (head + size) * stride; row < to; row++, at += stride) {
      words[at + FIRST_CELL + slot] = column.bits(row);
      if (column.isMissing(row)) {
        words[at + maskWord(slot)] |= 1L << slot;
      }
    }
  }

  private void storeDecimals(DecimalColumn column, int from, int to, int word, int slot) {
    LongColumn unscaled = column.unscaled();
    if (unscaled == null) {
      storeBoxed(column, from, to, slot);
      return;
    }
    storeBits(unscaled, from, to, word);
    Integer scale = column.scaleOfUnscaled();
    for (int row = from, at = (head + size) * objectCount + slot;
        row < to;
        row++, at += objectCount) {
      objects[at] = unscaled.isMissing(row) ? null : scale;
    }
  }

  private void storeBoxed(Column column, int from, int to, int slot) {
    for (int row = from, at = (head + size) * objectCount + slot;
        row < to;
        row++, at += objectCount) {
      objects[at] = column.get(row);
    }
  }

  private void storeTexts(TextColumn column, int from, int to, int slot) {
    int at = (head + size) * objectCount + slot;
    // A group's key is in every row; holding one String for all of them saves most of the memory.
    Object above = size == 0 ? null : objects[at - objectCount];
    String first = column.get(from);
    Object shared = first != null && first.equals(above) ? above : first;
    for (int row = from; row < to; row++, at += objectCount) {
      String text = column.get(row);
      objects[at] = Objects.equals(text, first) ? shared : text;
    }
  }

  private Column primitiveColumn(ColumnType type, int slot, int count) {
    ColumnBuilder column = new ColumnBuilder(type, count);
    int mask = maskWord(slot);
    for (int row = 0, at = head * stride; row < count; row++, at += stride) {
      if ((words[at + mask] & 1L << slot) == 0) {
        column.addBits(words[at + FIRST_CELL + slot]);
      } else {
        column.addMissing();
      }
    }
    return column.build();
  }

  private Column textColumn(int slot, int count) {
    ColumnBuilder column = new ColumnBuilder(ColumnType.TEXT, count);
    for (int row = 0; row < count; row++) {
      column.addText((String) objects[(head + row) * objectCount + slot]);
    }
    return column.build();
  }

  private Column decimalColumn(ColumnType type, int word, int slot, int count) {
    ColumnBuilder column = new ColumnBuilder(type, count);
    for (int row = head; row < head + count; row++) {
      Object held = objects[row * objectCount + slot];
      if (held instanceof Integer scale) {
        column.addDecimal(words[row * stride + FIRST_CELL + word], scale);
      } else {
        column.add(held);
      }
    }
    return column.build();
  }

  private Column arrayColumn(int slot, int count) {
    ColumnBuilder column = new ColumnBuilder(ColumnType.DOUBLE_ARRAY, count);
    for (int row = head; row < head + count; row++) {
      column.add(objects[row * objectCount + slot]);
    }
    return column.build();
  }

  private int maskWord(int slot) {
    return FIRST_CELL + wordCount + slot / Long.SIZE;
  }

  /** Whether the row at {@code source[at]} sorts before {@code row}. */
  private boolean before(long[] source, int at, int row) {
    int other = (head + row) * stride;
    return source[at] != words[other]
        ? source[at] < words[other]
        : source[at + 1] < words[other + 1];
  }

  /** How many of the first {@code count} rows stay ahead of a new one. It gallops from the back. */
  private int rowsNotAfter(long[] source, int at, int count) {
    int high = count;
    int low = count - 1;
    for (int step = 1; low >= 0 && before(source, at, low); step *= 2) {
      high = low;
      low -= step;
    }
    low = Math.max(low + 1, 0);
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (before(source, at, middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private void move(long[] fromWords, @Nullable Object[] fromObjects, int from, int to, int count) {
    System.arraycopy(fromWords, from * stride, words, to * stride, count * stride);
    System.arraycopy(
        fromObjects, from * objectCount, objects, to * objectCount, count * objectCount);
  }

  private void reserve(int more) {
    int capacity = words.length / stride;
    if (head + size + more <= capacity) {
      return;
    }
    if (size + more <= capacity - capacity / 4) {
      move(words, objects, head, 0, size);
      head = 0;
    } else {
      reallocate(size == 0 ? more : Math.addExact(size + more, size + more / 2));
    }
  }

  private void reallocate(int capacity) {
    if ((long) capacity * Math.max(stride, objectCount) >= Integer.MAX_VALUE - 8) {
      throw new OutOfMemoryError("one group's waiting rows are past the largest array");
    }
    long[] oldWords = words;
    @Nullable Object[] oldObjects = objects;
    words = capacity == 0 ? NO_WORDS : new long[capacity * stride];
    objects = capacity * objectCount == 0 ? NO_OBJECTS : new Object[capacity * objectCount];
    move(oldWords, oldObjects, head, 0, size);
    head = 0;
  }
}
