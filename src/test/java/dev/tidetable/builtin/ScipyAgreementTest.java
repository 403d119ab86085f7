package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidetable.stream.FileStream;
import dev.tidetable.table.Timetable;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against the results of src/test/resources/scipy/reference.py. */
class ScipyAgreementTest {
  private static final Path FOLDER = Path.of("src/test/resources/scipy");

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "integrate column=a,b per=1h",
        "movmean column=a,b length=5",
        "lowpass column=a,b cutoff=0.05 rate=1 order=5 start=first as=low",
        "highpass column=a,b cutoff=0.05 rate=1 order=4 start=first as=high",
        "counter column=kwh"
      })
  void agrees(String steps) {
    Jobs jobs = new Jobs(dir);
    jobs.run(jobs.of(steps, FOLDER.resolve("readings.csv")));
    Timetable actual = read(dir.resolve("out.csv"));
    Timetable expected = read(FOLDER.resolve("expected.csv"));

    assertThat(actual.times()).isEqualTo(expected.times());
    assertThat(actual.columnNames()).hasSize(2);
    for (String name : actual.columnNames()) {
      assertThat(missingAsMinusOne(actual, name))
          .as(name)
          .containsExactly(missingAsMinusOne(expected, name), within(1e-9));
    }
  }

  private static double[] missingAsMinusOne(Timetable table, String name) {
    return Arrays.stream(table.doubles(name).toArray())
        .map(x -> Double.isNaN(x) ? -1 : x)
        .toArray();
  }

  private static Timetable read(Path path) {
    try (FileStream file = FileStream.of(path).rows(1000)) {
      return file.readTimetable();
    }
  }
}
