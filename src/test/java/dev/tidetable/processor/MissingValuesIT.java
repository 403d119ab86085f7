package dev.tidetable.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.example.Samples.all;
import static org.example.Samples.numbered;

import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.FillMissing;
import dev.tidetable.builtin.MapColumns;
import dev.tidetable.builtin.Output;
import dev.tidetable.options.KafkaType;
import dev.tidetable.stream.EventStream;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.Row;
import dev.tidetable.testing.StreamKind;
import dev.tidetable.testing.TestBroker;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A pipeline's columns get their types from its values, which some windows lack. */
@Timeout(120)
class MissingValuesIT {
  private static final List<Object> NUMBERS = Arrays.asList(null, null, 7L, null, 0.5);
  private static final List<Object> TEXTS = Arrays.asList(null, null, "a", null, "b");

  @TempDir Path dir;

  /** Each row is a window of its own, since a call ends after each. */
  private static void rowByRow(Pipeline.ValueMapper<Row, ?> mapper, EventStream out) {
    for (int row = 0; row < NUMBERS.size(); row++) {
      Pipeline.from(InMemoryStream.of(numbered(row, row + 1))).mapValues(mapper).to(out);
    }
  }

  private static Object of(List<Object> values, Row row) {
    return values.get((int) row.getLong("x"));
  }

  @ParameterizedTest
  @EnumSource
  void nullsAndThenNumbersAreMissingCellsAndThenNumbers(StreamKind kind) {
    EventStream out = kind.create(dir);
    eachAlone().mapValues(row -> of(NUMBERS, row)).to(out);
    assertThat(all(out, "value").doubles("value").toList())
        .containsExactly(null, null, 7.0, null, 0.5);
  }

  @ParameterizedTest
  @EnumSource
  void laterRunsMayBringTheFirstValues(StreamKind kind) {
    EventStream numbers = kind.create(dir);
    rowByRow(row -> of(NUMBERS, row), numbers);
    assertThat(all(numbers, "value").doubles("value").toList())
        .containsExactly(null, null, 7.0, null, 0.5);
    EventStream texts = kind.create(dir);
    rowByRow(row -> of(TEXTS, row), texts);
    assertThat(all(texts, "value").column("value").toList()).isEqualTo(TEXTS);
  }

  @Test
  void betweenTopicsAMissingValueIsATombstone() {
    KafkaStream out = StreamKind.topic().valueType(KafkaType.DOUBLE);
    Pipeline.from(StreamKind.KAFKA.of(numbered(0, 5), dir))
        .mapValues(row -> of(NUMBERS, row) == null ? null : Map.of("n", of(NUMBERS, row)))
        .options(run -> run.state(dir))
        .untilEnd()
        .to(out);
    assertThat(TestBroker.shared().readCommitted(out.name()))
        .map(record -> record.value() == null ? null : ByteBuffer.wrap(record.value()).getDouble())
        .containsExactly(null, null, 7.0, null, 0.5);
  }

  @Test
  void aLaterStepSeesAColumnThatHasNoValueYet() {
    InMemoryStream out = InMemoryStream.create();
    eachAlone()
        .mapValues(row -> Collections.singletonMap("n", of(NUMBERS, row)))
        .apply(new MapColumns("copy", "coalesce(n, n)"))
        .apply(new FillMissing("n", 1))
        .apply(new Cumsum("n", Output.DEFAULT.keepingAll()))
        .to(out);
    assertThat(all(out, "sum").column(0).toList()).containsExactly(1.0, 1.0, 7.0, 1.0, 0.5);
    assertThat(all(out, "copy").column(0).toList()).containsExactly(null, null, 7.0, null, 0.5);
  }

  @Test
  void aValuesOwnKeyServesARowThatHasNone() {
    InMemoryStream out = InMemoryStream.create();
    Pipeline.from(InMemoryStream.of(numbered(0, 2).select("x")))
        .mapValues(row -> Map.of("key", "meter " + row.get("x"), "n", 1))
        .to(out);
    assertThat(all(out, "key").column(0).toList()).containsExactly("meter 0", "meter 1");
  }

  /** Each row is a group, and so a window, of its own. */
  private static Pipeline<Object, Row> eachAlone() {
    return Pipeline.from(InMemoryStream.of(numbered(0, 5))).options(run -> run.groupBy("x"));
  }
}
