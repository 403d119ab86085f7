package dev.tidetable.internal.spi;

import dev.tidetable.table.TidetableException;
import java.util.List;

/** Hears what the reader of a file finds besides rows. */
public interface Remarks {
  /** Something that a person should know. */
  void notice(String message);

  /**
   * The file's times were found where {@code option} says. This throws if another file with the
   * same columns had them elsewhere.
   */
  void timesFound(List<String> columns, String option);

  /**
   * The file has no column of a name that was asked for. This throws {@code complaint}, unless
   * another file may have it.
   */
  void lacks(String column, TidetableException complaint);
}
