package dev.tidetable.internal.spi;

/**
 * Where something that was rejected came from.
 *
 * @param name of the topic, the file, the output that refused a result, or the step that rejected a
 *     row
 * @param partition negative for all but a topic
 * @param offset for a file, the line or the row; negative for an output or a step
 */
public record Origin(String name, int partition, long offset) {
  private static final int NONE = -1;
  private static final int STEP = -2;
  private static final int BY_ROWS = -2;

  public static Origin line(String file, long line) {
    return new Origin(file, NONE, line);
  }

  /** For when the line is no longer known. The first row is 1. */
  public static Origin row(String file, long row) {
    return new Origin(file, BY_ROWS, row);
  }

  public static Origin resultFor(String output) {
    return new Origin(output, NONE, NONE);
  }

  public static Origin step(String function) {
    return new Origin(function, NONE, STEP);
  }

  public boolean isRecord() {
    return partition >= 0;
  }

  public boolean isLine() {
    return partition < 0 && offset >= 0;
  }

  @Override
  public String toString() {
    if (offset < 0) {
      return (offset == STEP ? "a row in " : "a result for ") + name;
    }
    return isLine()
        ? name + (partition == BY_ROWS ? ", row " : ", line ") + offset
        : name + ", partition " + partition + ", offset " + offset;
  }
}
