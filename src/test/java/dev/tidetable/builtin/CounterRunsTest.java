package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.stream.FileStream;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.Timetable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.example.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CounterRunsTest {
  @TempDir Path dir;

  @Test
  void useByWindowIsRightAcrossARepeatAGlitchAndAReset() {
    Jobs jobs = new Jobs(dir);
    // It counts 1 a second throughout.
    Path in =
        jobs.file(
            "in.csv",
            "time,kwh",
            "T0,100",
            "T3,103",
            "T3,103",
            "T9,0",
            "T11,0",
            "T14,114",
            "T23,9",
            "T26,12",
            "T30,16");
    String steps =
        "dedupe then counter column=kwh then retime every=5s column=total method=linear then diff"
            + " column=total then window duration=10s closed=right then stats column=diff then"
            + " filter where=count>0 then select columns=sum";

    assertThat(jobs.run(jobs.of(steps, in)))
        .containsExactly("timestamp,sum", "T0,10.0", "T10,10.0", "T20,10.0");
  }

  @Test
  void aLiveRunGivesUpWaitingWhereAFileDoes() {
    Jobs jobs = new Jobs(dir);
    Path file =
        jobs.file(
            "in.csv",
            "time,key,a,b",
            "T0,m,100,1",
            "T1,n,100,1",
            "T2,m,0,2",
            "T3,n,4,2",
            "T5,n,6,3",
            "T30,m,101,3",
            "T31,n,7,0");
    Duration patience = Duration.ofSeconds(10);
    String steps = "counter column=a,b";
    assertThat(jobs.run(jobs.of(steps, file).groupBy("key").closeAfter(patience)))
        .containsExactlyInAnyOrder(
            "timestamp,key,a_delta,a_total,b_delta,b_total",
            "T0,m,,0,,0",
            "T2,m,,,1,1",
            "T30,m,1,1,1,2",
            "T1,n,,0,,0",
            "T3,n,4,4,1,1",
            "T5,n,2,6,1,2",
            "T31,n,1,7,0,2");

    Timetable rows = read(file);
    TestStream in = TestStream.at(Samples.START.plusSeconds(5));
    InMemoryStream out = InMemoryStream.create();
    try (var processor =
        Jobs.of(steps, Map.of("in", in))
            .groupBy("key")
            .closeAfter(patience)
            .output(out)
            .build()
            .start()) {
      in.writeTimetable(rows.first(5));
      in.advanceClock(Duration.ofSeconds(5));
      assertThat(processor.summary().rowsOut()).as("the fall to 0 waits").isEqualTo(4);
      in.advanceClock(Duration.ofSeconds(21));
      assertThat(processor.summary().rowsOut()).isEqualTo(5);
      in.writeTimetable(rows.last(2));
      processor.stop();
      processor.drain();
    }
    Timetable expected = read(dir.resolve("out.csv")).sortByTime();
    assertThat(out.readTimetable().select(expected.columnNames()).sortByTime()).isEqualTo(expected);
  }

  private static Timetable read(Path path) {
    try (FileStream file = FileStream.of(path).rows(100)) {
      return file.readTimetable();
    }
  }
}
