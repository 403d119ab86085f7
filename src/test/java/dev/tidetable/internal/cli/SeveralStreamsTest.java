package dev.tidetable.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.builtin.Cumsum;
import dev.tidetable.internal.format.json.SchemaJson;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.RunListener;
import dev.tidetable.stream.EventStream;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.Processes.Finished;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Named inputs and outputs, and options for one of them. */
class SeveralStreamsTest {
  private static final String JOIN = "run asof with=quotes --in DIR/trades.csv --in DIR/quotes.csv";

  @TempDir Path dir;

  @BeforeEach
  void writeInputs() throws IOException {
    write("trades.csv", "time,size\n2024-01-01 10:00,5\n2024-01-01 12:00,7\n");
    write("quotes.csv", "time,bid\n2024-01-01 09:00,1\n2024-01-01 11:00,2\n");
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(dir.resolve(name).getParent());
    Files.writeString(dir.resolve(name), text);
  }

  private Finished run(String line) {
    return InProcess.run(line.replace("DIR", "%1$s"), dir);
  }

  /** Only a relative path can start with what looks like a name. */
  private Finished runInFolder(String line) {
    return Processes.cli(line.split(" ")).in(dir).run();
  }

  @Test
  void eachOutputGetsItsRowsInItsOwnFormatAndZone() {
    run("run tee to=raw then select columns=source --in t=DIR/trades.csv --in DIR/quotes.csv"
            + " --out raw=DIR/raw --out DIR/main --format tsv --format raw=jsonl --zone raw=+01:00")
        .succeeded();
    assertThat(dir.resolve("main"))
        .hasContent(
            """
            timestamp\tsource
            2024-01-01T09:00:00Z\tquotes
            2024-01-01T10:00:00Z\tt
            2024-01-01T11:00:00Z\tquotes
            2024-01-01T12:00:00Z\tt
            """);
    assertThat(dir.resolve("raw"))
        .content()
        .hasLineCount(4)
        .startsWith("{\"timestamp\":\"2024-01-01T10:00:00+01:00\",\"source\":\"quotes\"");
  }

  @Test
  void eachInputIsReadItsOwnWay() throws IOException {
    Files.writeString(
        dir.resolve("quotes.csv"),
        "sent|ts|bid|börse\n2020-01-01|01.01.2024 12:30|1,500|007\n",
        StandardCharsets.ISO_8859_1);
    write("schema.json", SchemaJson.write(Schema.EMPTY.with("börse", ColumnType.TEXT)));
    InProcess.run(
            JOIN.replace("DIR", "%1$s")
                + " -o %1$s/o.csv --time time --time quotes=ts --time-format %2$s --zone"
                + " quotes=+02:00 --delimiter quotes=| --decimal quotes=, --encoding quotes=latin1"
                + " --schema quotes=%1$s/schema.json",
            dir,
            "quotes=dd.MM.yyyy HH:mm")
        .succeeded();
    List<String> lines = Files.readAllLines(dir.resolve("o.csv"));
    assertThat(lines.getFirst()).contains("börse");
    assertThat(lines.get(1)).startsWith("2024-01-01T10:00:00Z").doesNotContain("1.5");
    assertThat(lines.get(2)).startsWith("2024-01-01T12:00:00Z").contains("1.5", "007");
  }

  @Test
  void progressCountsAllInputsOnceAsTheyAreCheckedAndOnceAsTheyRun() throws IOException {
    List<Long> ends = new ArrayList<>();
    Path trades = dir.resolve("trades.csv");
    Path quotes = dir.resolve("quotes.csv");
    RunListener listener =
        new RunListener() {
          @Override
          public void progress(long done, long total) {
            if (done == total) {
              ends.add(total);
            }
          }
        };
    try (EventStreamProcessor processor =
        EventStreamProcessor.builder(EventStream.of(trades.toString()), new Cumsum("size"))
            .input(EventStream.of(quotes.toString()))
            .listener(listener)
            .build()) {
      processor.runToEnd();
    }
    long all = Files.size(trades) + Files.size(quotes);
    assertThat(ends).startsWith(all).endsWith(all).hasSizeGreaterThan(1);
  }

