package dev.tidetable.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.testing.Processes.Finished;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** The command line in the test's JVM, for commands that print no rows and wait for no signal. */
public final class InProcess {
  private InProcess() {}

  /** The line is filled as a format, and then split at spaces. */
  public static Finished run(String line, Object... values) {
    PrintStream out = System.out;
    PrintStream err = System.err;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    System.setErr(new PrintStream(said, true, UTF_8));
    try {
      int status = Main.run(words(line, values), false, verbose -> {});
      return new Finished(status, printed.toString(UTF_8), said.toString(UTF_8));
    } finally {
      System.setOut(out);
      System.setErr(err);
    }
  }

  /** The format is split first, so a value may have spaces. */
  static List<String> words(String line, Object... values) {
    return List.of(line.replace(' ', '\0').formatted(values).split("\0", -1));
  }
}
