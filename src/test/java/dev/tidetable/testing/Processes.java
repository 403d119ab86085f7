package dev.tidetable.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Starts real processes: {@code Processes.cli("read", uri).in(dir).run().stdout()}. */
public final class Processes {
  /** Suits a process that lives for seconds beside others. */
  static final List<String> QUICK_JVM =
      List.of("-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

  private static final List<String> ALWAYS =
      List.of(
          "--add-opens=java.base/java.util=ALL-UNNAMED",
          "--add-opens=java.base/java.lang=ALL-UNNAMED",
          "--sun-misc-unsafe-memory-access=allow",
          "--enable-native-access=ALL-UNNAMED",
          "-Djava.awt.headless=true");

  private static final String CLI = "dev.tidetable.internal.cli.Main";

  private static final Set<Integer> GIVEN_PORTS = ConcurrentHashMap.newKeySet();

  private Processes() {}

  /** Tidetable's command line, from the classes under test. */
  public static Launch cli(String... args) {
    return cli(List.of(args));
  }

  /** Tidetable's command line, from the classes under test. */
  public static Launch cli(List<String> args) {
    return java(CLI, args);
  }

  /** A main class on the test class path. Only the command line sets up logging for itself. */
  public static Launch java(String mainClass, List<String> args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ALWAYS);
    if (!mainClass.equals(CLI)) {
      command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=off");
    }
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass));
    command.addAll(args);
    return new Launch(command).onlyJvmOptions(QUICK_JVM);
  }

  /** A main class as a user starts it: with no --add-opens. */
  public static Launch plainJava(String classPath, String mainClass, List<String> args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=off");
    command.addAll(List.of("-cp", classPath, mainClass));
    command.addAll(args);
    return new Launch(command).onlyJvmOptions(QUICK_JVM);
  }

  /** Any program, such as a script. */
  public static Launch command(List<String> command) {
    return new Launch(command);
  }

  /** A loopback port that was free a moment ago, and that no earlier call gave. */
  public static int freePort() {
    int port =
        Await.result(() -> {
          try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
          }
        });
    return GIVEN_PORTS.add(port) ? port : freePort();
  }

  /** A process to be started, as often as wanted. */
  public static final class Launch {
    private final ProcessBuilder builder = new ProcessBuilder();
    private final List<String> command;
    private final List<String> jvmOptions = new ArrayList<>();
    private List<String> wrapper = List.of();
    private byte @Nullable [] stdin = new byte[0];

    private Launch(List<String> command) {
      this.command = List.copyOf(command);
      // A JVM announces these on standard error.
      builder
          .environment()
          .keySet()
          .removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    }

    /** Adds JVM options; a later one wins over an earlier one. */
    public Launch jvmOptions(String... options) {
      jvmOptions.addAll(List.of(options));
      return this;
    }

    /** Replaces the JVM options, which by default favour a quick start over speed. */
    public Launch onlyJvmOptions(List<String> options) {
      jvmOptions.clear();
      jvmOptions.addAll(options);
      return this;
    }

    /** Sets the working folder. */
    public Launch in(Path dir) {
      builder.directory(dir.toFile());
      return this;
    }

    /** Sets an environment variable. */
    public Launch env(String name, String value) {
      builder.environment().put(name, value);
      return this;
    }

    /** Sets all of standard input, which is otherwise empty. */
    public Launch stdin(String text) {
      stdin = text.getBytes(UTF_8);
      return this;
    }

    /** Leaves standard input open, to be written through {@link CliProcess#stdin}. */
    public Launch openStdin() {
      stdin = null;
      return this;
    }

    /** Ends the command with shell text such as {@code | head}. Any failure is the exit status. */
    public Launch redirected(String ending) {
      wrapper = List.of("bash", "-o", "pipefail", "-c", "\"$@\" " + ending, "bash");
      return this;
    }

    /** Lets the process write no larger file, which stands in for a full disk. */
    public Launch fileLimit(int megabytes) {
      String limit = "ulimit -f " + megabytes * 1024;
      wrapper = List.of("bash", "-c", limit + " && LC_ALL=C exec \"$@\"", "bash");
      return this;
    }

    /** Starts the process, for the caller to close. */
    public CliProcess start() {
      List<String> whole = new ArrayList<>(command);
      whole.addAll(1, jvmOptions);
      whole.addAll(0, wrapper);
      return Await.result(() -> new CliProcess(builder.command(whole), stdin));
    }

    /** Runs the process to its end. */
    public Finished run() {
      return run(Await.PATIENCE);
    }

    /** As above, with a time limit of its own. */
    public Finished run(Duration limit) {
      try (CliProcess process = start()) {
        return new Finished(process.awaitExit(limit), process.stdout(), process.stderr());
      }
    }
  }

  /** What a process left behind. */
  public record Finished(int status, String stdout, String stderr) {
    /** Fails, showing standard error, unless the status is 0. */
    public Finished succeeded() {
      if (status != 0) {
        throw new AssertionError("exit status " + status + ":\n" + stderr + stdout);
      }
      return this;
    }
  }
}
