package dev.tidetable.internal.plan;

import dev.tidetable.function.Windows;
import java.time.ZoneId;

/**
 * The steps of a chain from one cut into windows to the next.
 *
 * @param from the first step's position in the chain
 * @param to the position after the last
 * @param perWindow that of the first step that is not row-wise, or {@code to}
 */
public record Stage(Cut cut, Windows windows, int from, int to, int perWindow) {
  /** Who has asked for the cut. */
  public enum Cut {
    /** Nobody: rows pass through the steps as they come. */
    NONE,
    BY_RUN,
    BY_STEP
  }

  public boolean streams() {
    return cut == Cut.NONE;
  }

  public boolean overlaps() {
    return WindowRules.overlap(windows);
  }

  public boolean keepsEmpty() {
    return windows.empty() == Windows.Empty.KEEP;
  }

  /** Whether the results are the same wherever the rows are cut. */
  public boolean isRowWise() {
    return perWindow == to && !overlaps();
  }

  public String describe(ZoneId zone) {
    return WindowRules.describe(windows, zone);
  }
}
