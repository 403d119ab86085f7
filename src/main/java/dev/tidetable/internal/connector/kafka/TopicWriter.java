package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.table.BooleanColumn;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One write to a topic. It connects, and creates its topic, only when there is something to write,
 * so that a mistake leaves none.
 */
class TopicWriter implements SinkWriter {
  private final KafkaEndpoint output;
  private final SharedProducer shared;
  private @Nullable TopicRules rules;
  private @Nullable RowSender sender;

  /** The producer of the writes that commit together. */
  static final class SharedProducer {
    private final List<KafkaEndpoint> outputs = new ArrayList<>();
    private final @Nullable String runWriter;
    private @Nullable TopicProducer producer;

    SharedProducer(@Nullable String runWriter) {
      this.runWriter = runWriter;
    }

    TopicProducer get() {
      producer = producer == null ? new TopicProducer(outputs, runWriter) : producer;
      return producer;
    }
  }

  TopicWriter(KafkaEndpoint output, SharedProducer shared) {
    this.output = output;
    this.shared = shared;
    shared.outputs.add(output);
  }

  /** A write to another topic in this one's transactions, if that can be. */
  Optional<SinkWriter> join(KafkaEndpoint other) {
    return shared.producer == null
            && output.commitsWith(other)
            && (shared.runWriter != null || output.transactional() == other.transactional())
        ? Optional.of(new TopicWriter(other, shared))
        : Optional.empty();
  }

  @Override
  public void write(Timetable rows) {
    if (!rows.isEmpty()) {
      sender(rows).send(rows, null);
    }
  }

  @Override
  public void write(Timetable rows, Consumer<Rejected> refused) {
    sender(Timetable.empty()).send(rows, null, refused);
  }

  @Override
  public void write(Rejected event) {
    sender(Timetable.empty()).send(event);
  }

  @Override
  public Timetable accepted(Timetable rows, Consumer<Rejected> refused) {
    // Each row is either sent or refused, in order.
    ColumnBuilder taken = new ColumnBuilder(ColumnType.BOOLEAN, rows.rowCount());
    new RowSender(
            output.name(),
            rules(Timetable.empty()),
            output.format(),
            record -> taken.addBoolean(true))
        .send(rows, null, refused.andThen(row -> taken.addBoolean(false)));
    return rows.where((BooleanColumn) taken.build());
  }

  @Override
  public Sink placeForRefused() {
    return new KafkaEndpoint(
        output.topic().sibling(output.name() + Rejections.TOPIC_SUFFIX),
        output.format(),
        output.missing(),
        1,
        output.transactional());
  }

  @Override
  public boolean hasKeys() {
    return true;
  }

  @Override
  public void flush() {
    commit();
  }

  @Override
  public void commit() {
    rules(Timetable.empty());
    shared.get().commit();
  }

  @Override
  public void close() {
    TopicProducer producer = shared.producer;
    shared.producer = null;
    if (producer != null) {
      producer.close();
    }
  }

  private TopicRules rules(Timetable first) {
    rules = rules == null ? shared.get().open(output, first) : rules;
    return rules;
  }

  private RowSender sender(Timetable first) {
    sender =
        sender == null
            ? new RowSender(output.name(), rules(first), output.format(), shared.get()::send)
            : sender;
    return sender;
  }
}
