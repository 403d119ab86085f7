package dev.tidetable.internal.chain;

import com.fasterxml.jackson.databind.deser.std.StdDelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.TimetableBuilder;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How a table that is part of a function's state is stored: its times, then each column. */
record TimetableJson(List<Instant> timestamp, List<Cells> columns) {
  /** One column, with null for a missing cell. */
  record Cells(String name, String type, List<@Nullable Object> values) {
    Column toColumn() {
      ColumnType type = ColumnType.parse(this.type);
      ColumnBuilder column = new ColumnBuilder(type, values.size());
      for (Object value : values) {
        if (value instanceof String text && type != ColumnType.TEXT) {
          column.add(type == ColumnType.TIME ? Instant.parse(text) : Double.valueOf(text));
        } else {
          column.add(value);
        }
      }
      return column.build();
    }
  }

  static SimpleModule module() {
    return new SimpleModule("timetable")
        .addSerializer(Timetable.class, new StdDelegatingSerializer(new Store()))
        .addDeserializer(Timetable.class, new StdDelegatingDeserializer<>(new Load()));
  }

  private static final class Store extends StdConverter<Timetable, TimetableJson> {
    @Override
    public TimetableJson convert(Timetable table) {
      return new TimetableJson(
          IntStream.range(0, table.rowCount()).mapToObj(table.times()::instant).toList(),
          table.columnNames().stream()
              .map(name ->
                  new Cells(
                      name, table.schema().type(name).toString(), table.column(name).toList()))
              .toList());
    }
  }

  private static final class Load extends StdConverter<TimetableJson, Timetable> {
    @Override
    public Timetable convert(TimetableJson stored) {
      TimetableBuilder table = Timetable.builder().times(stored.timestamp());
      stored.columns().forEach(cells -> table.column(cells.name(), cells.toColumn()));
      return table.build();
    }
  }
}
