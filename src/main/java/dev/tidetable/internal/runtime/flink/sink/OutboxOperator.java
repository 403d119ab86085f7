package dev.tidetable.internal.runtime.flink.sink;

import dev.tidetable.internal.io.StoredJson;
import dev.tidetable.internal.resume.Manifest;
import dev.tidetable.internal.rows.TableCodec;
import dev.tidetable.internal.runtime.flink.data.Failures;
import dev.tidetable.internal.runtime.flink.data.Outgoing;
import dev.tidetable.internal.spi.Receipt;
import dev.tidetable.table.TidetableException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyGroupStatePartitionStreamProvider;
import org.apache.flink.runtime.state.KeyedStateCheckpointOutputStream;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Makes every checkpoint safe to restore, whatever became of its transactions.
 *
 * <p>Flink commits a transaction after its checkpoint. If the job dies in between and stays away
 * past the transaction timeout, Kafka aborts results that the checkpoint counts as written. So each
 * transaction ends with a receipt, and the checkpoint holds a journal of what is not yet committed.
 * At a restore all open transactions are aborted, and those with no receipt are sent again from the
 * journal.
 */
public abstract sealed class OutboxOperator extends AbstractStreamOperator<Outgoing>
    implements OneInputStreamOperator<Outgoing, Outgoing> permits TopicOutbox, WriteAheadOutbox {
  private static final long serialVersionUID = 1;
  private static final ListStateDescriptor<byte[]> RECEIPTS =
      new ListStateDescriptor<>(Receipts.STATE_NAME, BytePrimitiveArraySerializer.INSTANCE);

  private final String runId;
  private transient ListState<byte[]> receipts;
  private transient TableCodec codec;

  private transient Journal open;
  private transient NavigableMap<Long, Journal> sealed;

  /** This writer's last committed token, and those of writers that a rescaling did away with. */
  private transient Map<Integer, Long> committed;

  private transient long lastCheckpointId;

  @SuppressWarnings("NullAway.Init") // Flink calls initializeState before all else.
  OutboxOperator(String runId) {
    this.runId = runId;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    codec = new TableCodec();

    open = new Journal();
    sealed = new TreeMap<>();
    lastCheckpointId = context.getRestoredCheckpointId().orElse(0);
    receipts = context.getOperatorStateStore().getUnionListState(RECEIPTS);
    Set<Long> lost;
    try {
      Outcome outcome = settle(receipts.get());
      committed = new HashMap<>(outcome.committed());
      lost = outcome.lost();
    } catch (TidetableException e) {
      throw Failures.inTask(e);
    }
    int writers = getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
    committed.keySet().removeIf(other -> other % writers != writer());
    committed.putIfAbsent(writer(), Receipts.NOTHING);
    if (!lost.isEmpty()) {
      for (KeyGroupStatePartitionStreamProvider keyGroup : context.getRawKeyedStateInputs()) {
        Journal.read(
            new DataInputStream(new BufferedInputStream(keyGroup.getStream())), lost, this::send);
      }
    }
  }

  /**
   * The tokens of each writer's last committed transaction, and of the restored ones that were
   * lost.
   */
  record Outcome(Map<Integer, Long> committed, Set<Long> lost) {}

  /**
   * Holds a checkpoint's receipts against those of the outputs, once earlier attempts are shut out.
   */
  abstract Outcome settle(Iterable<byte[]> restored);

  /**
   * Takes a result that is new or was lost, and {@linkplain #keep keeps} what is for its outputs.
   */
  abstract void send(Outgoing value);

  /** A transaction has all its results, and its checkpoint is about to be taken. */
  abstract void onSealed(Receipt receipt);

  /**
   * That checkpoint is complete. The transaction is committed when this returns, or the task fails.
   */
  abstract void onCheckpointed(Journal journal, Receipt receipt);

  @Override
  public final void processElement(StreamRecord<Outgoing> element) {
    try {
      send(element.getValue());
    } catch (TidetableException e) {
      throw Failures.inTask(e);
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    lastCheckpointId = checkpointId;
    seal(checkpointId);
  }

  /** After {@code flink stop --drain} the sink prepares its last commit before any barrier. */
  @Override
  public void finish() {
    seal(lastCheckpointId + 1);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    Map<Integer, List<Long>> tokens = new TreeMap<>();
    committed.forEach((writer, token) -> tokens.put(writer, new ArrayList<>(List.of(token))));
    sealed
        .values()
        .forEach(journal -> Objects.requireNonNull(tokens.get(writer())).add(journal.token()));
    receipts.update(List.of(StoredJson.write(new Receipts(Manifest.FORMAT, runId, tokens))));
    if (!sealed.isEmpty()) {
      KeyedStateCheckpointOutputStream raw = context.getRawKeyedOperatorStateOutput();
      DataOutputStream out =
          new DataOutputStream(new BufferedOutputStream(new Unflushed(raw), 1 << 16));
      for (int keyGroup : raw.getKeyGroupList()) {
        raw.startNewKeyGroup(keyGroup);
        Journal.write(sealed.values(), keyGroup, out);
        out.flush();
      }
    }
  }

  /**
   * If a commit fails, the task fails before it takes another snapshot, so no checkpoint ever lacks
   * a journal that is still needed.
   */
  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    super.notifyCheckpointComplete(checkpointId);
    while (!sealed.isEmpty() && sealed.firstKey() <= checkpointId) {
      try (Journal journal = sealed.pollFirstEntry().getValue()) {
        onCheckpointed(journal, new Receipt(runId, writer(), journal.token()));
        committed.put(writer(), journal.token());
      } catch (TidetableException e) {
        throw Failures.inTask(e);
      }
    }
  }

  @Override
  public void close() throws Exception {
    if (sealed != null) {
      sealed.values().forEach(Journal::close);
      open.close();
    }
    super.close();
  }

  @Override
  protected boolean isUsingCustomRawKeyedState() {
    return true;
  }

  final void keep(Outgoing value) {
    int keyGroups = getRuntimeContext().getTaskInfo().getMaxNumberOfParallelSubtasks();
    open.add(KeyGroupRangeAssignment.assignToKeyGroup(value.groupId(), keyGroups), value, codec);
  }

  /** Has the present transaction committed, if only for its receipt. */
  final void keepReceipt() {
    open.use();
  }

  final void forward(Outgoing value) {
    output.collect(new StreamRecord<>(value));
  }

  private void seal(long checkpointId) {
    if (!open.isEmpty()) {
      onSealed(new Receipt(runId, writer(), open.token()));
      sealed.put(checkpointId, open);
      open = new Journal();
    }
  }

  final int writer() {
    return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
  }

  /** Flushing Flink's stream would force even a small journal into a file of its own. */
  private static final class Unflushed extends OutputStream {
    private final OutputStream out;

    Unflushed(OutputStream out) {
      this.out = out;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
    }
  }
}
