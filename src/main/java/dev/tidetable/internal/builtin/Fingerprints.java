package dev.tidetable.internal.builtin;

import dev.tidetable.internal.table.WholeNumbers;
import dev.tidetable.internal.text.Digits;
import dev.tidetable.table.BooleanColumn;
import dev.tidetable.table.Column;
import dev.tidetable.table.DecimalColumn;
import dev.tidetable.table.DoubleArrayColumn;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * For each row of a table, 128 bits of the SHA-256 of some of its cells. They are stored, so the
 * bytes that are hashed must never change.
 *
 * <p>Only values count, and not the types that a window gave them: 3, 3.0 and 3.00 are one, and a
 * missing cell is as good as an absent column.
 */
final class Fingerprints {
  private static final int BLOCK = 256;

  /** A tag and the longest part that follows one. */
  private static final int PART = 1 + Long.BYTES;

  private static final byte WHOLE = 1;
  private static final byte REAL = 2;
  private static final byte DIGITS = 3;
  private static final byte TEXT = 4;
  private static final byte TRUTH = 5;
  private static final byte TIME = 6;
  private static final byte ARRAY = 7;
  private static final byte END_OF_TEXT = -1;
  private static final byte WIDE_CHAR = -2;

  /** No two decimals of up to 15 digits have the same nearest double. */
  private static final long PAST_15_DIGITS = 1_000_000_000_000_000L;

  final long[] high;
  final long[] low;

  /** Whether a row has none of the cells, and so no fingerprint. */
  final boolean[] blank;

  private final MessageDigest digest = sha256();
  private final ByteBuffer bytes = ByteBuffer.allocate(BLOCK);

  /** {@code names} may have {@code timestamp}, and absent columns. None stands for all cells. */
  Fingerprints(Timetable rows, List<String> names) {
    high = new long[rows.rowCount()];
    low = new long[high.length];
    blank = new boolean[high.length];
    List<String> present = new ArrayList<>(names.isEmpty() ? rows.columnNames() : names);
    present.removeIf(name -> !name.equals(Timetable.TIMESTAMP) && !rows.schema().has(name));
    if (names.isEmpty()) {
      present.add(Timetable.TIMESTAMP);
    }
    Collections.sort(present);
    Column[] columns = new Column[present.size()];
    for (int i = 0; i < columns.length; i++) {
      String name = present.get(i);
      columns[i] = name.equals(Timetable.TIMESTAMP) ? rows.times() : rows.column(name);
    }
    for (int row = 0; row < high.length; row++) {
      blank[row] = true;
      for (int i = 0; i < columns.length; i++) {
        if (!columns[i].isMissing(row)) {
          blank[row] = false;
          text(TEXT, present.get(i));
          cell(columns[i], row);
        }
      }
      finish(row);
    }
  }

  private void cell(Column column, int row) {
    switch (column) {
      case LongColumn longs -> put(WHOLE, longs.bits(row));
      case DoubleColumn doubles -> real(doubles.getDouble(row));
      case DecimalColumn decimals -> decimal(decimals, row);
      case BooleanColumn booleans -> put(TRUTH, booleans.isTrue(row) ? 1 : 0);
      case TimeColumn times -> put(TIME, times.bits(row));
      case TextColumn texts -> text(TEXT, Objects.requireNonNull(texts.get(row)));
      case DoubleArrayColumn arrays -> {
        DoubleBuffer values = arrays.view(row);
        put(ARRAY, values.remaining());
        while (values.hasRemaining()) {
          real(values.get());
        }
      }
    }
  }

  private void real(double value) {
    if (WholeNumbers.isLong(value, 0)) {
      put(WHOLE, (long) value);
    } else {
      put(REAL, Double.doubleToLongBits(value));
    }
  }

  /** A double that joins a column of decimals has the digits that it is printed with. */
  private void decimal(DecimalColumn decimals, int row) {
    LongColumn unscaled = decimals.unscaled();
    double nearest = decimals.getDouble(row);
    if (unscaled != null
        && unscaled.bits(row) > -PAST_15_DIGITS
        && unscaled.bits(row) < PAST_15_DIGITS) {
      real(nearest);
      return;
    }
    BigDecimal value = decimals.getDecimal(row).stripTrailingZeros();
    if (value.scale() <= 0 && value.toBigInteger().bitLength() < Long.SIZE) {
      put(WHOLE, value.longValue());
    } else if (Digits.of(nearest).compareTo(value) == 0) {
      real(nearest);
    } else {
      text(DIGITS, value.toString());
    }
  }

  /** Not UTF-8, in which all halves of surrogate pairs would be one question mark. */
  private void text(byte tag, String text) {
    room().put(tag);
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      if (letter <= Byte.MAX_VALUE) {
        room().put((byte) letter);
      } else {
        room().put(WIDE_CHAR).putChar(letter);
      }
    }
    room().put(END_OF_TEXT);
  }

  private void put(byte tag, long value) {
    room().put(tag).putLong(value);
  }

  private ByteBuffer room() {
    if (bytes.remaining() < PART) {
      flush();
    }
    return bytes;
  }

  private void flush() {
    digest.update(bytes.array(), 0, bytes.position());
    bytes.clear();
  }

  private void finish(int row) {
    flush();
    try {
      digest.digest(bytes.array(), 0, BLOCK);
    } catch (DigestException e) {
      throw new IllegalStateException(e);
    }
    high[row] = bytes.getLong(0);
    low[row] = bytes.getLong(Long.BYTES);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }
}
