package dev.tidetable.bench;

import dev.tidetable.bench.Contestant.Trial;
import dev.tidetable.bench.peers.Job;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import java.io.File;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;

/** Jobs that run until they are stopped. */
final class LiveTrials {
  private static final int EVENTS_A_SECOND = 10_000;

  /** The results of these first events show that the job is up. */
  private static final int OPENING = 2000;

  private LiveTrials() {}

  /** The delay from an event's time until a reader of committed records has its result. */
  static Trial latency(Function<Job, List<String>> command) {
    return lab -> {
      int measured = Math.toIntExact(lab.liveTime().toSeconds() * EVENTS_A_SECOND);
      int warmUp = measured / 2;
      Workload workload = Workload.standard(OPENING + warmUp + measured);
      Job job = lab.emptyJob(workload);
      AtomicLongArray times = new AtomicLongArray(workload.events());
      long[] delays = new long[workload.events()];
      Check check = new Check(workload, Reference.sumPerKey(), times::get);
      try (var producer = lab.kafka().producer(Map.of("linger.ms", 1));
          var consumer = lab.kafka().consumer(Map.of());
          CliProcess process = Processes.command(command.apply(job)).start()) {
        consumer.assign(KafkaFixture.partitions(consumer, job.out()));
        Feed feed = new Feed(producer, workload, job.in(), times);
        feed.send(0, OPENING);
        CompletableFuture<Void> feeding = CompletableFuture.completedFuture(null);
        long deadline = System.nanoTime() + Await.PATIENCE.toNanos();
        for (int received = 0; received < workload.events(); ) {
          for (ConsumerRecord<byte[], byte[]> result : consumer.poll(Duration.ofMillis(100))) {
            delays[check.record(result)] = System.currentTimeMillis() - result.timestamp();
            deadline = System.nanoTime() + Await.PATIENCE.toNanos();
            if (++received == OPENING) {
              feeding = CompletableFuture.runAsync(() -> feed.send(OPENING, workload.events()));
            }
          }
          if (!process.isAlive() || System.nanoTime() - deadline > 0) {
            throw new AssertionError("results ended after " + received + ":\n" + process.stderr());
          }
        }
        feeding.join();
        long[] sorted = Arrays.stream(delays, OPENING + warmUp, delays.length).sorted().toArray();
        return Map.of(
            Metric.P50,
            (double) sorted[sorted.length / 2],
            Metric.P99,
            (double) sorted[(int) (sorted.length * 0.99)],
            Metric.CPU,
            Meter.cpuSeconds(process.pid()),
            Metric.MEMORY,
            Meter.peakMegabytes(process.pid()));
      }
    };
  }

  private record Feed(
      KafkaProducer<byte[], byte[]> producer,
      Workload workload,
      String topic,
      AtomicLongArray times) {
    /** An event has the time at which it was due, so a feed that stalls hides no delay. */
    void send(int from, int to) {
      long start = System.currentTimeMillis();
      for (int i = from; i < to; i++) {
        long due = start + (i - from) * 1000L / EVENTS_A_SECOND;
        while (System.currentTimeMillis() < due) {
          LockSupport.parkNanos(250_000);
        }
        times.set(i, due);
        producer.send(KafkaFixture.event(topic, null, due, workload.key(i), workload.json(i)));
      }
    }
  }

  /** What a job costs once it has answered its input and no more comes. */
  static Trial idle(Function<Job, List<String>> command) {
    return lab -> {
      Workload workload = Workload.standard(OPENING);
      Job job = lab.emptyJob(workload);
      lab.load(workload, job.in(), 0, workload.events());
      try (CliProcess process = Processes.command(command.apply(job)).start()) {
        lab.kafka().awaitCommitted(job.out(), workload.events());
        Await.sleep(lab.liveTime().dividedBy(2));
        Footprint before = Footprint.of(lab, job);
        double cpu = Meter.cpuSeconds(process.pid());
        Await.sleep(lab.liveTime());
        cpu = Meter.cpuSeconds(process.pid()) - cpu;
        Footprint after = Footprint.of(lab, job);
        new Check(workload, Reference.sumPerKey()).topic(lab.kafka(), job.out());
        return Map.of(
            Metric.CORE, 100 * cpu / lab.liveTime().toSeconds(),
            Metric.MEMORY, Meter.peakMegabytes(process.pid()),
            Metric.BROKER_GROWTH, (double) (after.broker - before.broker),
            Metric.TRANSACTION_IDS, (double) (after.transactionIds - before.transactionIds),
            Metric.STATE_GROWTH, (double) (after.state - before.state));
      }
    };
  }

  private record Footprint(long broker, long transactionIds, long state) {
    static Footprint of(Lab lab, Job job) {
      // The least of a few looks leaves out a checkpoint that is being written or cleaned away.
      long state =
          LongStream.range(0, 7)
              .map(look -> {
                Await.sleep(Duration.ofMillis(130));
                return bytes(job.state().toFile(), file -> true);
              })
              .min()
              .orElseThrow();
      return new Footprint(
          bytes(lab.brokerFolder().toFile(), file -> file.getName().endsWith(".log")),
          Await.result(() -> lab.kafka().admin().listTransactions().all().get()).size(),
          state);
    }

    /** With File, one that vanishes meanwhile counts as empty. */
    private static long bytes(File file, Predicate<File> counts) {
      File[] children = file.listFiles();
      if (children == null) {
        return counts.test(file) ? file.length() : 0;
      }
      return Arrays.stream(children).mapToLong(child -> bytes(child, counts)).sum();
    }
  }
}
