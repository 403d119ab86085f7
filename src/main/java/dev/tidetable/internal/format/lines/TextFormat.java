package dev.tidetable.internal.format.lines;

import dev.tidetable.internal.spi.FileFormat;
import java.io.IOException;
import java.io.Reader;

/** A format that is read as text. Its reader gets that unpacked and decoded, and never blank. */
public interface TextFormat extends FileFormat {
  /**
   * Whether a file with no known extension is of this format.
   *
   * @param start the text up to the end of its first line that is not blank
   */
  default boolean recognises(String start) {
    return false;
  }

  /** A reader of {@code text}, which still has its {@code start}. */
  PieceReader reader(Reader text, String start, TextRequest request) throws IOException;

  /** Whether a table with no rows has no text, so that a blank file is no mistake. */
  default boolean mayBeBlank() {
    return false;
  }
}
