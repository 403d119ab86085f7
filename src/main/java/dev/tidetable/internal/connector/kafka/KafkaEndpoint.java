package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.rows.Place;
import dev.tidetable.internal.spi.Feed;
import dev.tidetable.internal.spi.FeedListener;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Origin;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.internal.spi.ResumableSink;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.options.MissingTopic;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Timetable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka topic.
 *
 * @param partitions for a topic that a write has to create
 */
public record KafkaEndpoint(
    Topic topic, RecordFormat format, MissingTopic missing, int partitions, boolean transactional)
    implements Source, ResumableSink {
  @Override
  public String name() {
    return topic.name();
  }

  @Override
  public ReadOptions readOptions() {
    return format.read();
  }

  @Override
  public boolean waitsForRows() {
    return true;
  }

  @Override
  public boolean canResume() {
    return true;
  }

  @Override
  public boolean isChangedBy(Sink sink) {
    return isSameAs(sink);
  }

  @Override
  public boolean isSameAs(Sink other) {
    return other instanceof KafkaEndpoint that && topic.toString().equals(that.topic.toString());
  }

  @Override
  public Origin origin(long place) {
    return new Origin(name(), Place.partition(place), Place.offset(place));
  }

  @Override
  public Feed read(FeedRequest request, FeedListener listener) {
    return new TopicFeed(topic, format, request, listener);
  }

  @Override
  public SinkWriter write() {
    return new Writer();
  }

  /** It creates its topic only when there is something to write, so that a mistake leaves none. */
  private final class Writer implements SinkWriter {
    private @Nullable TopicWriter writer;

    @Override
    public void write(Timetable rows) {
      if (!rows.isEmpty()) {
        writer(rows).write(rows);
      }
    }

    @Override
    public void write(Timetable rows, Consumer<Rejected> refused) {
      writer().write(rows, refused);
    }

    @Override
    public Sink placeForRefused() {
      return new KafkaEndpoint(
          topic.sibling(name() + Rejections.TOPIC_SUFFIX), format, missing, 1, transactional);
    }

    @Override
    public void write(Rejected event) {
      writer().write(event);
    }

    @Override
    public boolean hasKeys() {
      return true;
    }

    @Override
    public void flush() {
      writer().commit();
    }

    @Override
    public void commit() {
      writer().commit();
    }

    @Override
    public void close() {
      if (writer != null) {
        writer.close();
      }
    }

    private TopicWriter writer() {
      return writer(Timetable.empty());
    }

    private TopicWriter writer(Timetable first) {
      if (writer == null) {
        writer = new TopicWriter(topic, format, missing, partitions, transactional, first);
      }
      return writer;
    }
  }
}
