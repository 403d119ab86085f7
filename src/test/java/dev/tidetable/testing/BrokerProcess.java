package dev.tidetable.testing;

import dev.tidetable.internal.broker.Broker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A broker in a process of its own, which comes back on the same port with the same topics. */
public final class BrokerProcess extends KafkaFixture implements AutoCloseable {
  private static final String READY = "ready";

  private final int port = Processes.freePort();
  private final Processes.Launch launch;
  private CliProcess process;

  private BrokerProcess(Path dir, Map<String, String> settings, List<String> jvmOptions) {
    List<String> args = new ArrayList<>(List.of(String.valueOf(port), dir.toString()));
    settings.forEach((name, value) -> args.addAll(List.of(name, value)));
    launch = Processes.java(Main.class.getName(), args).onlyJvmOptions(jvmOptions);
    process = launch();
  }

  /** Starts a broker like the shared one, but for these settings, and waits until it is ready. */
  public static BrokerProcess start(Path dir, Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(TestBroker.SETTINGS);
    all.putAll(settings);
    return start(dir, all, Processes.QUICK_JVM);
  }

  /** Starts a broker with exactly these settings and JVM options. */
  public static BrokerProcess start(
      Path dir, Map<String, String> settings, List<String> jvmOptions) {
    return new BrokerProcess(dir, settings, jvmOptions);
  }

  private CliProcess launch() {
    return launch.start().awaitStderr(READY);
  }

  @Override
  public String bootstrap() {
    return "127.0.0.1:" + port;
  }

  /** The running process, to pause and resume. */
  public CliProcess process() {
    return process;
  }

  /** Shuts the broker down cleanly. */
  public void stop() {
    process.sigterm().awaitExit();
  }

  /** Ends the broker as a crash would. */
  public void kill() {
    process.sigkill();
  }

  /** Starts the broker again, after stopping it if it is running. */
  public void restart() {
    stop();
    process.close();
    process = launch();
  }

  @Override
  public void close() {
    closeAdmin();
    process.close();
  }

  /** Takes the port, the folder, and then the names and values of settings in turn. */
  public static final class Main {
    private Main() {}

    public static void main(String[] args) throws InterruptedException {
      Map<String, String> settings = new HashMap<>();
      for (int i = 2; i < args.length; i += 2) {
        settings.put(args[i], args[i + 1]);
      }
      Broker broker = Broker.start(Integer.parseInt(args[0]), Path.of(args[1]), settings);
      Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
      System.err.println(READY);
      Thread.currentThread().join();
    }
  }
}
