package dev.tidetable.internal.runtime.flink;

import dev.tidetable.internal.connector.kafka.Backlog;
import dev.tidetable.internal.resume.RunRequest;
import dev.tidetable.internal.resume.Start;
import dev.tidetable.internal.runtime.flink.data.CodecType;
import dev.tidetable.internal.runtime.flink.data.Codecs;
import dev.tidetable.internal.runtime.flink.data.Outgoing;
import dev.tidetable.internal.runtime.flink.data.Parcel;
import dev.tidetable.internal.runtime.flink.sink.OutboxOperator;
import dev.tidetable.internal.runtime.flink.sink.SinkSpec;
import dev.tidetable.internal.runtime.flink.sink.TopicSink;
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
      Start.Plan plan,
      Backlog backlog,
      String startId) {
    RunRequest run = request.run();
    SourceSpec source =
        new SourceSpec(
            startId,
            plan.claim(),
            plan.format(),
            plan.feed(),
            request.goal(),
            plan.starts(),
            backlog);
    SinkSpec sink =
        new SinkSpec(
            run.identity(),
            plan.manifest().runId(),
            run.input(),
            run.output(),
            plan.outputRules(),
            request.outputFormat(),
            run.rejected().name(),
            Collections.min(
                List.of(
                    request.checkpointEvery().plus(TRANSACTION_SLACK), plan.transactionLimit())));

    // The source's reader gives the watermarks, so no strategy is laid over it.
    DataStream<Parcel> parcels =
        env.fromSource(
                new TopicSource(source),
                WatermarkStrategy.noWatermarks(),
                run.input().name(),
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
                WindowOperator.inOwnJob(
                    request.windows(),
                    request.chain(),
                    request.goal(),
                    startId,
                    request
                        .checkpointEvery()
                        .plus(
                            Collections.min(
                                List.of(LONGEST_HOLD_UP, sink.effectiveTimeout().dividedBy(4))))))
            .uid(WINDOWS_UID);

    DataStreamUtils.reinterpretAsKeyedStream(results, Outgoing::groupId, Types.STRING)
        .transform("outbox", new CodecType<>(Codecs.OUTGOING), new OutboxOperator(sink))
        .uid(OUTBOX_UID)
        .sinkTo(new TopicSink(sink, plan.claim().owner()))
        .name(run.output().name())
        .uid("tidetable-sink");
  }
}
