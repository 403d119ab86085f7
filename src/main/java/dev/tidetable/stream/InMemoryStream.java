package dev.tidetable.stream;

import dev.tidetable.internal.connector.memory.MemoryEndpoint;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.options.Order;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Timetable;

/**
 * Rows in memory. Reads by rows give back exactly what was written, in that order and with no
 * column added; a processor gets them in time order.
 */
public final class InMemoryStream extends BaseStream<InMemoryStream> {
  private final MemoryEndpoint endpoint = new MemoryEndpoint("memory");

  private InMemoryStream() {}

  /** A stream with no rows yet. */
  public static InMemoryStream create() {
    return new InMemoryStream();
  }

  /** A stream that holds {@code table}. */
  public static InMemoryStream of(Timetable table) {
    InMemoryStream stream = create();
    stream.writeTimetable(table);
    return stream;
  }

  @Override
  Sink sink() {
    return source();
  }

  @Override
  MemoryEndpoint source() {
    return endpoint;
  }

  @Override
  InMemoryStream self() {
    return this;
  }

  @Override
  void configure(ReadOptions options) {
    endpoint.configure(options);
  }

  @Override
  Order order(boolean byDuration) {
    return byDuration ? Order.TIME : Order.ARRIVAL;
  }
}