  @Test
  void aRepeatedHourIsSettledForOneInput() throws IOException {
    write("trades.csv", "time,x\n2024-10-27 02:30,1\n");
    write("quotes.csv", "time,x\n2024-10-27 02:30,2\n");
    run("run select columns=x --in DIR/trades.csv --in DIR/quotes.csv -o DIR/o.csv --zone"
            + " Europe/Berlin --repeated-hour first --repeated-hour trades=second")
        .succeeded();
    assertThat(dir.resolve("o.csv"))
        .hasContent("timestamp,x\n2024-10-27T02:30:00+02:00,2\n2024-10-27T02:30:00+01:00,1");
  }

  /** The two rows lie in one day of their own zone, and in two days of each of the run's. */
  @ParameterizedTest
  @CsvSource({
    "'', 2023-12-31T00:00:00Z, 2024-01-01T00:00:00Z",
    "' --zone -00:30', 2023-12-31T00:00:00-00:30, 2024-01-01T00:00:00-00:30"
  })
  void windowsFollowThePlainZone(String zone, String first, String second) throws IOException {
    run("run stats column=size --duration 1d --in DIR/trades.csv -o DIR/o.csv --zone trades=+11:00"
            + zone)
        .succeeded();
    assertThat(Files.readAllLines(dir.resolve("o.csv")))
        .map(line -> line.split(",", 2)[0])
        .containsExactly("timestamp", first, second);
  }

