package dev.tidetable.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A real Flink cluster of separate processes, run by {@code bin/flink-cluster}. */
public final class FlinkCluster implements AutoCloseable {
  /** Made by {@code mvn package}. */
  public static final Path JOB_JAR = Path.of("target", "tidetable-job.jar").toAbsolutePath();

  private static final Path SCRIPT = Path.of("bin", "flink-cluster").toAbsolutePath();
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path dir;
  private final int restPort = Processes.freePort();
  private final Thread reaper = new Thread(() -> script(List.of("stop")).run());

  private FlinkCluster(Path dir) {
    this.dir = dir.toAbsolutePath();
  }

  /** Starts a JobManager and two TaskManagers on free ports, with their logs in {@code dir}. */
  public static FlinkCluster start(Path dir) {
    return start(dir, Map.of());
  }

  /** As above, with these Flink settings on top of those in {@code flink-conf}. */
  public static FlinkCluster start(Path dir, Map<String, String> settings) {
    FlinkCluster cluster = new FlinkCluster(dir);
    List<String> args = new ArrayList<>(List.of("start"));
    settings.forEach((name, value) -> args.add(name + "=" + value));
    Runtime.getRuntime().addShutdownHook(cluster.reaper);
    cluster
        .script(args)
        .env("TIDETABLE_FLINK_REST_PORT", String.valueOf(cluster.restPort))
        .env("TIDETABLE_FLINK_RPC_PORT", String.valueOf(Processes.freePort()))
        .run()
        .succeeded();
    return cluster;
  }

  private Processes.Launch script(List<String> args) {
    List<String> command = new ArrayList<>(List.of(SCRIPT.toString()));
    command.addAll(args);
    return Processes.command(command).env("TIDETABLE_FLINK_DIR", dir.toString());
  }

  /** Flink's own command line, aimed at this cluster: {@code flink("list").run()}. */
  public Processes.Launch flink(String... args) {
    List<String> all = new ArrayList<>(List.of("flink"));
    all.addAll(List.of(args));
    return script(all);
  }

  /** Does {@code flink run --detached ARGS}, and returns the job's id. */
  public String run(String... args) {
    List<String> all = new ArrayList<>(List.of("flink", "run", "--detached"));
    all.addAll(List.of(args));
    return find("JobID ([0-9a-f]{32})", script(all).run().succeeded().stdout());
  }

  /** Does {@code flink stop}, and returns the path of the savepoint that it took. */
  public String stop(String jobId, Path savepoints) {
    Processes.Launch stop = flink("stop", "--savepointPath", savepoints.toUri().toString(), jobId);
    return find("Path: (\\S+)", stop.run().succeeded().stdout());
  }

  /** What {@code flink list} prints. */
  public String list() {
    return flink("list").run().succeeded().stdout();
  }

  private static String find(String pattern, String output) {
    Matcher matcher = Pattern.compile(pattern).matcher(output);
    if (!matcher.find()) {
      throw new AssertionError("no " + pattern + " in:\n" + output);
    }
    return matcher.group(1);
  }

  /** The answer of Flink's REST API to a path such as {@code /jobs/overview}. */
  public JsonNode get(String path) {
    URI uri = URI.create("http://127.0.0.1:" + restPort + path);
    return Await.result(() -> {
      try (InputStream in = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
        return JSON.readTree(in);
      }
    });
  }

  /** Waits until a job is in a state such as RUNNING or FINISHED. */
  public void awaitState(String jobId, String state) {
    Await.until(
        () -> get("/jobs/" + jobId + "/status").path("status").asText().equals(state),
        Await.PATIENCE,
        () -> "the job to be " + state + ": " + get("/jobs/" + jobId + "/exceptions"));
  }

  /** The processes that are running, by name: {@code jobmanager}, {@code taskmanager-1} and on. */
  public Map<String, ProcessHandle> processes() {
    Map<String, ProcessHandle> running = new HashMap<>();
    for (String file : dir.toFile().list((folder, name) -> name.endsWith(".pid"))) {
      long pid = Long.parseLong(Await.result(() -> Files.readString(dir.resolve(file))).strip());
      // One that has died and not been reaped has no command.
      ProcessHandle.of(pid)
          .filter(process -> process.info().command().isPresent())
          .ifPresent(process -> running.put(file.replace(".pid", ""), process));
    }
    return running;
  }

  /** Kills TaskManager 1 or 2 as a crash would. */
  public void killTaskManager(int number) {
    String name = "taskmanager-" + number;
    processes().get(name).destroyForcibly();
    Await.until(() -> !processes().containsKey(name), "the end of " + name);
  }

  /** Starts a TaskManager under the lowest free number, and waits until it has joined. */
  public void startTaskManager() {
    script(List.of("start-taskmanager")).run().succeeded();
  }

  /** The log so far of a process such as {@code jobmanager}. */
  public String log(String name) {
    return Await.result(() -> Files.readString(dir.resolve(name + ".log")));
  }

  @Override
  public void close() {
    script(List.of("stop")).run().succeeded();
    Runtime.getRuntime().removeShutdownHook(reaper);
  }
}
