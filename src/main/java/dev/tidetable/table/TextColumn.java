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
    @Nullable String[] taken = new String[rows.length];
    for (int i = 0; i < rows.length; i++) {
      taken[i] = cells[index(rows[i])];
    }
    return new TextColumn(taken, 0, rows.length);
  }
}
