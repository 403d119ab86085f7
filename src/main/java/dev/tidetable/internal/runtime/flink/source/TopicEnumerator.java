package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.connector.kafka.BrokerAddress;
import dev.tidetable.internal.progress.InputProgress;
import dev.tidetable.internal.resume.FenceWatch;
import dev.tidetable.internal.resume.RunLock;
import dev.tidetable.internal.runtime.flink.data.Failures;
import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.jspecify.annotations.Nullable;

/**
 * The connector's enumerators, one for each input. It also passes each reader's progress on to the
 * others, and as the one part of the job that exists once, it holds the run's lock and settles its
 * types.
 */
final class TopicEnumerator implements SplitEnumerator<KafkaPartitionSplit, EnumeratorState> {
  private final SourceSpec spec;
  private final SplitEnumeratorContext<KafkaPartitionSplit> context;
  private final List<InputEnumerator> inputs;
  private final EnumeratorTypes types;
  private @Nullable RunLock lock;
  private @Nullable FenceWatch watch;

  TopicEnumerator(
      SourceSpec spec,
      SplitEnumeratorContext<KafkaPartitionSplit> context,
      List<InputEnumerator> inputs,
      EnumeratorTypes types) {
    this.spec = spec;
    this.context = context;
    this.inputs = inputs;
    this.types = types;
  }

  @Override
  public void start() {
    // The connector makes its client here, at every restart of the whole job.
    spec.inputs().forEach(start -> BrokerAddress.awaitName(start.input().topic().bootstrap()));
    lock = new RunLock(spec.claim(), this::end);
    watch = new FenceWatch(spec.claim().owner(), lock::refuse);
    inputs.forEach(input -> input.kafka.start());
  }

  @Override
  public void handleSourceEvent(int reader, SourceEvent event) {
    if (event instanceof SourceEvents.Positions stored) {
      inputs.get(stored.rank()).hear(stored);
    } else if (event instanceof SourceEvents.Own own) {
      inputs.get(own.rank()).hear(reader, own);
      tellReaders();
    } else if (event instanceof SourceEvents.Proposed proposed) {
      types.hear(reader, proposed);
    }
  }

  /** The connector gives splits out unasked. */
  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {}

  @Override
  public void addSplitsBack(List<KafkaPartitionSplit> splits, int reader) {
    Map<Integer, List<KafkaPartitionSplit>> byRank =
        splits.stream().collect(Collectors.groupingBy(TopicSplit::rankOf));
    for (int rank = 0; rank < inputs.size(); rank++) {
      inputs.get(rank).forget(reader);
      inputs.get(rank).kafka.addSplitsBack(byRank.getOrDefault(rank, List.of()), reader);
    }
  }

  @Override
  public void addReader(int reader) {
    types.addReader(reader);
    inputs.forEach(input -> input.kafka.addReader(reader));
  }

  @Override
  public EnumeratorState snapshotState(long checkpointId) throws Exception {
    // No checkpoint means no commit, so a copy without the lock writes nothing that readers see.
    Objects.requireNonNull(lock).await();
    List<KafkaSourceEnumState> states = new ArrayList<>();
    for (InputEnumerator input : inputs) {
      states.add(input.kafka.snapshotState(checkpointId));
    }
    return new EnumeratorState(states, types.snapshot());
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    for (int rank = 0; rank < inputs.size(); rank++) {
      inputs.get(rank).kafka.notifyCheckpointComplete(checkpointId);
      Objects.requireNonNull(lock)
          .publish(spec.topic(rank), inputs.get(rank).takePositions(checkpointId));
    }
  }

  @Override
  public void close() throws IOException {
    if (watch != null) {
      watch.close();
    }
    if (lock != null) {
      lock.close();
    }
    for (InputEnumerator input : inputs) {
      input.kafka.close();
    }
  }

  private void end(TidetableException refusal) {
    context.runInCoordinatorThread(() -> {
      throw Failures.inTask(refusal);
    });
  }

  private void tellReaders() {
    List<Boolean> complete = inputs.stream().map(InputEnumerator::isComplete).toList();
    for (int rank = 0; rank < inputs.size(); rank++) {
      InputProgress.Report otherInputs = InputProgress.Report.NOBODY;
      for (int other = 0; other < inputs.size(); other++) {
        otherInputs =
            other == rank
                ? otherInputs
                : otherInputs.and(inputs.get(other).report(reader -> true, complete.get(other)));
      }
      InputEnumerator input = inputs.get(rank);
      for (int reader : input.readers()) {
        SourceEvents.Others news =
            new SourceEvents.Others(
                rank,
                complete.get(rank),
                input.report(peer -> peer != reader, complete.get(rank)),
                otherInputs);
        if (context.registeredReaders().containsKey(reader) && input.isNews(reader, news)) {
          context.sendEventToSourceReader(reader, news);
        }
      }
    }
  }
}
