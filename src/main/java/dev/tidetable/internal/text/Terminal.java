package dev.tidetable.internal.text;

/**
 * Which of the standard streams a person is watching. Java 17 cannot tell, so the launcher says.
 */
public final class Terminal {
  private Terminal() {}

  public static boolean isStdout() {
    return Boolean.getBoolean("tidetable.stdoutIsTerminal");
  }

  public static boolean isStderr() {
    return Boolean.getBoolean("tidetable.stderrIsTerminal");
  }
}
