package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.stream.FileStream;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.LongColumn;
import java.nio.file.Path;
import java.util.List;
import org.example.Samples;
import org.example.Triage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** tee and select, and a user's function that writes to a named output and rejects rows. */
class SideOutputsTest {
  private Jobs jobs;
  private Path in;

  @BeforeEach
  void saveInput(@TempDir Path dir) {
    jobs = new Jobs(dir);
    in = jobs.file("in.csv", "timestamp,site,x,y,key", "T1,a,1,10,k", "T3,a,3,,k", "T5,a,5,50,k");
  }

  private FileStream file(String name) {
    return FileStream.of(jobs.dir().resolve(name));
  }

  @Test
  void teeCopiesAndSelectKeepsTheGroupAndTheKey() {
    ProcessorBuilder job =
        jobs.of("tee to=high where=y>10 then select columns=y,timestamp,x then tee to=all", in)
            .groupBy("site");
    assertThat(jobs.run(job.output("high", file("high.csv")).output("all", file("all.csv"))))
        .containsExactly("timestamp,site,y,x,key", "T1,a,10,1,k", "T3,a,,3,k", "T5,a,50,5,k")
        .isEqualTo(jobs.lines("all.csv"));
    assertThat(jobs.lines("high.csv")).containsExactly("timestamp,site,x,y,key", "T5,a,5,50,k");
  }

  @Test
  void teeAndSelectTakeLateRows() {
    assertThat(new Chain(List.of(new Tee("copy"), new Select("x"))).takesLateRows()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          select columns=z                         | no column "z"
          select columns=x,,y                      | an empty name
          select columns=x then diff column=y      | diff: no column "y"
          cumsum column=x then select columns=summ | select: no column "summ"
          map z=x then stats column=zz             | stats: no column "zz"
          tee to=copy                              | --out copy=STREAM
          tee to=rejected                          | the run's own
          """)
  void aMistakeIsRefusedBeforeAnyRow(String steps, String message) {
    assertThatThrownBy(() -> jobs.run(jobs.of(steps, in)))
        .hasMessageContaining(message)
        .hasMessageNotContaining("on the window");
    assertThat(jobs.dir().resolve("out.csv")).doesNotExist();
  }

  @Test
  void aFunctionWritesAndRejectsOnFiles() {
    ProcessorBuilder job =
        EventStreamProcessor.builder(FileStream.of(in), new Triage()).groupBy("site");
    assertThat(jobs.run(job.output("high", file("high.csv")).rejected(file("bad.jsonl"))))
        .containsExactly("timestamp,site,x,y,key", "T1,a,1,10,k");
    assertThat(jobs.lines("high.csv")).containsExactly("timestamp,site,x", "T5,a,5");
    assertThat(jobs.lines("bad.jsonl")).singleElement().asString().contains("x is 3", "T3");
  }

  @Test
  void aFunctionWritesAndRejectsOnTestStreams() {
    TestStream out = TestStream.create();
    TestStream high = TestStream.create();
    TestStream bad = TestStream.create();
    try (var processor =
        EventStreamProcessor.builder(TestStream.of(Samples.numbered(1, 6)), new Triage())
            .output(out)
            .output("high", high)
            .rejected(bad)
            .build()) {
      assertThat(processor.drain().rejected()).isOne();
    }
    assertThat(out.readTimetable().longs("x")).isEqualTo(LongColumn.of(1, 2));
    assertThat(high.readTimetable().longs("x")).isEqualTo(LongColumn.of(4, 5));
    assertThat(bad.readTimetable().text("reason").toList())
        .singleElement()
        .asString()
        .contains("x is 3");
  }
}
