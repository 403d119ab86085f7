package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.connector.kafka.RecordFormat;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.BrokerProcess;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.Processes;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/**
 * Keeps two inputs arriving, one of them seconds behind, while the command line's process meets one
 * seeded fault after another. It has two outputs that commit together, and one that commits apart.
 */
final class FaultRun implements AutoCloseable {
  private static final Duration TRANSACTION_TIMEOUT = Duration.ofSeconds(3);
  private static final int SIGTERM_BEFORE_HANDLER = 143;

  /** Three seconds of the second input. */
  private static final int EVENTS_BEHIND = 400;

  /** A job that gets stuck then shows why. */
  private static final String LOG_RESTARTS =
      "-Dorg.slf4j.simpleLogger.log.org.apache.flink.runtime.executiongraph=info";

  private enum Fault {
    KILL,
    TERMINATE,
    PAUSE,
    RESTART_BROKER
  }

  private enum Moment {
    STARTING,
    AT_A_COMMIT,
    RUNNING
  }

  private final BrokerProcess broker;
  private final SumRun run;
  private final Random random;
  private final boolean guaranteed;
  private CliProcess job;
  private Duration startUp = Duration.ofSeconds(3);
  private Instant startedAt;
  private int starts;
  private volatile boolean feeding = true;

  FaultRun(Path dir, long seed, boolean guaranteed) {
    this.broker = BrokerProcess.start(dir.resolve("broker"), Map.of());
    this.run = new SumRun(broker, dir, broker.newTopic("behind", 2)).append(500);
    this.random = new Random(seed);
    this.guaranteed = guaranteed;
  }

  /** Each output's verdict. */
  List<SumRun.Verdict> inflict(int faults) {
    Instant begin = Instant.now();
    CompletableFuture<Void> feed =
        CompletableFuture.runAsync(this::feed, work -> new Thread(work).start());
    start();
    for (int number = 1; number <= faults; number++) {
      Fault fault = pickFault();
      Moment moment = Moment.values()[random.nextInt(Moment.values().length)];
      Moment reached = await(moment, random.nextDouble());
      assertThat(job.isAlive()).as("the job gave up:%n%s", job.stderr()).isTrue();
      inflict(fault);
      System.out.printf(
          "%4d s  fault %3d: %s, %s%n",
          Duration.between(begin, Instant.now()).toSeconds(), number, fault, reached);
    }
    feeding = false;
    feed.join();
    job.close();
    launch("--until=end", "--idle=0s").run().succeeded();
    List<SumRun.Verdict> verdicts = run.verdicts();
    assertThat(broker.readCommitted(run.in).size() + broker.readCommitted(run.secondIn).size())
        .as("events in the input")
        .isEqualTo(verdicts.getFirst().expected());
    System.out.printf("%d faults, %d starts: %s%n", faults, starts, verdicts);
    return verdicts;
  }

  @Override
  public void close() {
    feeding = false;
    if (job != null) {
      job.close();
    }
    broker.close();
  }

  private Fault pickFault() {
    int share = random.nextInt(100);
    if (share < 70) {
      return share < 50 ? Fault.KILL : Fault.TERMINATE;
    }
    return share < 90 ? Fault.PAUSE : Fault.RESTART_BROKER;
  }

  private void inflict(Fault fault) {
    switch (fault) {
      case KILL -> start();
      case TERMINATE -> {
        assertThat(job.sigterm().awaitExit()).as(job.stderr()).isIn(0, SIGTERM_BEFORE_HANDLER);
        start();
      }
      case PAUSE -> {
        job.sigstop();
        Await.sleep(TRANSACTION_TIMEOUT.plusSeconds(1));
        job.sigcont();
      }
      case RESTART_BROKER -> {
        broker.restart();
        // A start that finds no broker says so and ends, as it should.
        if (!isRunning()) {
          start();
        }
      }
    }
  }

  /** A job that outlived the last fault is past its start, so the moment reached may differ. */
  private Moment await(Moment moment, double fraction) {
    if (moment == Moment.STARTING && !isRunning()) {
      Await.sleep(Duration.ofMillis((long) (startUp.toMillis() * fraction)));
      return isRunning() ? Moment.RUNNING : Moment.STARTING;
    }
    if (!isRunning()) {
      job.awaitStderr("running on");
      startUp = Duration.between(startedAt, Instant.now());
    }
    if (moment != Moment.AT_A_COMMIT) {
      Await.sleep(Duration.ofMillis((long) (1500 * fraction)));
      return Moment.RUNNING;
    }
    // The commit follows within milliseconds of a checkpoint's metadata file.
    Set<Path> before = checkpoints();
    Instant deadline = Instant.now().plus(Await.PATIENCE);
    while (before.containsAll(checkpoints()) && job.isAlive()) {
      assertThat(Instant.now()).as("no checkpoint:%n%s", job.stderr()).isBefore(deadline);
      Await.sleep(Duration.ofMillis(2));
    }
    return moment;
  }

  private boolean isRunning() {
    return job.stderr().contains("running on");
  }

  private Set<Path> checkpoints() {
    try (Stream<Path> files = Await.result(() -> Files.walk(run.state, 4))) {
      return files.filter(file -> file.endsWith("_metadata")).collect(Collectors.toSet());
    } catch (UncheckedIOException deletedMeanwhile) {
      return checkpoints();
    }
  }

  private void start() {
    if (job != null) {
      job.sigkill().close();
    }
    startedAt = Instant.now();
    job = launch("-X", "transaction.timeout.ms=" + TRANSACTION_TIMEOUT.toMillis()).start();
  }

  private Processes.Launch launch(String option, String value) {
    starts++;
    String parallelism = String.valueOf(1 + random.nextInt(3));
    return run.command(option, value, "--parallelism", parallelism, "--checkpoint-every", "300ms")
        .jvmOptions("-Dtidetable.faultRun.guaranteeOff=" + !guaranteed, LOG_RESTARTS);
  }

  /**
   * A broker that restarts forgets a producer whose last record is dated over a day ago, and takes
   * its retry as new. So the row's time, which stays old for the sink's sake, goes in the header.
   */
  private static ProducerRecord<byte[], byte[]> stampedNow(ProducerRecord<byte[], byte[]> event) {
    if (event.value()[0] != '{') {
      // The check knows an unreadable event by its timestamp.
      return event;
    }
    var stamped =
        new ProducerRecord<>(event.topic(), event.partition(), event.key(), event.value());
    stamped
        .headers()
        .add(
            RecordFormat.TIME_HEADER,
            (event.timestamp() + "000000").getBytes(StandardCharsets.UTF_8));
    return stamped;
  }

  private void feed() {
    List<Future<RecordMetadata>> sent = new ArrayList<>();
    try (KafkaProducer<byte[], byte[]> producer = broker.producer(Map.of())) {
      Queue<ProducerRecord<byte[], byte[]>> behind = new ArrayDeque<>();
      while (feeding) {
        for (ProducerRecord<byte[], byte[]> event : run.next(20)) {
          if (event.topic().equals(run.in)) {
            sent.add(producer.send(stampedNow(event)));
          } else {
            behind.add(event);
          }
        }
        while (behind.size() > EVENTS_BEHIND) {
          sent.add(producer.send(stampedNow(behind.remove())));
        }
        Await.sleep(Duration.ofMillis(50));
      }
      behind.forEach(event -> sent.add(producer.send(stampedNow(event))));
    }
    sent.forEach(receipt -> Await.result(receipt::get));
  }
}
