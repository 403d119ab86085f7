package dev.tidetable.internal.format.cells;

/**
 * Where a file has its rows' times. {@link TimeSearch} finds that.
 *
 * @param time the position of the column of times or dates
 * @param clock the position of the column with the time of day that goes with the dates, or -1
 * @param form how the time of day is written
 */
public record TimeColumns(int time, int clock, ClockForm form) {
  /** Of a table whose rows have no times. They are all given the same one. */
  public static final TimeColumns NONE = new TimeColumns(-1, -1, ClockForm.USUAL);

  /** As {@code ReadOptions.time}, it asks for {@link #NONE}. No command line can hold it. */
  public static final String NO_NAME = "\0";

  public boolean includes(int position) {
    return position == time || position == clock;
  }
}
