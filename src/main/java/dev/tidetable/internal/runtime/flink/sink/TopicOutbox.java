package dev.tidetable.internal.runtime.flink.sink;

import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.format.json.RowEvents;
import dev.tidetable.internal.resume.Ledger;
import dev.tidetable.internal.resume.Ownership;
import dev.tidetable.internal.rows.GroupId;
import dev.tidetable.internal.rows.Place;
import dev.tidetable.internal.runtime.flink.data.Outgoing;
import dev.tidetable.internal.spi.Origin;
import dev.tidetable.internal.spi.Receipt;
import dev.tidetable.table.Timetable;
import java.util.List;

/**
 * The outbox of the job's KafkaSink, which writes results as they come, and the rejected events.
 */
public final class TopicOutbox extends OutboxOperator {
  private static final long serialVersionUID = 1;

  private final SinkSpec spec;
  private transient List<LateEvents> lateEvents;

  @SuppressWarnings("NullAway.Init") // Flink calls initializeState before all else.
  public TopicOutbox(SinkSpec spec) {
    super(spec.runId());
    this.spec = spec;
  }

  /**
   * Flink has opened the sink by now, and that has aborted the transactions of earlier attempts.
   */
  @Override
  Outcome settle(Iterable<byte[]> restored) {
    Ownership owner = spec.owner();
    lateEvents = owner.inputs().stream().map(input -> new LateEvents(input.topic())).toList();
    try (Cluster cluster = Cluster.of(owner.home())) {
      Ledger ledger = Ledger.read(cluster, owner.ledger());
      return new Outcome(
          ledger.tokens(spec.runId()),
          Receipts.lost(restored, ledger, owner.identity(), spec.runId()));
    }
  }

  @Override
  void send(Outgoing value) {
    switch (value) {
      case Outgoing.Late late -> sendEvents(late);
      case Outgoing.RejectedByStep(String groupId, String step, Timetable rows, String reason) -> {
        for (int row = 0; row < rows.rowCount(); row++) {
          send(
              new Outgoing.Refused(
                  groupId,
                  RowEvents.rejected(
                      Origin.step(step), rows, row, GroupId.toKey(groupId), reason)));
        }
      }
      // So the ledger alone tells a start whether state is older than the results of any output.
      case Outgoing.Results results when !spec.outputs().containsKey(results.output()) ->
          keepReceipt();
      default -> {
        keep(value);
        forward(value);
      }
    }
  }

  @Override
  void onSealed(Receipt receipt) {
    forward(new Outgoing.Sealed(GroupId.UNGROUPED, receipt));
  }

  /** The sink's committer is in this task, and has heard first. */
  @Override
  void onCheckpointed(Journal journal, Receipt receipt) {}

  @Override
  public void close() throws Exception {
    if (lateEvents != null) {
      lateEvents.forEach(LateEvents::close);
    }
    super.close();
  }

  private void sendEvents(Outgoing.Late late) {
    long[] places = late.rows().places();
    int inputs = lateEvents.size();
    for (int row = 0; row < places.length; row++) {
      // The rows of one event share a place, and the event is sent once.
      if (row == 0 || places[row] != places[row - 1]) {
        LateEvents input = lateEvents.get(Place.rank(places[row], inputs));
        send(
            new Outgoing.Refused(
                late.groupId(),
                input.eventOf(
                    late.rows().rows(),
                    row,
                    Place.withinInput(places[row], inputs),
                    late.reason())));
      }
    }
  }
}
