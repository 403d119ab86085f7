package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.rows.Place;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.text.Amounts;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import java.io.Serializable;
import java.util.List;

/** A topic as an input: how its records become rows, and what is asked of it. */
public record TopicInput(Topic topic, RecordFormat format, FeedRequest request)
    implements Serializable {
  /** The columns that are read, as far as the format has their types. */
  public Schema columns() {
    return new RecordDecoder(format, request.columns())
        .decode(List.of(), Long.MAX_VALUE)
        .batch()
        .rows()
        .schema();
  }

  /** Refuses a number of partitions that the rows' places cannot tell apart. */
  public void requireFits(int partitions) {
    if (request.slot().isMerged() && partitions > Place.MOST_PARTITIONS) {
      throw new TidetableException(
          topic.name()
              + " is past the limit of "
              + Amounts.of(Place.MOST_PARTITIONS, "partition")
              + " for one of several inputs");
    }
  }
}
