package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.format.json.Envelope;
import dev.tidetable.internal.format.json.JsonDecoder;
import dev.tidetable.internal.format.json.JsonEvents;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.Place;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Turns Kafka records into rows. It keeps the types that it has found, as {@link JsonDecoder} says.
 * An instance serves one thread.
 */
public final class RecordDecoder {
  /**
   * The outcome of some records.
   *
   * @param batch their rows, in order, with {@code key} as the last column
   * @param rejected those that could not be read, in order
   * @param tombstones how many had no value, and were skipped
   * @param taken how many of the records all this covers
   */
  public record Decoded(Batch batch, List<Rejection> rejected, int tombstones, int taken) {}

  /** A record that gave no rows, and why. */
  public record Rejection(ConsumerRecord<byte[], byte[]> record, String reason) {}

  private static final Comparator<Rejection> BY_PLACE =
      Comparator.comparingLong(rejection -> placeOf(rejection.record()));

  private final Columns columns;
  private final boolean timeInBody;
  private final Charset charset;
  private final ScalarReader keys;
  private final @Nullable ScalarReader values;
  private final JsonDecoder json;

  /** A decoder that delivers {@code key} and the columns that {@code columns} reads. */
  public RecordDecoder(RecordFormat format, Columns columns) {
    ReadOptions read = format.read();
    if (format.valueType() != null && read.time() != null) {
      throw new UsageException("--time needs JSON values, so it cannot go with --value-type");
    }
    for (String name : format.valueType() == null ? List.<String>of() : columns.names()) {
      if (!name.equals(RecordFormat.VALUE) && !name.equals(Timetable.KEY)) {
        throw new TidetableException(
            "with --value-type there is "
                + Spelling.unknown("column", name, List.of(RecordFormat.VALUE, Timetable.KEY)));
      }
    }
    this.columns = columns;
    this.timeInBody = read.time() != null;
    this.charset = read.charset();
    this.keys = new ScalarReader(Timetable.KEY, format.keyType(), read, columns);
    this.values =
        format.valueType() == null
            ? null
            : new ScalarReader(RecordFormat.VALUE, format.valueType(), read, columns);
    this.json = new JsonDecoder(read, columns, Envelope.RECORD, new TimeParser(read));
  }

  /**
   * The types of all columns in the bodies of a sample, read or not, as {@link JsonDecoder#infer}
   * gives them. {@code key} is there only if the schema in {@code format} has it.
   */
  public static Schema infer(
      RecordFormat format, Columns columns, List<ConsumerRecord<byte[], byte[]>> sample) {
    ReadOptions read = format.read();
    Schema body;
    if (format.valueType() == null) {
      Charset charset = read.charset();
      JsonEvents events = new JsonEvents(sample.size());
      for (ConsumerRecord<byte[], byte[]> record : sample) {
        if (record.value() != null) {
          addEvent(events, record.value(), charset, 0);
        }
      }
      body = JsonDecoder.infer(read, columns, Envelope.RECORD, events);
    } else {
      ScalarReader values = new ScalarReader(RecordFormat.VALUE, format.valueType(), read, columns);
      body = Schema.EMPTY.with(RecordFormat.VALUE, values.cells().type());
    }
    return read.schema().has(Timetable.KEY)
        ? body.with(Timetable.KEY, read.schema().type(Timetable.KEY))
        : body;
  }

  /**
   * The rows of some records.
   *
   * @param latestNanos an event with a row later than this is rejected; Long.MAX_VALUE for no limit
   */
  public Decoded decode(List<ConsumerRecord<byte[], byte[]>> records, long latestNanos) {
    return decode(records, latestNanos, json::decode);
  }

  /**
   * As {@link #decode}, of as many records as the heap holds with ease, and at least of one. They
   * must be in order of partition and offset.
   */
  public Decoded decodeFirst(List<ConsumerRecord<byte[], byte[]>> records, long latestNanos) {
    return decode(records, latestNanos, json::decodeFirst);
  }

