package dev.tidetable.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.spi.StreamParts;
import dev.tidetable.stream.FileStream;
import dev.tidetable.testing.Await;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  private static final String TERMINAL = "tidetable.stderrIsTerminal";
  private static final long MB = 1 << 20;

  private final PrintStream stderr = System.err;
  private final ByteArrayOutputStream shown = new ByteArrayOutputStream();

  @AfterEach
  void restore() {
    System.setErr(stderr);
    System.clearProperty(TERMINAL);
  }

  @Test
  void longWorkShowsABarOnATerminalOnlyAndErasesIt() {
    System.setErr(new PrintStream(shown, true, UTF_8));
    try (ProgressLine progress =
        new ProgressLine(StreamParts.of(FileStream.of("in.csv")).source(), "writing")) {
      Await.sleep(Duration.ofMillis(800));
      progress.at(10 * MB, 100 * MB);
      progress.close();
      assertThat(shown.size()).isZero();

      System.setProperty(TERMINAL, "true");
      progress.at(20 * MB, 100 * MB);
      awaitShown("reading  20%");
      progress.at(50 * MB, 100 * MB);
      awaitShown("reading  50%");
      progress.at(100 * MB, 100 * MB);
      progress.at(25 * MB, 100 * MB);
      awaitShown("writing  25%");
    }
    assertThat(shown.toString(UTF_8)).contains("MB/s").endsWith("\r\u001b[K");
  }

  private void awaitShown(String text) {
    Await.until(
        () -> shown.toString(UTF_8).contains(text),
        Duration.ofSeconds(20),
        () -> text + " in " + shown.toString(UTF_8));
  }
}
