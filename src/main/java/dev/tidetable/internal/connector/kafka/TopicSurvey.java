package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.rows.Place;
import dev.tidetable.internal.spi.ColumnSurvey;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.options.OnError;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;

/** A look at a topic before it is read: where to start, where it ends, and what columns it has. */
public final class TopicSurvey {
  private final Cluster cluster;
  private final Topic topic;
  private final Map<Integer, Long> beginnings;
  private final Map<Integer, Long> ends;

  public TopicSurvey(Cluster cluster, Topic topic) {
    this.cluster = cluster;
    this.topic = topic;
    this.beginnings = cluster.beginnings(topic.name());
    this.ends = cluster.ends(topic.name(), IsolationLevel.READ_COMMITTED);
  }

  /** Each partition's committed end at the moment of the survey. */
  public Map<Integer, Long> ends() {
    return ends;
  }

  /**
   * The offsets to read from. A start time is left to the reader: a row's time can be in a header
   * or in the body, which the broker's time index knows nothing of.
   */
  public Map<Integer, Long> starts(StartAt from, RecordFormat format) {
    if (!(from instanceof StartAt.Last last)) {
      return beginnings;
    }
    Map<Integer, Long> starts = new TreeMap<>(ends);
    if (last.rows() > 0) {
      try (TopicScan scan = new TopicScan(topic)) {
        for (long place :
            new LastRows(scan, format, last.rows()).find(cluster, topic, beginnings, ends)) {
          starts.merge(Place.partition(place), Place.offset(place), Math::min);
        }
      }
    }
    return starts;
  }

  /**
   * The column types that the first events have. It refuses a column that the request names and no
   * event has, and a topic of which no event can be read.
   */
  public SampledTypes typed(RecordFormat format, FeedRequest request, Map<Integer, Long> starts) {
    List<ConsumerRecord<byte[], byte[]>> sample;
    try (TopicScan scan = new TopicScan(topic)) {
      sample = scan.sample(sampleStarts(format, request.from(), starts), ends);
      if (sample.isEmpty() && request.from() instanceof StartAt.Last) {
        sample = readableTail(scan, format);
      }
    }
    return typed(topic.name(), format, request, RecordTime.from(request.from(), format, sample));
  }

  /** As {@link #typed(RecordFormat, FeedRequest, Map)}, from events at hand. */
  public static SampledTypes typed(
      String topic,
      RecordFormat format,
      FeedRequest request,
      List<ConsumerRecord<byte[], byte[]>> sample) {
    Optional<String> question =
        request.isForRun() ? BodyTime.question(topic, format, sample) : Optional.empty();
    if (question.isPresent()) {
      throw new TidetableException(question.get());
    }
    // A named column that has only been null gets no type yet, but it is there.
    Schema schema = RecordDecoder.infer(format, request.columns().whereFound(), sample);
    Schema given = format.read().schema();
    for (String name : given.names()) {
      schema = schema.has(name) ? schema : schema.with(name, given.type(name));
    }
    RecordFormat typed = format.withRead(format.read().withSchema(schema));
    RecordDecoder.Decoded decoded =
        new RecordDecoder(typed, request.columns()).decodeFirst(sample, Long.MAX_VALUE);
    boolean unreadable = decoded.batch().size() == 0 && !decoded.rejected().isEmpty();
    if (unreadable && schema.size() == 0 && request.onError() != OnError.REJECT) {
      throw new TidetableException(
          "none of the first events can be read. " + decoded.rejected().get(0).describe());
    }
    for (String name :
        decoded.batch().size() == 0 ? List.<String>of() : request.columns().names()) {
      if (!schema.has(name)
          && !name.equals(Timetable.KEY)
          && !RecordDecoder.infer(format, request.columns(), sample).has(name)) {
        throw new TidetableException(
            "the first events of "
                + topic
                + " have "
                + Spelling.unknown(
                    "column", name, schema.with(Timetable.KEY, ColumnType.TEXT).names())
                + ". If it comes only later, give its type with --schema");
      }
    }
    List<String> fields = format.values().fields(format.read(), RecordDecoder.valuesOf(sample));
    return new SampledTypes(
        typed,
        ColumnSurvey.of(
            !fields.isEmpty(),
            fields,
            fields.stream().filter(typed.read().schema()::has).toList(),
            given));
  }

  /** Records from before a start time are left out of the sample, which must not leave it empty. */
  private Map<Integer, Long> sampleStarts(
      RecordFormat format, StartAt from, Map<Integer, Long> starts) {
    if (!(from instanceof StartAt.Time(Instant earliest)) || format.read().time() != null) {
      return starts;
    }
    OffsetSpec atThatTime = OffsetSpec.forTimestamp(Math.max(0, earliest.toEpochMilli()));
    Map<Integer, Long> firsts = new TreeMap<>(ends);
    cluster
        .ask(() ->
            cluster.offsets(topic.name(), ends.keySet(), atThatTime, IsolationLevel.READ_COMMITTED))
        .forEach((partition, offset) ->
            firsts.compute(partition, (same, end) -> offset < 0 ? end : offset));
    return firsts;
  }

  /** With no event ahead, the latest ones tell the columns, if they can be read at all. */
  private List<ConsumerRecord<byte[], byte[]>> readableTail(TopicScan scan, RecordFormat format) {
    Map<Integer, Long> from = new TreeMap<>(beginnings);
    long each = Math.max(2, TopicScan.SAMPLE_SIZE / ends.size());
    ends.forEach((partition, end) -> from.merge(partition, end - each, Math::max));
    List<ConsumerRecord<byte[], byte[]>> tail = scan.read(from, ends, each);
    return RecordDecoder.infer(format, Columns.all(), tail).size() == 0 ? List.of() : tail;
  }
}
