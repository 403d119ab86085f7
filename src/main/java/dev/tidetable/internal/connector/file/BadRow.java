package dev.tidetable.internal.connector.file;

/**
 * A row of a file that could not be read.
 *
 * @param line where it starts, counted from 1
 * @param text the row as written, without its line break
 * @param reason names the column, where one is at fault
 */
public record BadRow(String file, long line, String text, String reason) {
  /** Such as: data.csv, line 7: column "temp": "broken" is not a number. */
  public String describe() {
    return file + ", line " + line + ": " + reason;
  }
}
