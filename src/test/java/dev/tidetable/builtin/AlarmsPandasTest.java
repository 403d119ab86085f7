package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What src/test/resources/pandas/alarms/reference.py got from pandas, to the letter. */
class AlarmsPandasTest {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({
    "dedupe, dedupe",
    "silence, silence after=5s",
    "dedupe-id, dedupe by=id",
    "alarm, alarm when=level>6 until=level<4 hold=4s"
  })
  void forAnyWindows(String expected, String steps) throws IOException {
    Jobs jobs = new Jobs(dir);
    for (int rows : new int[] {1, 7, 1000}) {
      assertThat(byMachine(jobs.run(jobs.of(steps, file("rows")).groupBy("machine").rows(rows))))
          .isEqualTo(byMachine(Files.readAllLines(file(expected))));
    }
  }

  @Test
  void timesAreReadOnTheRunsClockThroughBothChanges() throws IOException {
    Jobs jobs = new Jobs(dir);
    String steps =
        "map y=year(timestamp) mo=month(timestamp) d=day(timestamp) h=hour(timestamp)"
            + " m=minute(timestamp) w=weekday(timestamp) dh=hour(due) s=seconds(timestamp,due)";
    assertThat(jobs.run(jobs.of(steps, file("times")).zone(ZoneId.of("Europe/Berlin"))))
        .isEqualTo(Files.readAllLines(file("calendar")));
  }

  private static Path file(String name) {
    return PandasCase.file("alarms/" + name);
  }

  private static List<String> byMachine(List<String> lines) {
    return lines.stream().sorted(Comparator.comparing(line -> line.split(",")[1])).toList();
  }
}
