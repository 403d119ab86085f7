package dev.tidetable.internal.cli;

import dev.tidetable.internal.text.Grid;
import java.util.stream.Collectors;

/** Messages for people. On a terminal they go above one line of status that is written over. */
final class Stderr {
  private static final String ERASE_LINE = "\r\u001b[K";
  private static boolean statusShown;

  private Stderr() {}

  /** A message may quote users' data, so its control characters are spelt out. */
  static synchronized void say(String message) {
    clearStatus();
    System.err.println(
        "tidetable: " + message.lines().map(Grid::printable).collect(Collectors.joining("\n")));
  }

  /**
   * Only for a terminal. A line too long for it is cut, not wrapped, since it could then not be
   * erased.
   */
  static synchronized void showStatus(String line) {
    System.err.print(ERASE_LINE + "\u001b[?7l" + line + "\u001b[?7h");
    System.err.flush();
    statusShown = true;
  }

  static synchronized void clearStatus() {
    if (statusShown) {
      System.err.print(ERASE_LINE);
      System.err.flush();
      statusShown = false;
    }
  }
}