  private Decoded decode(
      List<ConsumerRecord<byte[], byte[]>> records,
      long latestNanos,
      BiFunction<JsonEvents, Long, JsonDecoder.Rows> bodies) {
    Intake intake = new Intake(records.size(), latestNanos);
    for (ConsumerRecord<byte[], byte[]> record : records) {
      intake.add(record);
    }
    if (values != null) {
      return new Decoded(
          intake.scalarRows(values), intake.rejected, intake.tombstones, records.size());
    }
    JsonDecoder.Rows rows = bodies.apply(intake.events, latestNanos);
    Batch batch = intake.jsonRows(rows);
    if (rows.taken() == intake.accepted.size()) {
      return new Decoded(batch, intake.rejected, intake.tombstones, records.size());
    }
    long end = intake.places[rows.taken()];
    List<ConsumerRecord<byte[], byte[]>> taken =
        records.stream().takeWhile(record -> placeOf(record) != end).toList();
    return new Decoded(
        batch,
        intake.rejected.stream().filter(rejection -> placeOf(rejection.record()) < end).toList(),
        (int) taken.stream().filter(record -> record.value() == null).count(),
        taken.size());
  }

  /** The records of one call whose time and key are sound. */
  private final class Intake {
    private final long latestNanos;
    private final List<ConsumerRecord<byte[], byte[]>> accepted;
    private final List<Rejection> rejected = new ArrayList<>();
    private final long[] places;
    private final JsonEvents events;
    private final ColumnBuilder scalarTimes;
    private int tombstones;

    Intake(int size, long latestNanos) {
      this.latestNanos = latestNanos;
      accepted = new ArrayList<>(size);
      places = new long[size];
      events = new JsonEvents(values == null ? size : 0);
      scalarTimes = new ColumnBuilder(ColumnType.TIME, values == null ? 0 : size);
      keys.cells().start(size);
      if (values != null) {
        values.cells().start(size);
      }
    }

    void add(ConsumerRecord<byte[], byte[]> record) {
      byte[] value = record.value();
      if (value == null) {
        tombstones++;
        return;
      }
      try {
        long nanos = timeInBody ? 0 : RecordTime.of(record);
        keys.add(record.key());
        if (values == null) {
          addEvent(events, value, charset, nanos);
        } else if (nanos > latestNanos) {
          throw new TidetableException(JsonDecoder.tooFarAhead(nanos));
        } else {
          values.add(value);
          scalarTimes.addTime(nanos);
        }
        places[accepted.size()] = placeOf(record);
        accepted.add(record);
      } catch (TidetableException e) {
        keys.cells().takeBack(accepted.size());
        rejected.add(new Rejection(record, String.valueOf(e.getMessage())));
      }
    }

    Batch jsonRows(JsonDecoder.Rows decoded) {
      for (JsonDecoder.Problem problem : decoded.problems()) {
        rejected.add(new Rejection(accepted.get(problem.event()), problem.reason()));
      }
      rejected.sort(BY_PLACE);
      int[] eventOfRow = decoded.events();
      long[] placeOfRow = new long[eventOfRow.length];
      for (int row = 0; row < eventOfRow.length; row++) {
        placeOfRow[row] = places[eventOfRow[row]];
      }
      Column keyOfRow = keys.cells().build(accepted.size()).take(eventOfRow);
      return new Batch(decoded.rows().with(Timetable.KEY, keyOfRow), placeOfRow);
    }

    Batch scalarRows(ScalarReader reader) {
      int size = accepted.size();
      Timetable rows = Timetable.of((TimeColumn) scalarTimes.build(), Schema.EMPTY, List.of());
      if (columns.reads(RecordFormat.VALUE)) {
        rows = rows.with(RecordFormat.VALUE, reader.cells().build(size));
      }
      return new Batch(
          rows.with(Timetable.KEY, keys.cells().build(size)), Arrays.copyOf(places, size));
    }
  }

  private static void addEvent(JsonEvents events, byte[] value, Charset charset, long nanos) {
    byte[] utf8 =
        charset.equals(StandardCharsets.UTF_8)
            ? value
            : new String(value, charset).getBytes(StandardCharsets.UTF_8);
    events.add(utf8, 0, utf8.length, nanos);
  }

  private static long placeOf(ConsumerRecord<byte[], byte[]> record) {
    return Place.of(record.partition(), record.offset());
  }
}
