package dev.tidetable.internal.runtime.flink.sink;

import dev.tidetable.internal.plan.Identity;
import dev.tidetable.internal.resume.CommitGroup;
import dev.tidetable.internal.resume.Fence;
import dev.tidetable.internal.resume.Ownership;
import dev.tidetable.internal.rows.GroupId;
import dev.tidetable.internal.rows.TableCodec;
import dev.tidetable.internal.runtime.flink.data.Outgoing;
import dev.tidetable.internal.spi.Receipt;
import dev.tidetable.internal.spi.ReceiptWriter;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.table.Timetable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The outbox of any other outputs. It writes a journal only once its checkpoint is complete, in one
 * short transaction with its receipt, so a sink needs no two-phase commit.
 */
public final class WriteAheadOutbox extends OutboxOperator {
  private static final long serialVersionUID = 1;

  private final CommitGroup group;
  private final HashMap<String, String> outputIds;
  private final Ownership owner;
  private final String runId;
  private transient Map<String, SinkWriter> writers;
  private transient ReceiptWriter first;
  private transient Fence fence;

  @SuppressWarnings("NullAway.Init") // Flink calls initializeState before all else.
  public WriteAheadOutbox(
      CommitGroup group, Map<String, String> outputIds, Ownership owner, String runId) {
    super(runId);
    this.group = group;
    this.outputIds = new HashMap<>(outputIds);
    this.owner = owner;
    this.runId = runId;
  }

  @Override
  Outcome settle(Iterable<byte[]> restored) {
    fence = new Fence(owner);
    writers = new LinkedHashMap<>();
    requireMayCommit();
    first =
        group
            .first()
            .write(
                group.log(),
                owner.transactionPrefix() + "-" + Identity.digest(group.log()) + "-" + writer());
    group
        .outputs()
        .forEach((name, output) ->
            writers.put(name, writers.isEmpty() ? first : output.writeWith(List.of(first))));
    first.open();
    Map<Integer, Long> committed = Receipt.tokens(group.first().receipts(group.log()), runId);
    return new Outcome(committed, Receipts.lost(restored, committed, owner.identity(), runId));
  }

  @Override
  void send(Outgoing value) {
    SinkWriter writer =
        value instanceof Outgoing.Results results ? writers.get(results.output()) : null;
    if (value instanceof Outgoing.Results(String output, String groupId, Timetable rows)
        && writer != null) {
      // Asked now, so that a result which is refused is in the same checkpoint as its window.
      Timetable accepted =
          writer.accepted(
              writer.hasKeys() ? GroupId.withKey(rows, groupId) : rows,
              result -> reject(groupId, result));
      keep(new Outgoing.Results(output, groupId, accepted));
    }
    forward(value);
  }

  @Override
  void onSealed(Receipt receipt) {}

  @Override
  void onCheckpointed(Journal journal, Receipt receipt) {
    journal.replay(
        new TableCodec(),
        value -> {
          Outgoing.Results results = (Outgoing.Results) value;
          Objects.requireNonNull(writers.get(results.output()))
              .write(results.rows(), result -> reject(results.groupId(), result));
        });
    first.commit(receipt, this::requireMayCommit);
  }

  @Override
  public void close() throws Exception {
    if (writers != null) {
      writers.values().forEach(SinkWriter::close);
      fence.close();
    }
    super.close();
  }

  private void requireMayCommit() {
    fence.requireOwner();
    group.requireSame(outputIds, owner.identity());
  }

  private void reject(String groupId, Rejected result) {
    forward(new Outgoing.Refused(groupId, result));
    RejectedResults.report(result);
  }
}
