package dev.tidetable.internal.format.lines;

import dev.tidetable.table.TidetableException;

/** Hears what the reader of a file finds besides rows. */
public interface Remarks {
  /** Something that a person should know. */
  void notice(String message);

  /**
   * The file has no column of a name that was asked for. This throws {@code complaint}, unless
   * another file may have it.
   */
  void lacks(String column, TidetableException complaint);
}
