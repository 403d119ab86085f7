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
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How a table that is part of a function's state is stored: its times, then each column. */
record TimetableJson(List<Instant> timestamp, List<Cells> columns) {
  /** One column, with null for a missing cell. */
  record Cells(String name, String type, List<@Nullable Object> values) {
    Column toColumn() {
      ColumnBuilder column = new ColumnBuilder(ColumnType.parse(type), values.size());
      for (Object value : values) {
        column.add(value == null ? null : cell(value, column.type()));
      }
      return column.build();
    }

    private static Object cell(Object json, ColumnType type) {
      return switch (type.kind()) {
        case LONG, BOOLEAN, TEXT -> json;
        case DOUBLE -> real(json);
        case DECIMAL -> new BigDecimal(json.toString());
        case TIME -> Instant.parse(json.toString());
        case DOUBLE_ARRAY -> ((List<?>) json).stream().mapToDouble(Cells::real).toArray();
      };
    }

    /** NaN and the infinities are stored as strings. */
    private static double real(Object json) {
      return json instanceof Number number
          ? number.doubleValue()
          : Double.parseDouble(json.toString());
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
