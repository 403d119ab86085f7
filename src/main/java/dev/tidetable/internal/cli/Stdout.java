package dev.tidetable.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;

/** Standard output whose failures get past a {@link PrintStream}, which hides checked ones. */
final class Stdout extends FileOutputStream {
  private Stdout() {
    super(FileDescriptor.out);
  }

  /** After this, printing to a full disk fails the command. */
  static void install() {
    System.setOut(new PrintStream(new Stdout(), true, UTF_8));
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try {
      super.write(bytes, offset, length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
