package dev.tidetable.builtin;

import dev.tidetable.internal.format.cells.Words;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.text.Digits;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the row of a {@link Lookup}'s table for the keys of an input with certain types. */
final class LookupKeys {
  private static final Pattern WHOLE = Pattern.compile("(0|-?[1-9]\\d*)\\.0+");
  private static final Pattern PADDED = Pattern.compile("\\s*[-+]?0\\d.*");

  private final Map<Object, Integer> rowOfKey = new HashMap<>();
  private final int none;

  /** It refuses a key that two rows have, and a column whose cells could never match. */
  LookupKeys(LookupFile file, Timetable table, List<ColumnType> types) {
    none = table.rowCount();
    @Nullable Object[][] keys = new Object[types.size()][];
    Arrays.setAll(keys, i -> read(file, table, file.keys().get(i), types.get(i)));
    for (int row = 0; row < table.rowCount(); row++) {
      int at = row;
      Object key = combine(keys.length, i -> keys[i][at]);
      Integer earlier = key == null ? null : rowOfKey.put(key, row);
      if (earlier != null) {
        throw new TidetableException(
            "%s has the key %s twice, in rows %d and %d of its data. Remove one, or name more columns in on="
                .formatted(file.name(), show(table, file.keys(), row), earlier + 1, row + 1));
      }
    }
  }

  /** The table's row for each row of these columns, or its row count where none matches. */
  int[] find(List<Column> keys) {
    int[] rows = new int[keys.getFirst().size()];
    for (int row = 0; row < rows.length; row++) {
      int at = row;
      Object key =
          keys.size() == 1
              ? keyOf(keys.getFirst().get(row))
              : combine(keys.size(), i -> keyOf(keys.get(i).get(at)));
      Integer found = key == null ? null : rowOfKey.get(key);
      rows[row] = found == null ? none : found;
    }
    return rows;
  }

  /** Null if a part is, since a missing cell matches nothing. */
  private static @Nullable Object combine(int count, IntFunction<@Nullable Object> part) {
    @Nullable Object[] parts = new Object[count];
    for (int i = 0; i < count; i++) {
      parts[i] = part.apply(i);
      if (parts[i] == null) {
        return null;
      }
    }
    return count == 1 ? parts[0] : Arrays.asList(parts);
  }

  private static @Nullable Object[] read(
      LookupFile file, Timetable table, String name, ColumnType type) {
    TextColumn texts = table.text(name);
    TimeParser times = file.timeParser();
    @Nullable Object[] keys = new Object[texts.size()];
    String misfit = null;
    for (int row = 0; row < keys.length; row++) {
      String text = texts.get(row);
      if (text != null && !text.isEmpty()) {
        keys[row] =
            keyOf(
                switch (type.kind()) {
                  case TEXT -> text;
                  case LONG, DOUBLE, DECIMAL ->
                      PADDED.matcher(text).matches() ? null : texts.getNumber(row);
                  case BOOLEAN -> Words.isBoolean(text) ? Boolean.valueOf(text) : null;
                  case TIME ->
                      times.isSpelledTime(text) ? TimeColumn.toInstant(times.parse(text)) : null;
                  case DOUBLE_ARRAY -> null;
                });
        misfit = misfit == null && keys[row] == null ? text : misfit;
      }
    }
    if (misfit != null && Arrays.stream(keys).allMatch(Objects::isNull)) {
      throw new TidetableException(
          "no key can match: column %s of %s has text such as %s, and the input's is of type %s. Name another column in on=, or make the input's text with --schema"
              .formatted(Grid.quoted(name), file.name(), Grid.quoted(misfit), type));
    }
    return keys;
  }

  /** One object for cells that match: 7, 7.0 and "7.0" are one key, but "007" is another. */
  private static @Nullable Object keyOf(@Nullable Object cell) {
    return switch (cell) {
      case String text
          when text.endsWith("0") && text.indexOf('.') > 0 && WHOLE.matcher(text).matches() ->
          text.substring(0, text.indexOf('.'));
      case Double real when !Double.isFinite(real) -> null;
      case Double real when real == Math.rint(real) && Math.abs(real) < 0x1p53 -> real.longValue();
      case Double real -> keyOf(Digits.of(real));
      case BigDecimal decimal -> exact(decimal.stripTrailingZeros());
      case null, default -> cell;
    };
  }

  private static Object exact(BigDecimal plain) {
    boolean isLong =
        plain.scale() <= 0
            && plain.precision() - (long) plain.scale() <= 19
            && plain.toBigInteger().bitLength() < Long.SIZE;
    return isLong ? (Object) plain.longValue() : plain;
  }

  private static String show(Timetable table, List<String> names, int row) {
    return names.stream()
        .map(name -> name + "=" + Grid.quoted(String.valueOf(table.column(name).get(row))))
        .collect(Collectors.joining(", "));
  }
}
