package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.chain.Unchanged;
import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.plan.Outputs;
import dev.tidetable.internal.plan.RunSpec;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.runtime.RunObserver;
import dev.tidetable.internal.runtime.flink.JobRequest;
import dev.tidetable.internal.runtime.flink.TopicDriver;
import dev.tidetable.internal.spi.Options;
import dev.tidetable.internal.spi.PassingFailure;
import dev.tidetable.internal.spi.Receipt;
import dev.tidetable.internal.spi.ReceiptWriter;
import dev.tidetable.internal.spi.ResumableSink;
import dev.tidetable.internal.spi.StreamParts;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A sink that is no topic, and knows nothing but {@link ResumableSink}, as a run's only output. */
@Timeout(180)
class ResumableSinkIT {
  private static final Map<String, Store> STORES = new ConcurrentHashMap<>();

  /** What happens to a commit instead of its plain success. */
  private enum Fault {
    LOST,
    UNCONFIRMED,
    FATAL
  }

  private static final class Store {
    final List<Long> values = new CopyOnWriteArrayList<>();
    final Map<Integer, Receipt> receipts = new ConcurrentHashMap<>();
    final Queue<Fault> faults = new ConcurrentLinkedQueue<>();
  }

  private final KafkaFixture kafka = TestBroker.shared();
  private final String in = kafka.newTopic("in", 2);
  private final ListSink sink = new ListSink(KafkaFixture.uniqueName("list"));
  private final Store store = STORES.computeIfAbsent(sink.name(), _ -> new Store());

  @TempDir Path dir;

  @Test
  void eachResultIsThereOnceWhetherOrNotAFailedCommitTookEffect() {
    store.faults.addAll(List.of(Fault.LOST, Fault.UNCONFIRMED));
    append(0, 200);
    runUntil(200, 2);

    assertThat(store.faults).isEmpty();
    assertThat(store.values)
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 200).boxed().toList());
    assertThat(kafka.topics()).contains(in + "-to-" + sink.name() + ".rejected");
  }

  @Test
  void aLaterStartWritesWhatWasNotCommittedAtAnyParallelism() {
    store.faults.add(Fault.FATAL);
    append(0, 100);
    assertThatThrownBy(() -> runUntil(100, 1)).hasMessage("FATAL");
    assertThat(store.values).isEmpty();

    append(100, 200);
    runUntil(200, 3);
    assertThat(store.values)
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 200).boxed().toList());
  }

  private void append(int from, int to) {
    kafka.produce(
        IntStream.range(from, to)
            .mapToObj(n ->
                KafkaFixture.event(
                    in, null, 1_700_000_000_000L + n, "k" + n % 9, "{\"n\":" + n + "}"))
            .toList());
  }

  private void runUntil(int results, int parallelism) {
    RunSpec spec =
        RunSpec.of(
            Map.of(in, StreamParts.of(KafkaStream.of(kafka.bootstrap(), in)).source()),
            new Chain(List.of(Unchanged.ROWS)),
            new Outputs(Map.of(Outputs.MAIN, sink)),
            Options.NONE
                .with(WindowSpec.GROUP_BY, List.of("key"))
                .with(RunRequest.STATE, dir.toString())
                .with(RunRequest.CHECKPOINT_EVERY, Duration.ofMillis(200))
                .with(JobRequest.PARALLELISM, parallelism));
    new TopicDriver(spec)
        .run(
            Goal.UNTIL_STOPPED,
            new RunObserver() {
              @Override
              public void notice(String message) {}

              @Override
              public void status(Counts counts) {}

              @Override
              public void progress(long done, long total) {}

              @Override
              public void started() {}

              @Override
              public boolean stopRequested() {
                return store.values.size() >= results && store.faults.isEmpty();
              }
            });
  }

  private record ListSink(String name) implements ResumableSink {
    @Override
    public ReceiptWriter write() {
      return new ListWriter(STORES.get(name), new ArrayList<>());
    }

    @Override
    public ReceiptWriter write(String log, String writer) {
      return write();
    }

    @Override
    public boolean commitsWith(ResumableSink other) {
      return false;
    }

    @Override
    public String id() {
      return name;
    }

    @Override
    public String idOf(String log) {
      return log;
    }

    @Override
    public void create(String log, int partitions) {}

    @Override
    public void abortOpen(String writerPrefix) {}

    @Override
    public List<Receipt> receipts(String log) {
      return List.copyOf(STORES.get(name).receipts.values());
    }
  }

  private record ListWriter(Store store, List<Long> written) implements ReceiptWriter {
    @Override
    public void open() {}

    @Override
    public void write(Timetable rows) {
      rows.longs("n").stream().forEach(written::add);
    }

    @Override
    public void commit(Receipt receipt, Runnable check) {
      check.run();
      Fault fault = store.faults.poll();
      if (fault == null || fault == Fault.UNCONFIRMED) {
        store.receipts.put(receipt.writer(), receipt);
        commit();
      }
      if (fault != null) {
        throw fault == Fault.FATAL
            ? new TidetableException(fault.name())
            : new PassingFailure(fault.name(), new IOException());
      }
    }

    @Override
    public void commit() {
      store.values.addAll(written);
      written.clear();
    }

    @Override
    public void flush() {
      commit();
    }

    @Override
    public void close() {}
  }
}
