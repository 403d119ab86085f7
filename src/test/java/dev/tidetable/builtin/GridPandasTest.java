package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidetable.function.StepContext;
import dev.tidetable.stream.FileStream;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.Timetable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** retime, pivot and unpack give what src/test/resources/pandas-grid/reference.py got. */
class GridPandasTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          wide   | previous     | retime every=10m
          wide   | previous-40m | retime every=10m maxgap=40m
          wide   | linear       | retime every=10m method=linear
          wide   | linear-40m   | retime every=10m method=linear maxgap=40m
          wide   | nearest      | retime every=10m method=nearest
          wide   | nearest-40m  | retime every=10m method=nearest maxgap=40m
          long   | pivoted      | pivot by=metric column=value names=sun,power
          arrays | unpacked     | unpack column=x rate=8
          """)
  void agrees(String input, String expected, String steps, @TempDir Path dir) {
    for (int most : new int[] {1, 7, 1000}) {
      TimedCalls<?> calls = TimedCalls.of(steps, StepContext.CLOSE_AFTER, BERLIN);
      assertSame(calls.feed(table(input), most).end().results(), table(expected));
    }
    InMemoryStream ofFile = InMemoryStream.create().rows(1000);
    try (var run = new Jobs(dir).of(steps, file(input)).zone(BERLIN).output(ofFile).build()) {
      run.drain();
    }
    assertSame(ofFile.readTimetable(), table(expected));
    assertSame(live(steps, table(input)), table(expected));
  }

  /** Each row is written when the clock shows its time. */
  private static Timetable live(String steps, Timetable rows) {
    TestStream in = TestStream.at(rows.times().instant(0));
    InMemoryStream out = InMemoryStream.create().rows(1000);
    try (var run = Jobs.of(steps, Map.of("in", in)).zone(BERLIN).output(out).build()) {
      run.start();
      for (int row = 0; row < rows.rowCount(); row++) {
        in.advanceClock(Duration.between(in.now(), rows.times().instant(row)));
        in.writeTimetable(rows.slice(row, row + 1));
      }
      run.stop();
      run.drain();
    }
    Timetable results = out.readTimetable();
    return results.select(
        results.columnNames().stream().filter(name -> !name.equals(Timetable.KEY)).toList());
  }

  private static void assertSame(Timetable actual, Timetable expected) {
    assertThat(actual.times()).isEqualTo(expected.times());
    assertThat(actual.schema()).isEqualTo(expected.schema());
    for (String name : expected.columnNames()) {
      assertThat(actual.doubles(name).toArray())
          .as(name)
          .containsExactly(expected.doubles(name).toArray(), within(1e-9));
    }
  }

  private static Path file(String name) {
    return Path.of("src/test/resources/pandas-grid", name + ".csv");
  }

  private static Timetable table(String name) {
    try (FileStream file = FileStream.of(file(name)).rows(1000)) {
      return file.readTimetable();
    }
  }
}
