package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.connector.memory.MemoryWriter;
import dev.tidetable.internal.progress.Control;
import dev.tidetable.internal.progress.InputProgress;
import dev.tidetable.internal.progress.Newest;
import dev.tidetable.internal.spi.ColumnSurvey;
import dev.tidetable.internal.spi.Feed;
import dev.tidetable.internal.spi.FeedListener;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.ManualClock;
import dev.tidetable.internal.spi.RunTypes;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.Schema;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;

/**
 * One partition of Kafka records in memory, with a clock that a test moves. Rows take the same way
 * in and out as on a broker, and wait for the same watermarks. It serves one thread.
 */
public final class TestTopic implements Source, Sink {
  private final String name;
  private final List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();

  private RecordFormat format = RecordFormat.DEFAULTS;
  private final TestClock clock;
  private Instant writtenAt = Instant.MIN;

  /** A run's own writes to an output on its clock must not set it to work again. */
  private boolean isRead;

  public TestTopic(String name, TestClock clock) {
    this.name = name;
    this.clock = clock;
  }

  public RecordFormat format() {
    return format;
  }

  public void configure(RecordFormat newFormat) {
    format = newFormat;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public ReadOptions readOptions() {
    return format.read();
  }

  @Override
  public Optional<ManualClock> manualClock() {
    return Optional.of(clock);
  }

  @Override
  public Feed read(FeedRequest request, FeedListener listener) {
    isRead = true;
    return new Reader(request, listener);
  }

  @Override
  public SinkWriter write() {
    return new MemoryWriter(
        true,
        tables -> {
          List<ProducerRecord<byte[], byte[]>> encoded = new ArrayList<>();
          RecordEncoder encoder = new RecordEncoder(format, name, 1, false);
          tables.forEach(table -> encoder.encode(table, null, clock.millis(), encoded::add));
          encoded.forEach(record ->
              records.add(
                  new ConsumerRecord<>(
                      name,
                      0,
                      records.size(),
                      record.timestamp(),
                      TimestampType.CREATE_TIME,
                      -1,
                      -1,
                      record.key(),
                      record.value(),
                      new RecordHeaders(record.headers()),
                      Optional.empty())));
          writtenAt = clock.instant();
          if (isRead) {
            clock.tellWatchers();
          }
        });
  }

  private final class Reader implements Feed {
    private final FeedRequest request;
    private final FeedListener listener;
    private final SampledTypes sampled;
    private final Rejections rejections;

    private RecordDecoder decoder;
    private InputProgress progress;
    private int position;

    Reader(FeedRequest request, FeedListener listener) {
      this.request = request;
      this.listener = listener;
      this.rejections = new Rejections(request.onError());
      this.position =
          request.from() instanceof StartAt.Last last
              ? (int) Math.max(0, records.size() - last.rows())
              : 0;
      List<ConsumerRecord<byte[], byte[]>> sample =
          records.subList(position, Math.min(records.size(), position + TopicScan.SAMPLE_SIZE));
      this.sampled = TopicSurvey.typed(name, format, request, sample);
      this.decoder = new RecordDecoder(sampled.format(), request.columns());
      this.progress = start();
    }

    private InputProgress start() {
      InputProgress started =
          new InputProgress(
              request.maxDelay(), request.isForRun(), Long.MAX_VALUE, Long.MAX_VALUE, clock);
      if (request.slot().isMerged()) {
        started.quietAfter(request.options().get(FeedRequest.IDLE), request.slot().leadsTies());
      }
      started.assign(0, position, records.size());
      return started;
    }

    @Override
    public Chunk poll() {
      List<ConsumerRecord<byte[], byte[]>> unread =
          List.copyOf(records.subList(position, records.size()));
      position = records.size();
      RecordDecoder.Decoded decoded = decoder.decode(unread, request.latestNanos(clock.instant()));
      rejections.admit(decoded.rejected()).forEach(listener::rejected);
      listener.skipped(decoded.tombstones());
      decoded.notices().forEach(listener::notice);
      progress.fetched(0, decoded.batch().rows().times(), position);
      InputProgress.Probe probe = progress.probe(false);
      if (probe != null) {
        progress.ends(probe, Map.of(0, (long) position));
      }
      return new Chunk(
          Stream.of(request.deliver(decoded.batch())).filter(rows -> rows.size() > 0).toList(),
          Stream.<Control>ofNullable(progress.takePresentEnd()).toList(),
          progress.watermark());
    }

    @Override
    public void stopAtPresentEnd(boolean stop) {
      if (request.ordering().matters()) {
        // Each call of a processor stands for a start between topics.
        Newest newest = progress.newest();
        progress = start();
        progress.recall(newest);
        if (stop) {
          progress.stopsAsOf(
              clock.millis(),
              request.slot().isMerged()
                  && clock
                      .instant()
                      .isBefore(writtenAt.plus(request.options().get(FeedRequest.IDLE))));
        }
      }
      progress.stopAt(0, stop ? Long.valueOf(records.size()) : null);
    }

    @Override
    public InputProgress.Report progress() {
      return progress.report();
    }

    @Override
    public void hearOtherInputs(InputProgress.Report others) {
      progress.hearOtherInputs(others);
    }

    @Override
    public void share(RunTypes types) {
      decoder = new RecordDecoder(sampled.format(), request.columns(), types);
    }

    @Override
    public boolean isLive() {
      return progress.stopOffset(0) > records.size();
    }

    @Override
    public Schema schema() {
      return decoder.decode(List.of(), Long.MAX_VALUE).batch().rows().schema();
    }

    @Override
    public ColumnSurvey survey() {
      return sampled.survey();
    }

    @Override
    public void close() {}
  }
}
