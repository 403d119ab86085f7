package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.resume.CommitGroup;
import dev.tidetable.internal.resume.InputStart;
import dev.tidetable.internal.resume.Ownership;
import dev.tidetable.internal.resume.RunLock;
import dev.tidetable.internal.resume.RunRequest;
import dev.tidetable.internal.resume.Start;
import dev.tidetable.internal.runtime.flink.data.CodecType;
import dev.tidetable.internal.runtime.flink.data.Codecs;
import dev.tidetable.internal.runtime.flink.data.Outgoing;
import dev.tidetable.internal.runtime.flink.data.Parcel;
import dev.tidetable.internal.runtime.flink.sink.OutboxOperator;
import dev.tidetable.internal.runtime.flink.sink.SinkSpec;
import dev.tidetable.internal.runtime.flink.sink.TopicOutbox;
import dev.tidetable.internal.runtime.flink.sink.TopicSink;
import dev.tidetable.internal.runtime.flink.sink.WriteAheadOutbox;
import dev.tidetable.internal.runtime.flink.source.SourceSpec;
import dev.tidetable.internal.runtime.flink.source.TopicSource;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The job, from top to bottom. Its uids and its number of key groups are part of the stored format.
 */
final class TopicJob {

  static final String SOURCE_UID = "tidetable-source";
  static final String WINDOWS_UID = "tidetable-windows";
  static final String OUTBOX_UID = "tidetable-outbox";

  /**
   * A crashed run's open transactions hold readers up for this long, unless it is started again.
   */
  private static final Duration TRANSACTION_SLACK = Duration.ofMinutes(5);

  private static final Duration LONGEST_HOLD_UP = Duration.ofSeconds(30);

  private TopicJob() {}

  static void build(
      StreamExecutionEnvironment env,
      JobRequest request,
      Start.Accepted start,
      List<InputStart> inputs,
      String startId) {
    RunRequest run = request.run();
    Ownership owner = start.owner();
    String runId = start.manifest().runId();
    SourceSpec source =
        new SourceSpec(
            startId, new RunLock.Claim(owner), request.goal(), inputs, start.plan().merge());
    SinkSpec sink =
        SinkSpec.of(
            run,
            start,
            Collections.min(
                List.of(
                    request.checkpointEvery().plus(TRANSACTION_SLACK), start.transactionLimit())));
    Duration patience =
        request
            .checkpointEvery()
            .plus(Collections.min(List.of(LONGEST_HOLD_UP, sink.effectiveTimeout().dividedBy(4))));

    // The source's reader gives the watermarks, so no strategy is laid over it.
    DataStream<Parcel> parcels =
        env.fromSource(
                new TopicSource(source),
                WatermarkStrategy.noWatermarks(),
                run.identity().input(),
                new CodecType<>(Codecs.PARCEL))
            .uid(SOURCE_UID);
    KeySelector<Parcel, String> byGroup = Parcel::key;
    KeyedStream<Parcel, String> keyed =
        env.getParallelism() == 1
            ? DataStreamUtils.reinterpretAsKeyedStream(parcels, byGroup, Types.STRING)
            : parcels.keyBy(byGroup, Types.STRING);
    DataStream<Outgoing> results =
        keyed
            .transform(
                String.join(" then ", run.identity().functions()),
                new CodecType<>(Codecs.OUTGOING),
                WindowOperator.inOwnJob(start.plan(), request.goal(), startId, patience))
            .uid(WINDOWS_UID);
    for (CommitGroup group : run.apart()) {
      results =
          through(
              results,
              group.first().name(),
              OUTBOX_UID + "-" + group.log(),
              new WriteAheadOutbox(group, start.manifest().outputIds(), owner, runId));
    }
    through(results, "outbox", OUTBOX_UID, new TopicOutbox(sink))
        .sinkTo(new TopicSink(sink))
        .name(run.home().name())
        .uid("tidetable-sink");
  }

  /** A journal is stored by key group, and every result is in its group's subtask already. */
  private static DataStream<Outgoing> through(
      DataStream<Outgoing> results, String name, String uid, OutboxOperator outbox) {
    return DataStreamUtils.reinterpretAsKeyedStream(results, Outgoing::groupId, Types.STRING)
        .transform(name, new CodecType<>(Codecs.OUTGOING), outbox)
        .uid(uid);
  }
}
