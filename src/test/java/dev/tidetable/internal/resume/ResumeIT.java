package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.function.Result;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.processor.RunSummary;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Window;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A run goes on where it stopped. */
@Timeout(180)
class ResumeIT {
  private final KafkaFixture kafka = TestBroker.shared();
  @TempDir Path dir;
  private SumRun run;

  @BeforeEach
  void createTopics() {
    run = new SumRun(kafka, dir);
  }

  @Test
  void readsOnlyNewRowsAtAnyParallelismAndKeepsOneSnapshot() throws IOException {
    run.append(300).builder().parallelism(1).build().runToEnd();
    RunSummary second = run.append(205).builder().parallelism(3).build().runToEnd();
    assertThat(second.rowsIn() + second.rejected()).isEqualTo(205);
    run.append(111).builder().parallelism(2).build().runToEnd();

    run.assertExact();
    Await.until(
        () -> run.committedOffsets().equals(run.ends(run.in, "read_committed")), "the offsets");
    try (Stream<Path> files = Files.walk(run.state)) {
      assertThat(files.filter(file -> file.endsWith("_metadata"))).hasSize(1);
    }
    assertThat(run.state.toFile().list()).containsOnly("run.json", "run.lock", "start-3");
  }

  @Test
  void finishesOnATopicThatIsEmptyOrEndsInAMarkerOrAbortedRows() {
    assertThat(run.builder().build().runToEnd().rowsIn()).isZero();
    kafka.produceCommitted(run.next(60));
    kafka.produceAborted(List.of(KafkaFixture.event(run.in, 0, 1, "k0", "{\"R\":5}")));

    run.runToEnd().assertExact();
    assertThat(KafkaStream.of(kafka.bootstrap(), run.in).preview().rowCount()).isEqualTo(8);
    assertThat(Processes.cli("read", kafka.uri(run.in)).run().succeeded().stdout().lines())
        .hasSize(61);
  }

  @Test
  void aRunLeavesNoKafkaClientBehind() {
    run.append(120).runToEnd().assertExact();
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    run.append(120).runToEnd();

    Callable<List<String>> left =
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .filter(name ->
                    name.matches("(kafka-(admin|producer|coordinator)|tidetable-(fetcher|run)).*"))
                .toList();
    Await.until(
        () -> left.call().isEmpty(),
        Duration.ofSeconds(30),
        () -> "the end of " + Await.result(left));
  }

  @Test
  void goesOnWhenOnlyRowsThatWereReadHaveExpired() {
    run.append(120).runToEnd().append(120).expire(0, 40);
    run.runToEnd().assertExact();
  }

  @Test
  void twoRunsWhoseNamesBeginAlikeLeaveEachOtherAlone() {
    SumRun other = new SumRun(kafka, dir).append(50);
    ProcessorBuilder patient = run.append(50).builder().name(run.out + "-2");
    try (EventStreamProcessor first = patient.checkpointEvery(Duration.ofMinutes(10)).build()) {
      first.start();
      Await.until(() -> !run.openTransactions().isEmpty(), "an open transaction");
      List<String> open = run.openTransactions();
      other.builder().name(run.out).build().runToEnd();
      // The first run's other subtasks may have opened theirs since.
      assertThat(run.openTransactions()).containsAll(open);
    }
    other.assertExact();
    patient.build().runToEnd();
    run.assertExact();
  }

  @Test
  void aFunctionThatThrowsStopsTheRunAndGoesOnOnceMended() {
    run.append(120).builder(new Fragile()).build().runToEnd();
    Fragile.broken = true;
    assertThatThrownBy(() -> run.append(120).builder(new Fragile()).build().runToEnd())
        .isInstanceOf(TidetableException.class)
        .hasMessageContainingAll("k7", "2023-11-14T22:13:20", "out of order");
    assertThat(Fragile.FAILURES).hasValue(1);

    Fragile.broken = false;
    run.builder(new Fragile()).build().runToEnd();
    run.assertExact();
  }

  /** A running sum that fails on one group while it is broken. */
  public record Fragile() implements StreamFunction<Double> {
    static final AtomicInteger FAILURES = new AtomicInteger();
    static volatile boolean broken;

    @Override
    public Double init() {
      return 0.0;
    }

    @Override
    public Result<Double> apply(Window window, Double total) {
      if (broken && window.group().containsValue("k7")) {
        FAILURES.incrementAndGet();
        throw new IllegalStateException("out of order");
      }
      DoubleColumn sum = window.doubles("R").cumsum(total);
      return Result.of(window.withOnly("sum", sum), sum.lastOr(total));
    }
  }
}
