package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** asof gives what pandas' merge_asof gives. */
class AsofPandasTest {
  @TempDir Path dir;

  @ParameterizedTest
  @EnumSource
  void onFilesToTheLetterForAnyWindowsAndOrderOfInputs(PandasCase join) throws IOException {
    Jobs jobs = new Jobs(dir);
    List<String> expected = Files.readAllLines(PandasCase.file(join.expected()));
    for (int rows : new int[] {1, 2, 7, 1000, 0}) {
      List<String> inputs = rows % 2 == 0 ? join.inputs() : join.inputs().reversed();
      ProcessorBuilder job =
          jobs.of(join.steps, inputs.stream().map(PandasCase::file).toArray(Path[]::new))
              .groupBy(join.groupBy());
      List<String> actual =
          jobs.run(rows == 0 ? job.duration(Duration.ofSeconds(3)) : job.rows(rows));
      assertThat(bySymbol(actual)).as("windows of %d", rows).isEqualTo(bySymbol(expected));
    }
  }

  /** Test streams serialize the function, and store and load the state between windows. */
  @ParameterizedTest
  @EnumSource
  void withTheStateStoredAfterEveryRow(PandasCase join) {
    TestStream clock = TestStream.create();
    Map<String, TestStream> inputs = new LinkedHashMap<>();
    for (String name : join.inputs()) {
      inputs.put(name, clock.onSameClock());
      inputs.get(name).writeTimetable(PandasCase.table(name));
    }
    InMemoryStream out = InMemoryStream.create().rows(1000);
    try (var processor =
        Jobs.of(join.steps, inputs).groupBy(join.groupBy()).rows(1).output(out).build()) {
      processor.drain();
    }
    Timetable expected = PandasCase.table(join.expected());
    Column noKey = Column.repeat(ColumnType.TEXT, "", expected.rowCount());
    assertThat(PandasCase.bySymbol(out.readTimetable()))
        .isEqualTo(PandasCase.bySymbol(expected.with(Timetable.KEY, noKey)));
  }

  private static List<String> bySymbol(List<String> lines) {
    return lines.stream().sorted(Comparator.comparing(line -> line.split(",")[2])).toList();
  }
}
