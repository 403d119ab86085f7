package dev.tidetable.table;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column of strings. A missing cell is not the same as "". */
public final class TextColumn extends Column {
  final @Nullable String[] cells;

  TextColumn(@Nullable String[] cells, int offset, int size) {
    super(offset, size);
    this.cells = cells;
  }

  /** A column of these values, where null is a missing cell. */
  public static TextColumn of(@Nullable String... values) {
    return new TextColumn(values.clone(), 0, values.length);
  }

  /**
   * The number that a cell spells: a BigDecimal, or a Double if it is NaN or infinite. It is null
   * if the cell is missing or spells none.
   */
  public @Nullable Number getNumber(int row) {
    String text = get(row);
    return text == null ? null : SpelledNumbers.parse(text);
  }

  @Override
  public ColumnType type() {
    return ColumnType.TEXT;
  }

  @Override
  public boolean isMissing(int row) {
    return get(row) == null;
  }

  @Override
  public @Nullable String get(int row) {
    return cells[index(row)];
  }

  @Override
  public TextColumn slice(int from, int to) {
    Objects.checkFromToIndex(from, to, size);
    return new TextColumn(cells, offset + from, to - from);
  }

  @Override
  public TextColumn take(int[] rows) {
    return new TextColumn(take(cells, rows, new String[rows.length]), 0, rows.length);
  }
}
