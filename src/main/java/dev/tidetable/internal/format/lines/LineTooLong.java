package dev.tidetable.internal.format.lines;

import dev.tidetable.table.TidetableException;

/** A line or a row is past the limit. */
public final class LineTooLong extends TidetableException {
  /** The most characters in a line or a row. */
  public static final int LIMIT = 16 << 20;

  private static final long serialVersionUID = 1;

  public LineTooLong() {
    this("");
  }

  public LineTooLong(String hint) {
    super("a line is past the limit of 16 MB" + hint);
  }
}