  @Test
  void theOutputNamedRejectedKeepsEachInputsBadRows() throws IOException {
    write("quotes.csv", "time,bid\n2024-01-01 09:00,1\nnever,2\n");
    run(JOIN + " --out DIR/o.jsonl --out rejected=DIR/bad.csv --format jsonl").succeeded();
    assertThat(dir.resolve("bad.csv"))
        .content()
        .hasLineCount(2)
        .startsWith("timestamp,")
        .contains("quotes.csv", "never,2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          two outputs are for the results      | --out DIR/a --out DIR/b
          two outputs are for the results      | --out DIR/a --out out=DIR/b
          two outputs are named x              | --out x=DIR/a --out x=DIR/b
          two outputs are named rejected       | --out rejected=DIR/a --rejected DIR/b
          a place of its own                   | --out rejected=DIR/quotes.csv
          two inputs are named quotes          | --in quotes=DIR/trades.csv
          only one --in can be -               | --in a=- --in b=-
          did you mean "rejected"              | --out rejetced=DIR/a
          did you mean "features"              | then tee to=features --out featurs=DIR/a --out features=DIR/b
          did you mean "quotes"                | --time qoutes=time
          did you mean "quotes"                | --zone qoutes=UTC
          did you mean "quotes"                | --schema qoutes=DIR/quotes.csv
          --time is given twice;               | --time a --time b
          --time is given twice for quotes     | --time quotes=a --time quotes=b
          has no value after the name          | --time quotes=
          --time does nothing for out          | --time out=ts
          --format does nothing for quotes     | --format quotes=csv
          --key-type does nothing for quotes   | --key-type quotes=int
          --out-time does nothing for out      | --out-time out=ts
          --delimiter does nothing for j       | --in DIR/j.jsonl --delimiter j=;
          --key-type is for a topic            | --key-type int
          more than one stream is named out    | --in DIR/out.csv --zone out=UTC
          try Europe/Berlin                    | --zone quotes=Europe/Berln
          did you mean "out"                   | --out kafka://127.0.0.1:1/t --out-time otu=ts
          give --out-value-type                | --out kafka://127.0.0.1:1/t --value-type out=int
          -X names no stream                   | --out kafka://127.0.0.1:1/t -X out=acks=all
          put the property in their files      | --out kafka://127.0.0.1:1/t -X acks=all --kafka-config out=DIR/quotes.csv
          give --kafka-config rejected=FILE    | then tee to=a --out a=kafka://127.0.0.1:2/a --out kafka://127.0.0.1:1/t --rejected kafka://127.0.0.1:1/r --kafka-config DIR/quotes.csv --kafka-config out=DIR/quotes.csv
          """)
  void aMistakeGetsOneLineAndWritesNothing(String message, String more) {
    Finished refused = run(JOIN + " " + more);
    assertThat(refused.stderr()).contains(message).hasLineCount(1);
    assertThat(refused.status()).isEqualTo(2);
    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("trades.csv", "quotes.csv");
  }

  @ParameterizedTest
  @CsvSource({
    "--in DIR/odd.csv --time t=0 --time-format y=M=d",
    "--in DIR/odd.csv --in DIR/quotes.csv --time odd=t=0 --time-format odd=y=M=d"
  })
  void aColumnOrPatternMayHaveAnEqualsSign(String options) throws IOException {
    write("odd.csv", "t=0,x\n2023=1=2,1\n");
    run("run select columns=x -o DIR/o.csv " + options).succeeded();
    assertThat(dir.resolve("o.csv")).content().startsWith("timestamp,x\n2023-01-02T00:00:00Z,1\n");
  }

  @Test
  void aPathMayHaveAnEqualsSign() throws IOException {
    write("date=1/a.csv", "time,x\n2024-01-01,1\n");
    write("day=2/b.csv", "time,x\n2024-01-02,2\n");
    write("a=1/schema.json", SchemaJson.write(Schema.EMPTY.with("x", ColumnType.DOUBLE)));
    Finished run =
        runInFolder(
            "run tee to=date --in date=1/a.csv --in day=2/*.csv --schema a=1/schema.json --out"
                + " date=1/o.csv --out date=copy.csv");
    assertThat(run.succeeded().stderr()).hasLineCount(1);
    assertThat(dir.resolve("date=1/o.csv")).content().contains("a,1.0\n", "2.0\n");
    assertThat(dir.resolve("copy.csv")).hasSameTextualContentAs(dir.resolve("date=1/o.csv"));
  }

  @Test
  void aGlobMayHaveAnEqualsSign() throws IOException {
    write("date=1/a.csv", "time,x\n2024-01-01,1\n");
    write("date=2/a.csv", "time,x\n2024-01-02,2\n");
    write("other/a.csv", "time,x\n2024-01-03,4\n");
    assertThat(runInFolder("run cumsum column=x --in date=*/a.csv").succeeded().stdout())
        .endsWith("02T00:00:00Z,3\n");
  }

  @Test
  void aLoneStreamThatReadsTwoWaysIsTheFileAndSaysSo() throws IOException {
    write("a=trades.csv", "time,x\n2024-01-01,1\n");
    assertThat(
            runInFolder("run cumsum column=x --in a=trades.csv --out b=o.csv").succeeded().stderr())
        .contains("reading the file a=trades.csv", "the results go to the file b=o.csv");
    assertThat(dir.resolve("b=o.csv")).hasContent("timestamp,sum\n2024-01-01T00:00:00Z,1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--in out=trades.csv", "--out out=trades.csv", "--schema out=trades.csv"})
  void anyOtherThatReadsTwoWaysIsRefused(String option) throws IOException {
    write("out=trades.csv", "");
    assertThat(runInFolder("run cumsum column=bid --in quotes.csv " + option).stderr())
        .contains("reads two ways; write ./out=trades.csv", "or out=./trades.csv");
  }

  @Test
  void withOnlyNamedOutputsTheResultsArePrintedAndNoKafkaOrFlinkIsLoaded() throws IOException {
    Path classes = dir.resolve("classes.log");
    Finished run =
        Processes.cli(
                "run tee to=raw then cumsum column=size --in trades.csv --out raw=raw.csv"
                    .split(" "))
            .jvmOptions("-Xlog:class+load:file=classes.log")
            .in(dir)
            .run();
    assertThat(run.succeeded().stdout()).endsWith("T12:00:00Z,12\n");
    assertThat(dir.resolve("raw.csv")).content().endsWith("T12:00:00Z,7\n");
    assertThat(Files.readAllLines(classes))
        .anyMatch(line -> line.contains("FileConnector"))
        .noneMatch(line -> line.matches(".* org\\.apache\\.(kafka|flink)\\..*"));
  }
}
