package dev.tidetable.internal.runtime.flink.sink;

import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.format.json.RowEvents;
import dev.tidetable.internal.resume.Ledger;
import dev.tidetable.internal.resume.Manifest;
import dev.tidetable.internal.resume.StoredJson;
import dev.tidetable.internal.rows.GroupId;
import dev.tidetable.internal.rows.TableCodec;
import dev.tidetable.internal.runtime.flink.data.Failures;
import dev.tidetable.internal.runtime.flink.data.Outgoing;
import dev.tidetable.internal.spi.Origin;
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
 * transaction ends with a receipt in the run's ledger, and the checkpoint holds a journal of what
 * is not yet committed. At a restore all open transactions are aborted, and those with no receipt
 * are sent again from the journal.
 */
public final class OutboxOperator extends AbstractStreamOperator<Outgoing>
    implements OneInputStreamOperator<Outgoing, Outgoing> {
  private static final long serialVersionUID = 1;
  private static final ListStateDescriptor<byte[]> RECEIPTS =
      new ListStateDescriptor<>(Receipts.STATE_NAME, BytePrimitiveArraySerializer.INSTANCE);

  private final SinkSpec spec;
  private transient ListState<byte[]> receipts;
  private transient TableCodec codec;
  private transient LateEvents lateEvents;
  private transient Journal open;
  private transient NavigableMap<Long, Journal> sealed;

  /** This writer's last committed token, and those of writers that a rescaling did away with. */
  private transient Map<Integer, Long> committed;

  private transient long lastCheckpointId;

  @SuppressWarnings("NullAway.Init") // Flink calls initializeState before all else.
  public OutboxOperator(SinkSpec spec) {
    this.spec = spec;
  }

  /**
   * Flink has opened the sink by now, and that has aborted the transactions of earlier attempts.
   */
  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    codec = new TableCodec();
    lateEvents = new LateEvents(spec.input());
    open = new Journal();
    sealed = new TreeMap<>();
    lastCheckpointId = context.getRestoredCheckpointId().orElse(0);
    receipts = context.getOperatorStateStore().getUnionListState(RECEIPTS);
    Set<Long> lost;
    try (Cluster cluster = Cluster.of(spec.output())) {
      Ledger ledger = Ledger.read(cluster, spec.ledger());
      committed = new HashMap<>(ledger.tokens(spec.runId()));
      lost = Receipts.lost(receipts.get(), ledger, spec.identity(), spec.runId());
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

  @Override
  public void processElement(StreamRecord<Outgoing> element) {
    if (element.getValue() instanceof Outgoing.Late late) {
      try {
        for (int row = 0; row < late.rows().size(); row++) {
          // The rows of one event share a place, and the event is sent once.
          if (row == 0 || late.rows().places()[row] != late.rows().places()[row - 1]) {
            send(
                new Outgoing.Refused(
                    late.groupId(), lateEvents.eventOf(late.rows(), row, late.reason())));
          }
        }
      } catch (TidetableException e) {
        throw Failures.inTask(e);
      }
    } else if (element.getValue() instanceof Outgoing.RejectedByStep rejected) {
      for (int row = 0; row < rejected.rows().rowCount(); row++) {
        send(
            new Outgoing.Refused(
                rejected.groupId(),
                RowEvents.rejected(
                    Origin.step(rejected.step()),
                    rejected.rows(),
                    row,
                    GroupId.toKey(rejected.groupId()),
                    rejected.reason())));
      }
    } else {
      send(element.getValue());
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
    receipts.update(List.of(StoredJson.write(new Receipts(Manifest.FORMAT, spec.runId(), tokens))));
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
   * The committer is in this task and hears first. If its commit fails, the task fails before it
   * takes another snapshot, so no checkpoint ever lacks a journal that is still needed.
   */
  @Override
  public void notifyCheckpointComplete(long checkpointId) throws Exception {
    super.notifyCheckpointComplete(checkpointId);
    while (!sealed.isEmpty() && sealed.firstKey() <= checkpointId) {
      try (Journal journal = sealed.pollFirstEntry().getValue()) {
        committed.put(writer(), journal.token());
      }
    }
  }

  @Override
  public void close() throws Exception {
    if (sealed != null) {
      sealed.values().forEach(Journal::close);
      open.close();
      lateEvents.close();
    }
    super.close();
  }

  @Override
  protected boolean isUsingCustomRawKeyedState() {
    return true;
  }

  private void send(Outgoing value) {
    int keyGroups = getRuntimeContext().getTaskInfo().getMaxNumberOfParallelSubtasks();
    open.add(KeyGroupRangeAssignment.assignToKeyGroup(value.groupId(), keyGroups), value, codec);
    output.collect(new StreamRecord<>(value));
  }

  private void seal(long checkpointId) {
    if (!open.isEmpty()) {
      output.collect(
          new StreamRecord<>(
              new Outgoing.Sealed(
                  GroupId.UNGROUPED, new Ledger.Receipt(spec.runId(), writer(), open.token()))));
      sealed.put(checkpointId, open);
      open = new Journal();
    }
  }

  private int writer() {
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
