package dev.tidetable.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** A running process whose output goes to files. It outlives neither its close nor this JVM. */
public final class CliProcess implements AutoCloseable {
  private final Path files = Files.createTempDirectory("tidetable-process-");
  private final Thread reaper = new Thread(this::end);
  private final Process process;

  CliProcess(ProcessBuilder builder, byte @Nullable [] stdin) throws IOException {
    builder.redirectInput(
        stdin == null
            ? ProcessBuilder.Redirect.PIPE
            : ProcessBuilder.Redirect.from(Files.write(files.resolve("stdin"), stdin).toFile()));
    process =
        builder
            .redirectOutput(files.resolve("stdout").toFile())
            .redirectError(files.resolve("stderr").toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(reaper);
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Standard input, if it was left open. */
  public OutputStream stdin() {
    return process.getOutputStream();
  }

  /** Standard output so far. */
  public String stdout() {
    return read("stdout");
  }

  /** Standard error so far. */
  public String stderr() {
    return read("stderr");
  }

  private String read(String name) {
    return new String(Await.result(() -> Files.readAllBytes(files.resolve(name))), UTF_8);
  }

  /** Waits for text on standard error, and fails at once if the process ends without it. */
  public CliProcess awaitStderr(String text) {
    return awaitText("stderr", text);
  }

  /** Waits for text on standard output, and fails at once if the process ends without it. */
  public CliProcess awaitStdout(String text) {
    return awaitText("stdout", text);
  }

  private CliProcess awaitText(String name, String text) {
    Await.until(
        () -> !isAlive() || read(name).contains(text),
        Await.PATIENCE,
        () -> "\"" + text + "\" on " + name + "; stderr has:\n" + stderr());
    if (!read(name).contains(text)) {
      throw new AssertionError(
          "exit status " + process.exitValue() + " before \"" + text + "\":\n" + stderr());
    }
    return this;
  }

  /** Waits for the process to end, and returns its exit status. */
  public int awaitExit() {
    return awaitExit(Await.PATIENCE);
  }

  /** As above, with a limit of its own. */
  public int awaitExit(Duration limit) {
    if (!Await.result(() -> process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS))) {
      throw new AssertionError("still running after " + limit.toSeconds() + " s:\n" + stderr());
    }
    return process.exitValue();
  }

  public CliProcess sigterm() {
    return signal("TERM");
  }

  public CliProcess sigstop() {
    return signal("STOP");
  }

  public CliProcess sigcont() {
    return signal("CONT");
  }

  /** Kills the process, and waits until it has gone. */
  public CliProcess sigkill() {
    process.destroyForcibly().onExit().join();
    return this;
  }

  /** Sends a signal by its name, such as INT. */
  public CliProcess signal(String name) {
    if (isAlive()) {
      Processes.command(List.of("sh", "-c", "kill -" + name + " " + pid())).run();
    }
    return this;
  }

  private void end() {
    if (isAlive()) {
      List<ProcessHandle> children = process.descendants().toList();
      sigkill();
      children.forEach(ProcessHandle::destroyForcibly);
    }
    Await.result(() -> {
      Utils.delete(files.toFile());
      return files;
    });
  }

  /** Kills the process if it is still running, and deletes its output. */
  @Override
  public void close() {
    end();
    Runtime.getRuntime().removeShutdownHook(reaper);
  }
}
