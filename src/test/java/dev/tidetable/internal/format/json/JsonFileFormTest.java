package dev.tidetable.internal.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.io.ByteSink;
import dev.tidetable.internal.spi.EventBytes;
import dev.tidetable.internal.spi.LocalTypes;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFileFormTest {
  @Test
  void aLineHasTheTimeFirstAndEveryColumnUnderItsOwnName() {
    Timetable table =
        Timetable.builder()
            .times(Instant.parse("2024-07-01T10:00:00.250Z"))
            .text("key", "a")
            .longs("body.timestamp", 5)
            .text("s", "\u001b[2J\u009b\"é😀\n")
            .build();
    ByteSink line = new ByteSink();

    JsonEncoder.forFile(ZoneId.of("Europe/Oslo")).encode(table, 0, line);

    assertThat(line)
        .hasToString(
            "{\"timestamp\":\"2024-07-01T12:00:00.250+02:00\",\"key\":\"a\",\"body.timestamp\":5,"
                + "\"s\":\"\\u001b[2J\\u009b\\\"é😀\\n\"}");
    EventBytes events = new EventBytes(0);
    events.add(("..." + line + "...").getBytes(UTF_8), 3, 3 + line.size(), 0);
    ReadOptions options = ReadOptions.DEFAULTS.withTime("timestamp");
    JsonDecoder decoder =
        new JsonDecoder(
            options, Columns.all(), Envelope.FILE, new TimeParser(options), new LocalTypes());
    assertThat(decoder.decode(events, Long.MAX_VALUE).rows()).isEqualTo(table);
  }

  @Test
  void aSchemaIsAnOrderedObject() {
    Schema schema = Schema.of(List.of("z\"", "a"), List.of(ColumnType.TIME, ColumnType.LONG));

    assertThat(SchemaJson.write(schema))
        .isEqualTo("{\n  \"z\\\"\": \"time\",\n  \"a\": \"long\"\n}");
    assertThat(SchemaJson.parse(SchemaJson.write(schema))).isEqualTo(schema);
    assertThat(SchemaJson.parse(SchemaJson.write(Schema.EMPTY))).isEqualTo(Schema.EMPTY);
    assertThat(SchemaJson.parse("{\"timestamp\":\"time\"}")).isEqualTo(Schema.EMPTY);
  }

  @Test
  void aMisspeltTypeOrARepeatedNameIsNamed() {
    assertThatThrownBy(() -> SchemaJson.parse("{\"temp\":\"duble\"}"))
        .hasMessageContainingAll("\"temp\"", "did you mean \"double\"");
    assertThatThrownBy(() -> SchemaJson.parse("{\"a\":\"long\",\"a\":\"text\"}"))
        .hasMessageContaining("two columns are named \"a\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "[]", "{\"a\":1}", "{\"a\":\"long\"", "{a:long}", "{} {}"})
  void anyOtherFormIsAnsweredWithAnExample(String json) {
    assertThatThrownBy(() -> SchemaJson.parse(json))
        .isInstanceOf(TidetableException.class)
        .hasMessageContaining("such as {\"temp\": \"double\"}");
  }
}
