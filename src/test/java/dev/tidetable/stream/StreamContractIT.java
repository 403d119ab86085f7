package dev.tidetable.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.example.Samples.START;
import static org.example.Samples.numbered;

import dev.tidetable.options.StartAt;
import dev.tidetable.table.Column;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.testing.StreamKind;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What every kind of stream does alike. */
@ParameterizedClass
@EnumSource(StreamKind.class)
@Timeout(60)
class StreamContractIT {
  @Parameter StreamKind kind;
  @TempDir Path dir;
  private EventStream stream;

  @BeforeEach
  void create() {
    stream = kind.create(dir).rows(10);
  }

  @AfterEach
  void close() {
    stream.close();
  }

  @Test
  void givesWindowsThenTheRestThenWhatIsAppended() {
    stream.writeTimetable(numbered(0, 25));
    assertThat(stream.schema()).isEqualTo(numbered(0, 1).schema());
    assertThat(stream.readTimetable()).isEqualTo(numbered(0, 10));
    assertThat(stream.readTimetable()).isEqualTo(numbered(10, 20));
    assertThat(stream.readTimetable()).isEqualTo(numbered(20, 25));
    assertThat(stream.readTimetable()).isEqualTo(numbered(0, 0));
    stream.writeTimetable(numbered(25, 40));
    assertThat(stream.readTimetable()).isEqualTo(numbered(25, 35));
    assertThatThrownBy(() -> stream.rows(5)).hasMessageContaining("stop() it");
    stream.stop();
    assertThat(stream.rows(5).readTimetable()).isEqualTo(numbered(0, 5));
  }

  @Test
  void aPreviewMovesNothingAndCutsNoWindowShort() {
    stream.writeTimetable(numbered(0, 23));
    assertThat(stream.preview()).isEqualTo(numbered(0, 8));
    assertThat(stream.readTimetable()).isEqualTo(numbered(0, 10));
    assertThat(stream.preview()).isEqualTo(numbered(10, 18));
    assertThat(stream.readTimetable()).isEqualTo(numbered(10, 20));
    assertThat(stream.preview()).isEqualTo(numbered(20, 23));
    stream.writeTimetable(numbered(23, 40));
    assertThat(stream.preview()).isEqualTo(numbered(20, 28));
    assertThat(stream.readTimetable()).isEqualTo(numbered(20, 30));
  }

  @Test
  void seeksToATimeTheLastRowsTheEndAndTheBeginning() {
    stream.writeTimetable(numbered(0, 30));
    stream.seek(StartAt.time(START.plusSeconds(7)));
    assertThat(stream.readTimetable()).isEqualTo(numbered(7, 17));
    stream.seek(StartAt.last(4));
    assertThat(stream.readTimetable()).isEqualTo(numbered(26, 30));
    stream.seek(StartAt.END);
    stream.writeTimetable(numbered(30, 33));
    assertThat(stream.preview()).isEqualTo(numbered(30, 33));
    assertThat(stream.readTimetable()).isEqualTo(numbered(30, 33));
    stream.seek(StartAt.BEGINNING);
    assertThat(stream.readTimetable()).isEqualTo(numbered(0, 10));
  }

  @Test
  void cutsWindowsByDurationInTimeOrderAndSkipsEmptyOnes() {
    stream.duration(Duration.ofMinutes(1));
    stream.writeTimetable(numbered(200, 210).concat(numbered(50, 70)));
    assertThat(stream.readTimetable()).isEqualTo(numbered(50, 60));
    assertThat(stream.readTimetable()).isEqualTo(numbered(60, 70));
    assertThat(stream.readTimetable()).isEqualTo(numbered(200, 210));
  }

  @Test
  void keepsEveryTypeAndTime() {
    Timetable table =
        Timetable.builder()
            .times(
                Instant.parse("1969-07-20T20:17:40Z"),
                START.plusNanos(250_001),
                Instant.parse("2040-01-01T00:00:00Z"))
            .column("long", Column.of(Arrays.asList(9007199254740993L, null, -1L)))
            .column("double", Column.of(Arrays.asList(36.0, Double.NaN, null)))
            .column("boolean", Column.of(Arrays.asList(true, null, false)))
            .text("text", "", null, "=1+1, \"so\"")
            .column("time", Column.of(Arrays.asList(START, null, START.plusNanos(1))))
            .text("key", "a", "b", "c")
            .build();
    stream.writeTimetable(table);
    assertThat(stream.readTimetable()).isEqualTo(table);
  }

  @Test
  void aRefusedSettingLeavesTheStreamAsItWas() {
    stream.writeTimetable(numbered(0, 12));
    assertThatThrownBy(() -> stream.rows(0)).isInstanceOf(UsageException.class);
    assertThatThrownBy(() -> stream.duration(Duration.ZERO)).isInstanceOf(UsageException.class);
    assertThat(stream.readTimetable()).isEqualTo(numbered(0, 10));
  }
}
