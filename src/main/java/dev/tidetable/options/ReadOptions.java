package dev.tidetable.options;

import dev.tidetable.table.Schema;
import dev.tidetable.table.UsageException;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * How the bytes of a file or topic become rows.
 *
 * @param time the column that holds the rows' times. By default it is a file's first column of
 *     times, or a record's timestamp
 * @param timeFormat a java.time pattern, or epoch-d, epoch-s, epoch-ms, epoch-us, epoch-ns or
 *     excel; by default it is told from the values
 * @param zone the zone of times that name none, of time windows, and of printed times. The default,
 *     {@link ZoneOffset#UTC}, gives way to a zone in the heading of the times; {@code
 *     ZoneId.of("UTC")} does not
 * @param schema types for some or all columns; the others take theirs from the first 1,000 rows
 * @param encoding the name of the character set
 * @param order whether rows are put in time order
 * @param delimiter what separates the cells of a CSV file; by default it is told from the file
 * @param decimal the decimal mark of a CSV file, a point or a comma; by default it is told from the
 *     file
 * @param repeatedHour what a local time means on the night that the clocks of the zone go back,
 *     where the order of a file's rows does not show it
 */
public record ReadOptions(
    @Nullable String time,
    @Nullable String timeFormat,
    ZoneId zone,
    Schema schema,
    String encoding,
    Order order,
    @Nullable Character delimiter,
    @Nullable Character decimal,
    RepeatedHour repeatedHour)
    implements Serializable {
  /** UTC, UTF-8 and time order, with all else told from the data. */
  public static final ReadOptions DEFAULTS =
      new ReadOptions(
          null,
          null,
          ZoneOffset.UTC,
          Schema.EMPTY,
          "UTF-8",
          Order.TIME,
          null,
          null,
          RepeatedHour.INFER);

  /** Refuses a delimiter or decimal mark that no file can have. */
  public ReadOptions {
    if (delimiter != null && "\"\r\n".indexOf(delimiter) >= 0) {
      throw new UsageException("--delimiter cannot be a quote or a line break");
    }
    if (decimal != null && decimal != '.' && decimal != ',') {
      throw new UsageException("--decimal \"" + decimal + "\" is no decimal mark; give . or ,");
    }
  }

  /** The character set that {@link #encoding} names. */
  public Charset charset() {
    try {
      return Charset.forName(encoding);
    } catch (IllegalArgumentException e) {
      throw new UsageException(
          "--encoding \"" + encoding + "\" is not known; try UTF-8, UTF-16 or windows-1252");
    }
  }

  /** These options with the column that holds the rows' times. */
  public ReadOptions withTime(@Nullable String column) {
    return new ReadOptions(
        column, timeFormat, zone, schema, encoding, order, delimiter, decimal, repeatedHour);
  }

  /** These options with the way that times are written. */
  public ReadOptions withTimeFormat(@Nullable String format) {
    return new ReadOptions(
        time, format, zone, schema, encoding, order, delimiter, decimal, repeatedHour);
  }

  /** These options with another zone. */
  public ReadOptions withZone(ZoneId newZone) {
    return new ReadOptions(
        time, timeFormat, newZone, schema, encoding, order, delimiter, decimal, repeatedHour);
  }

  /** These options with types for some or all columns. */
  public ReadOptions withSchema(Schema newSchema) {
    return new ReadOptions(
        time, timeFormat, zone, newSchema, encoding, order, delimiter, decimal, repeatedHour);
  }

  /** These options with another character set. */
  public ReadOptions withEncoding(String name) {
    return new ReadOptions(
        time, timeFormat, zone, schema, name, order, delimiter, decimal, repeatedHour);
  }

  /** These options with another order. */
  public ReadOptions withOrder(Order newOrder) {
    return new ReadOptions(
        time, timeFormat, zone, schema, encoding, newOrder, delimiter, decimal, repeatedHour);
  }

  /** These options with what separates the cells of a CSV file. */
  public ReadOptions withDelimiter(@Nullable Character mark) {
    return new ReadOptions(
        time, timeFormat, zone, schema, encoding, order, mark, decimal, repeatedHour);
  }

  /** These options with the decimal mark of a CSV file. */
  public ReadOptions withDecimal(@Nullable Character mark) {
    return new ReadOptions(
        time, timeFormat, zone, schema, encoding, order, delimiter, mark, repeatedHour);
  }

  /** These options with the meaning of a local time that occurs twice. */
  public ReadOptions withRepeatedHour(RepeatedHour which) {
    return new ReadOptions(
        time, timeFormat, zone, schema, encoding, order, delimiter, decimal, which);
  }
}
