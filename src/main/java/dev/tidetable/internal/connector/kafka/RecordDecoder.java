package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.format.scalar.ScalarReader;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.Place;
import dev.tidetable.internal.spi.EventBytes;
import dev.tidetable.internal.spi.EventFormat;
import dev.tidetable.internal.spi.EventRows;
import dev.tidetable.internal.spi.EventRows.BadEvent;
import dev.tidetable.internal.spi.LocalTypes;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.internal.spi.RunTypes;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Column;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Turns Kafka records into rows. It keeps the types that it has found. An instance serves one
 * thread.
 */
public final class RecordDecoder {
  /**
   * The outcome of some records.
   *
   * @param batch their rows, in order, with {@code key} as the last column
   * @param rejected those that could not be read, in order
   * @param tombstones how many had no value, and were skipped
   * @param taken how many of the records all this covers
   * @param notices what a person should hear of
   */
  public record Decoded(
      Batch batch, List<Rejected> rejected, int tombstones, int taken, List<String> notices) {}

  private final boolean timeInBody;
  private final ScalarReader keys;
  private final EventFormat.Decoder values;

  /** A decoder that delivers {@code key} and the columns that {@code columns} reads. */
  public RecordDecoder(RecordFormat format, Columns columns) {
    this(format, columns, new LocalTypes());
  }

  /** As {@link #RecordDecoder(RecordFormat, Columns)}, for one of the decoders of a run. */
  public RecordDecoder(RecordFormat format, Columns columns, RunTypes run) {
    ReadOptions read = format.read();
    this.timeInBody = read.time() != null;
    this.values = format.values().decoder(read, columns, run);
    this.keys = new ScalarReader(Timetable.KEY, format.keyType(), read, columns, run);
  }

  /**
   * The types of all columns in the bodies of a sample, read or not, as {@link EventFormat#infer}
   * gives them. {@code key} is there only if the schema in {@code format} has it.
   */
  public static Schema infer(
      RecordFormat format, Columns columns, List<ConsumerRecord<byte[], byte[]>> sample) {
    ReadOptions read = format.read();
    Schema body = format.values().infer(read, columns, valuesOf(sample));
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
    return decode(records, latestNanos, values::decode);
  }

  /**
   * As {@link #decode}, of as many records as the heap holds with ease, and at least of one. They
   * must be in order of partition and offset.
   */
  public Decoded decodeFirst(List<ConsumerRecord<byte[], byte[]>> records, long latestNanos) {
    return decode(records, latestNanos, values::decodeFirst);
  }

  private Decoded decode(
      List<ConsumerRecord<byte[], byte[]>> records,
      long latestNanos,
      BiFunction<EventBytes, Long, EventRows> bodies) {
    Intake intake = new Intake(records.size());
    for (ConsumerRecord<byte[], byte[]> record : records) {
      intake.add(record);
    }
    EventRows rows = bodies.apply(intake.events, latestNanos);
    Batch batch = intake.withKeys(rows);
    if (rows.taken() == intake.accepted.size()) {
      return new Decoded(batch, intake.rejected, intake.tombstones, records.size(), rows.notices());
    }
    long end = intake.places[rows.taken()];
    List<ConsumerRecord<byte[], byte[]>> taken =
        records.stream().takeWhile(record -> placeOf(record) != end).toList();
    return new Decoded(
        batch,
        intake.rejected.stream().filter(event -> placeOf(event) < end).toList(),
        (int) taken.stream().filter(record -> record.value() == null).count(),
        taken.size(),
        rows.notices());
  }

  /** The records of one call whose time and key are sound. */
  private final class Intake {

    private final List<ConsumerRecord<byte[], byte[]>> accepted;
    private final List<Rejected> rejected = new ArrayList<>();
    private final long[] places;
    private final EventBytes events;

    private int tombstones;

    Intake(int size) {
      accepted = new ArrayList<>(size);
      places = new long[size];
      events = new EventBytes(size);
      keys.start(size);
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
        events.add(value, 0, value.length, nanos);
        places[accepted.size()] = placeOf(record);
        accepted.add(record);
      } catch (TidetableException e) {
        keys.cells().takeBack(accepted.size());
        rejected.add(Rejections.of(record, String.valueOf(e.getMessage())));
      }
    }

    Batch withKeys(EventRows decoded) {
      for (BadEvent event : decoded.bad()) {
        rejected.add(Rejections.of(accepted.get(event.index()), event.reason()));
      }
      rejected.sort(Comparator.comparingLong(RecordDecoder::placeOf));
      int[] eventOfRow = decoded.events();
      long[] placeOfRow = new long[eventOfRow.length];
      for (int row = 0; row < eventOfRow.length; row++) {
        placeOfRow[row] = places[eventOfRow[row]];
      }
      Column keyOfRow = keys.cells().build(accepted.size()).take(eventOfRow);
      return new Batch(decoded.rows().with(Timetable.KEY, keyOfRow), placeOfRow);
    }
  }

  static EventBytes valuesOf(List<ConsumerRecord<byte[], byte[]>> sample) {
    EventBytes events = new EventBytes(sample.size());
    for (ConsumerRecord<byte[], byte[]> record : sample) {
      if (record.value() != null) {
        events.add(record.value(), 0, record.value().length, 0);
      }
    }
    return events;
  }

  private static long placeOf(Rejected event) {
    return Place.of(event.origin().partition(), event.origin().offset());
  }

  private static long placeOf(ConsumerRecord<byte[], byte[]> record) {
    return Place.of(record.partition(), record.offset());
  }
}
