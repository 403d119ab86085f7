package dev.tidetable.options;

import dev.tidetable.table.Schema;
import java.io.Serializable;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * How the bytes of a file or topic become rows.
 *
 * @param time the column that holds the rows' times. By default it is a file's first column of
 *     times, or a record's timestamp
 * @param timeFormat a java.time pattern, or epoch-s, epoch-ms, epoch-us or epoch-ns; by default it
 *     is told from the values
 * @param zone the zone of times that name none, of time windows, and of printed times
 * @param schema types for some or all columns; the others take theirs from the first 1,000 rows
 * @param encoding the name of the character set
 * @param order whether rows are put in time order
 */
public record ReadOptions(
    @Nullable String time,
    @Nullable String timeFormat,
    ZoneId zone,
    Schema schema,
    String encoding,
    Order order)
    implements Serializable {
  /** UTC, UTF-8 and time order, with all else told from the data. */
  public static final ReadOptions DEFAULTS =
      new ReadOptions(null, null, ZoneOffset.UTC, Schema.EMPTY, "UTF-8", Order.TIME);

  /** These options with the column that holds the rows' times. */
  public ReadOptions withTime(@Nullable String column) {
    return new ReadOptions(column, timeFormat, zone, schema, encoding, order);
  }

  /** These options with the way that times are written. */
  public ReadOptions withTimeFormat(@Nullable String format) {
    return new ReadOptions(time, format, zone, schema, encoding, order);
  }

  /** These options with another zone. */
  public ReadOptions withZone(ZoneId newZone) {
    return new ReadOptions(time, timeFormat, newZone, schema, encoding, order);
  }

  /** These options with types for some or all columns. */
  public ReadOptions withSchema(Schema newSchema) {
    return new ReadOptions(time, timeFormat, zone, newSchema, encoding, order);
  }

  /** These options with another character set. */
  public ReadOptions withEncoding(String name) {
    return new ReadOptions(time, timeFormat, zone, schema, name, order);
  }

  /** These options with another order. */
  public ReadOptions withOrder(Order newOrder) {
    return new ReadOptions(time, timeFormat, zone, schema, encoding, newOrder);
  }
}
