package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.engine.Counts;
import dev.tidetable.internal.engine.Counts.Figure;
import dev.tidetable.internal.engine.EngineOutput;
import dev.tidetable.internal.engine.WindowEngine;
import dev.tidetable.internal.io.StoredJson;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.plan.Plan;
import dev.tidetable.internal.plan.Stages;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.progress.Control;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.runtime.flink.data.Failures;
import dev.tidetable.internal.runtime.flink.data.Outgoing;
import dev.tidetable.internal.runtime.flink.data.Parcel;
import dev.tidetable.internal.runtime.flink.data.WindowQuota;
import dev.tidetable.internal.runtime.flink.sink.RejectedResults;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.api.common.typeutils.base.array.LongPrimitiveArraySerializer;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** The {@link WindowEngine} as a Flink operator, in Tidetable's job or in a user's own. */
public final class WindowOperator extends AbstractStreamOperator<Outgoing>
    implements OneInputStreamOperator<Parcel, Outgoing> {
  static final ListStateDescriptor<byte[]> TALLY =
      new ListStateDescriptor<>("tally", BytePrimitiveArraySerializer.INSTANCE);

  private static final ListStateDescriptor<long[]> STREAM_TIME =
      new ListStateDescriptor<>("stream-time", LongPrimitiveArraySerializer.INSTANCE);

  private static final long serialVersionUID = 1;
  private static final long TICK_MILLIS = 100;
  private static final long NANOS_PER_MILLI = 1_000_000;

  private final WindowSpec spec;
  private final Chain chain;
  private final int inputs;
  private final Goal goal;
  private final String startId;
  private final boolean ownJob;
  private final long mostMillisWithoutCheckpoint;

  private transient ListState<byte[]> tally;
  private transient ListState<long[]> streamTime;
  private transient WindowEngine engine;
  private transient Counts atStart;
  private transient JobReport.Publisher report;
  private transient long heldBack;
  private transient long passedOn;
  private transient long passOnAt;
  private transient boolean reportedRejection;
  private transient boolean reportedResult;

  @SuppressWarnings("NullAway.Init") // Flink calls initializeState before all else.
  private WindowOperator(
      WindowSpec spec,
      Chain chain,
      int inputs,
      Goal goal,
      String startId,
      @Nullable Duration patience) {
    this.inputs = inputs;
    this.mostMillisWithoutCheckpoint = patience == null ? Long.MAX_VALUE / 2 : patience.toMillis();
    this.spec = spec;
    this.chain = chain;
    this.goal = goal;
    this.startId = startId;
    this.ownJob = patience != null;
  }

  /**
   * For Tidetable's job, whose watermarks are nanoseconds and whose client follows the counts.
   *
   * @param patience how long windows may keep a checkpoint waiting, lest the transaction expire
   */
  static WindowOperator inOwnJob(Plan plan, Goal goal, String startId, Duration patience) {
    return new WindowOperator(
        plan.spec().windows(), plan.chain(), plan.spec().inputs().size(), goal, startId, patience);
  }

  /** For a job with Flink's usual watermarks, in milliseconds. */
  public static WindowOperator inUsersJob(WindowSpec spec, Chain chain) {
    return new WindowOperator(spec, chain, 1, Goal.UNTIL_STOPPED, "", null);
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    report = new JobReport.Publisher();
    engine =
        new WindowEngine(
            spec,
            chain,
            new KeyedGroups(getKeyedStateBackend()),
            new Emitter(),
            InstantSource.system());
    if (ownJob && Stages.of(spec, chain).timesSilence()) {
      int readers = inputs * getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
      engine.hear(new Control.CaughtUp(0, readers, Control.CaughtUp.NEVER));
    }
    engine.setLive(ownJob && !goal.untilEnd());
    // Groups may have changed subtasks, so each goes on from the earliest of all.
    streamTime = context.getOperatorStateStore().getUnionListState(STREAM_TIME);
    StreamSupport.stream(streamTime.get().spliterator(), false)
        .min(Comparator.comparingLong(stored -> stored[0]))
        .ifPresent(engine.streamTime()::restore);
    atStart = new Counts();
    heldBack = Watermarks.NONE;
    passedOn = Long.MIN_VALUE;
    passOnAt = System.nanoTime();
    tally = context.getOperatorStateStore().getListState(TALLY);
    for (byte[] json : tally.get()) {
      Tally stored = StoredJson.read(json, Tally.class, "the restored state");
      stored.addTo(engine.counts(), atStart, startId);
      heldBack = Math.max(heldBack, stored.heldBack());
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A failure in a timer fails the task.
  public void open() {
    if (ownJob) {
      report.register(getRuntimeContext(), startId);
      RejectedResults.listen(this::countRejectedResult);
    }
    MetricGroup metrics = getMetricGroup().addGroup("tidetable");
    Arrays.stream(Figure.values())
        .forEach(figure -> metrics.gauge(figure.label(), () -> engine.counts().get(figure)));
    guarded(() -> {
      engine.restore();
      allowWorkUntilNextCheckpoint();
      long counted = goal.countsWindows() ? engine.counts().since(atStart).get(Figure.WINDOWS) : 0;
      engine.allow(goal.windows() - counted, goal.countsWindows() ? heldBack : Watermarks.NONE);
    });
    publish();
    getProcessingTimeService()
        .scheduleWithFixedDelay(
            time -> {
              guarded(engine::tick);
              publish();
              if (!ownJob) {
                passWatermarkOn();
              }
            },
            TICK_MILLIS,
            TICK_MILLIS);
  }

  @Override
  public void processElement(StreamRecord<Parcel> element) {
    Parcel parcel = element.getValue();
    engine.counts().add(Figure.SKIPPED, parcel.tombstones());
    engine.counts().add(Figure.REJECTED, parcel.rejected().size());
    for (Rejected event : parcel.rejected()) {
      if (!reportedRejection) {
        reportedRejection = true;
        notice("rejected " + event.describe());
      }
      output.collect(new StreamRecord<>(new Outgoing.Refused(parcel.key(), event)));
    }
    guarded(() -> {
      engine.add(parcel.rows());
      parcel.controls().forEach(engine::hear);
    });
  }

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    guarded(() -> engine.advance(ownJob ? mark.getTimestamp() : toNanos(mark.getTimestamp())));
    if (reachedGoal()) {
      publish();
    }
    if (ownJob || mark.getTimestamp() == Watermarks.FINAL) {
      super.processWatermark(mark);
    }
  }

  /**
   * A user's job goes on by event time, so its watermark must not pass results that are to come.
   * Finding those takes a look at every group, which gets a twentieth of the time at most.
   */
  private void passWatermarkOn() throws Exception {
    long began = System.nanoTime();
    if (engine.watermark() != Watermarks.NONE
        && engine.watermark() != Watermarks.FINAL
        && began - passOnAt >= 0) {
      long millis = Math.floorDiv(engine.earliestToCome(), NANOS_PER_MILLI) - 1;
      passOnAt = began + 20 * (System.nanoTime() - began);
      if (millis > passedOn) {
        passedOn = millis;
        super.processWatermark(new Watermark(millis));
      }
    }
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {

    streamTime.update(List.<long[]>of(engine.streamTime().stored()));
    tally.update(
        List.of(
            StoredJson.write(
                new Tally(
                    startId,
                    Tally.byLabel(engine.counts()),
                    Tally.byLabel(atStart),
                    engine.heldBack()))));
    publish();
    allowWorkUntilNextCheckpoint();
  }

  /** The input has ended for good, so all that is due runs now. */
  @Override
  public void finish() {
    engine.restAt(Long.MAX_VALUE);
    guarded(engine::tick);
  }

  private void allowWorkUntilNextCheckpoint() {
    engine.restAt(System.currentTimeMillis() + mostMillisWithoutCheckpoint);
  }

  @Override
  public void close() throws Exception {
    WindowQuota.set(startId, false);
    if (report != null) {
      report.unregister(startId);
    }
    super.close();
  }

  private void guarded(Runnable work) {
    try {
      work.run();
    } catch (TidetableException e) {
      throw Failures.inTask(e);
    }
    if (engine.isDone()) {
      WindowQuota.set(startId, true);
    }
  }

  private void countRejectedResult(Rejected result) {
    engine.counts().add(Figure.REJECTED, 1);
    engine.counts().add(Figure.REJECTED_RESULTS, 1);
    if (!reportedResult) {
      reportedResult = true;
      notice("rejected " + result.describe());
    }
  }

  private boolean reachedGoal() {
    return engine.isDone() || (engine.watermark() >= Watermarks.END && !engine.isBehind());
  }

  private void publish() {
    report.publish(engine.counts().since(atStart), reachedGoal());
  }

  private void notice(String message) {
    LOG.warn("{}", message);
    report.notice(message);
  }

  /** The last nanosecond of a watermark's millisecond. */
  private static long toNanos(long millis) {
    if (millis >= TimeColumn.MAX_NANOS / NANOS_PER_MILLI) {
      return millis == Long.MAX_VALUE ? Watermarks.FINAL : Watermarks.ALL;
    }
    return millis < TimeColumn.MIN_NANOS / NANOS_PER_MILLI
        ? Watermarks.NONE
        : (millis + 1) * NANOS_PER_MILLI - 1;
  }

  private final class Emitter implements EngineOutput {
    @Override
    public void rejectedByStep(String step, String groupId, Timetable rows, String reason) {
      output.collect(new StreamRecord<>(new Outgoing.RejectedByStep(groupId, step, rows, reason)));
    }

    @Override
    public void results(String name, String groupId, Timetable results, Batch window) {
      if (!results.isEmpty()) {
        output.collect(
            new StreamRecord<>(
                new Outgoing.Results(name, groupId, results),
                Math.floorDiv(results.times().bits(results.rowCount() - 1), NANOS_PER_MILLI)));
      }
    }

    @Override
    public void rejected(String groupId, Batch rows, String reason) {
      output.collect(new StreamRecord<>(new Outgoing.Late(groupId, rows, reason)));
    }

    @Override
    public void notice(String message) {
      WindowOperator.this.notice(message);
    }
  }
}
