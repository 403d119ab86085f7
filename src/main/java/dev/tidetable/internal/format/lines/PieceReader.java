package dev.tidetable.internal.format.lines;

import dev.tidetable.internal.format.time.DayOrder;
import dev.tidetable.table.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one file of some format, piece by piece. */
public interface PieceReader extends AutoCloseable {
  /** The next piece, or null at the end. */
  @Nullable Piece next() throws IOException;

  /** The last piece once more, with its dates read in these orders, as all later ones will be. */
  Piece again(Set<DayOrder> orders);

  /** The line of the file at which the last piece starts, or at which reading failed. */
  long line();

  /** The columns so far, in the file's order. One that has had no value yet is text. */
  Schema schema();

  /** The columns that the file itself names, with a value or not. */
  default List<String> fields() {
    return schema().names();
  }

  @Override
  void close();
}
