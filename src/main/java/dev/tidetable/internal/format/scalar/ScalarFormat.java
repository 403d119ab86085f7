package dev.tidetable.internal.format.scalar;

import dev.tidetable.internal.spi.EventBytes;
import dev.tidetable.internal.spi.EventFormat;
import dev.tidetable.internal.spi.EventRows;
import dev.tidetable.internal.spi.EventRows.BadEvent;
import dev.tidetable.internal.spi.LocalTypes;
import dev.tidetable.internal.spi.RunTypes;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.options.KafkaType;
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
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Events that are one cell, of the column {@code value}, in one of Kafka's own serializers. */
public record ScalarFormat(KafkaType type) implements EventFormat {
  private static final String VALUE = "value";

  @Override
  public Schema infer(ReadOptions options, Columns wanted, EventBytes sample) {
    return Schema.EMPTY.with(
        VALUE, new ScalarReader(VALUE, type, options, wanted, new LocalTypes()).cells().type());
  }

  @Override
  public Decoder decoder(ReadOptions options, Columns wanted, RunTypes run) {
    if (options.time() != null) {
      throw new UsageException("--time needs JSON values, so it cannot go with --value-type");
    }
    List<String> known = List.of(VALUE, Timetable.KEY);
    for (String name : wanted.names()) {
      if (!known.contains(name)) {
        throw new TidetableException(
            "with --value-type there is " + Spelling.unknown("column", name, known));
      }
    }
    ScalarReader values = new ScalarReader(VALUE, type, options, wanted, run);
    return (events, latest) -> decode(values, wanted.reads(VALUE), events, latest);
  }

  @Override
  public Encoder encoder(ZoneId zone, @Nullable String timeField) {
    if (timeField != null) {
      throw new UsageException("--out-time needs JSON values, so it cannot go with a value type");
    }
    return rows -> {
      Column values = rows.column(valuePosition(rows.schema()));
      return row -> {
        Object cell = values.get(row);
        return cell == null ? null : ScalarWriter.write(cell, type, VALUE);
      };
    };
  }

  @Override
  public boolean hasFields() {
    return false;
  }

  private static EventRows decode(
      ScalarReader values, boolean isRead, EventBytes events, long latest) {
    ColumnBuilder times = new ColumnBuilder(ColumnType.TIME, events.size());
    int[] eventOfRow = new int[events.size()];
    List<BadEvent> bad = new ArrayList<>();
    int size = 0;
    values.start(events.size());
    for (int event = 0; event < events.size(); event++) {
      long nanos = events.nanos(event);
      try {
        if (nanos > latest) {
          throw new TidetableException(EventRows.tooFarAhead(nanos));
        }
        values.add(events.bytes(event));
        times.addTime(nanos);
        eventOfRow[size++] = event;
      } catch (TidetableException e) {
        bad.add(new BadEvent(event, String.valueOf(e.getMessage())));
      }
    }
    List<String> notices = new ArrayList<>();
    values.cells().tell(notices);
    Timetable rows = Timetable.of((TimeColumn) times.build(), Schema.EMPTY, List.of());
    return new EventRows(
        isRead ? rows.with(VALUE, values.cells().build(size)) : rows,
        bad.isEmpty() ? eventOfRow : Arrays.copyOf(eventOfRow, size),
        bad,
        events.size(),
        notices);
  }

  private static int valuePosition(Schema schema) {
    if (schema.has(VALUE)) {
      return schema.indexOf(VALUE);
    }
    int keyPosition = schema.indexOf(Timetable.KEY);
    if (schema.size() != (keyPosition < 0 ? 1 : 2)) {
      throw new TidetableException(
          "a value type needs a column \"value\", or just one beside the key; the columns are "
              + schema);
    }
    return keyPosition == 0 ? 1 : 0;
  }
}
