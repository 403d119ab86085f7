package dev.tidetable.internal.runtime.flink.sink;

import dev.tidetable.internal.connector.kafka.ReceiptTopic;
import dev.tidetable.internal.connector.kafka.RejectedRecords;
import dev.tidetable.internal.connector.kafka.RowSender;
import dev.tidetable.internal.connector.kafka.TopicRules;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.rows.GroupId;
import dev.tidetable.internal.runtime.flink.data.Failures;
import dev.tidetable.internal.runtime.flink.data.Outgoing;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink.PrecommittingStatefulSinkWriter;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Encodes results for the connector's writer. While there are none it leaves that writer alone,
 * which would otherwise start a transaction on the broker at every checkpoint.
 */
@SuppressWarnings("try") // Flink's close() may throw anything.
final class TopicSinkWriter
    implements PrecommittingStatefulSinkWriter<Outgoing, KafkaWriterState, KafkaCommittable> {
  private static final Context NO_TIMES =
      new Context() {
        @Override
        public long currentWatermark() {
          return Watermarks.NONE;
        }

        @Override
        public @Nullable Long timestamp() {
          return null;
        }
      };

  private final SinkSpec spec;
  private final PrecommittingStatefulSinkWriter<
          ProducerRecord<byte[], byte[]>, KafkaWriterState, KafkaCommittable>
      kafka;
  private final Map<String, RowSender> senders = new HashMap<>();
  private final Consumer<Rejected> rejectResult = this::rejectResult;
  private @Nullable TopicRules rejectedRules;
  private boolean written;
  private boolean prepared;

  TopicSinkWriter(
      SinkSpec spec,
      PrecommittingStatefulSinkWriter<
              ProducerRecord<byte[], byte[]>, KafkaWriterState, KafkaCommittable>
          kafka) {
    this.spec = spec;
    this.kafka = kafka;
    spec.outputs()
        .forEach((name, output) ->
            senders.put(
                name, new RowSender(output.topic(), output.rules(), output.format(), this::send)));
  }

  @Override
  public void write(Outgoing value, Context context) {
    written = true;
    try {
      if (value instanceof Outgoing.Results results) {
        Objects.requireNonNull(senders.get(results.output()))
            .send(results.rows(), GroupId.toKey(results.groupId()), rejectResult);
      } else if (value instanceof Outgoing.Refused refused) {
        setAside(refused.event());
      } else {
        send(
            ReceiptTopic.recordOf(
                ((Outgoing.Sealed) value).receipt(), spec.owner().ledger().name()));
      }
    } catch (TidetableException e) {
      throw Failures.inTask(e);
    }
  }

  @Override
  public void flush(boolean endOfInput) throws IOException, InterruptedException {
    if (written) {
      kafka.flush(endOfInput);
    }
  }

  @Override
  public Collection<KafkaCommittable> prepareCommit() throws IOException, InterruptedException {
    if (!written) {
      return List.of();
    }
    written = false;
    prepared = true;
    return kafka.prepareCommit();
  }

  /**
   * This is where the connector begins its next transaction. Its state is of no use at a restore.
   */
  @Override
  public List<KafkaWriterState> snapshotState(long checkpointId) throws IOException {
    if (prepared) {
      prepared = false;
      kafka.snapshotState(checkpointId);
    }
    return List.of();
  }

  /**
   * A failed producer throws its failure again here. Flink would add that to the first as
   * suppressed, and an exception that contains itself takes the whole TaskManager down.
   */
  @Override
  public void close() {
    try {
      kafka.close();
    } catch (Exception e) {
      LoggerFactory.getLogger(TopicSinkWriter.class).warn("The producer did not close cleanly.", e);
    }
  }

  /** It goes into the transaction that would have had the result, so it too is written once. */
  private void rejectResult(Rejected result) {
    setAside(result);
    RejectedResults.report(result);
  }

  private void setAside(Rejected event) {
    if (rejectedRules == null) {
      rejectedRules = spec.fetchRejectedRules();
    }
    send(RejectedRecords.of(event, spec.owner().rejected(), rejectedRules));
  }

  private void send(ProducerRecord<byte[], byte[]> record) {
    try {
      kafka.write(record, NO_TIMES);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }
}
