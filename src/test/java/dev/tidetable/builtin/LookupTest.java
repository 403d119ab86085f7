package dev.tidetable.builtin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.function.StepContext;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.plan.Steps;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.stream.FileStream;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookupTest {
  private Jobs jobs;
  private Path readings;

  @BeforeEach
  void saveInput(@TempDir Path dir) {
    jobs = new Jobs(dir);
    readings = jobs.file("readings.csv", "timestamp,machine,n", "T0,007,7", "T1,m2,8", "T2,,");
  }

  private List<String> run(Path table, String parameters) {
    return jobs.run(jobs.of("lookup file=" + table + " " + parameters, readings));
  }

  @Test
  void readsASpreadsheetsExportWithATitleAndADateThatIsJustData() {
    Path table =
        jobs.file(
            "limits.csv",
            "Machine limits;;;",
            "Machine;high;since;n",
            "m2;1,5;2023-05-02;1",
            "007;2,5;2023-05-01;2",
            ";9;;",
            ";9;;");
    assertThat(run(table, "on=machine"))
        .containsExactly(
            "timestamp,machine,n,high,since,limits.n",
            "T0,007,7,2.5,2023-05-01T00:00:00Z,2",
            "T1,m2,8,1.5,2023-05-02T00:00:00Z,1",
            "T2,,,,,");
  }

  @Test
  void takesNoRowOfWordsForAHeaderOrForUnits() {
    Path table = jobs.file("sites.csv", "machine,site", "m2,north", "1,10", "2,20", "007,30");
    assertThat(run(table, "on=machine text=site"))
        .containsExactly("timestamp,machine,n,site", "T0,007,7,\"30\"", "T1,m2,8,north", "T2,,,");
  }

  @Test
  void readsJsonAndMatchesSeveralColumnsUnderOtherNames() {
    Path table =
        jobs.file(
            "parts.json",
            "[",
            "{\"id\": \"007\", \"n\": 7, \"at\": {\"x\": 1}, \"key\": \"a\", \"timestamp\":"
                + " \"T9\"},",
            "{\"id\": \"m2\", \"n\": 7, \"at\": {\"x\": 2}}]");
    assertThat(run(table, "on=machine=id,n then select columns=at.x,parts.key,parts.timestamp"))
        .containsExactly("timestamp,at.x,parts.key,parts.timestamp", "T0,1,a,T9", "T1,,,", "T2,,,");
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          text,    7,                    7,                   true
          text,    7,                    7.0,                 true
          text,    7,                    007,                 false
          text,    007,                  7,                   false
          text,    007,                  007,                 true
          text,    1.1,                  1.10,                false
          text,    NA,                   NA,                  true
          long,    7,                    7.0,                 true
          long,    7,                    007,                 false
          long,    9007199254740993,     9007199254740993,    true
          long,    9007199254740993,     9007199254740992,    false
          double,  7.0,                  7,                   true
          double,  1.1,                  1.10,                true
          decimal, 1.100,                1.1,                 true
          decimal, 700,                  700.0,               true
          boolean, true,                 TRUE,                true
          time,    2024-05-01T00:00:00Z, 2024-05-01,          true
          """)
  void matchesKeysByWhatTheyMean(String type, String own, String inFile, boolean matches) {
    Object cell =
        switch (type) {
          case "long" -> Long.valueOf(own);
          case "double" -> Double.valueOf(own);
          case "decimal" -> new BigDecimal(own);
          case "boolean" -> Boolean.valueOf(own);
          case "time" -> Instant.parse(own);
          default -> own;
        };
    Lookup lookup = new Lookup(jobs.file("t.csv", "x,found", inFile + ",1", "123,2"), "x");
    Timetable result = lookup.apply(Window.of(Runs.x(ColumnType.parse(type), cell)));
    assertThat(result.column("found").get(0)).isEqualTo(matches ? 1L : null);
    assertThat(result.column("x").get(0)).isEqualTo(cell);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          machine,x m1,1 m2,2 m1,3 | on=machine   | has the key machine="m1" twice, in rows 1 and 3 of its data. Remove one
          n,x 7.5,1 7.50,2         | on=n         | has the key n="7.50" twice
          machine,x m1,1           | on=mashine   | no column "mashine"
          mashine,x m1,1           | on=machine   | no column "machine"; did you mean "mashine"
          n,x a,1 b,2              | on=n         | no key can match: column "n"
          machine,x m1,1           | on=timestamp | use asof
          machine,x m1,1 m2,2,3    | on=machine   | line 3: the row has 3 cells
          machine,x m1,01/02/2024  | on=machine   | give lookup encoding=, decimal= or text=COLUMNS
          machine,x m1,1           | on=machine then filter where=y>1 | filter: no column "y"
          """)
  void refusesAMistakeBeforeAnyRow(String lines, String parameters, String message) {
    assertThatThrownBy(() -> run(jobs.file("t.csv", lines.split(" ")), parameters))
        .hasMessageContaining(message)
        .hasMessageNotContaining("on the window");
  }

  @Test
  void refusesAFileThatIsAbsentOrTooLarge() throws IOException {
    Path table = jobs.dir().resolve("t.csv");
    assertThatThrownBy(() -> run(table, "on=n")).hasMessageContaining("no such file");
    Files.write(table, new byte[16_000_001]);
    assertThatThrownBy(() -> run(table, "on=n")).hasMessageContaining("limit of 16 MB");
    Files.writeString(table, "n\n" + "1\n".repeat(500_001));
    assertThatThrownBy(() -> run(table, "on=n")).hasMessageContaining("limit of 500,000 rows");
  }

  @Test
  void takesAnEncodingADecimalMarkAndTheRunsZone() throws IOException {
    Path table =
        Files.writeString(
            jobs.dir().resolve("t.csv"),
            "n;site;high;since\n7;Köln;1,500;2024-07-01\n",
            ISO_8859_1);
    assertThatThrownBy(() -> run(table, "on=n")).hasMessageContaining("encoding=");
    FileStream in =
        FileStream.of(readings).options(ReadOptions.DEFAULTS.withZone(ZoneId.of("Europe/Berlin")));
    assertThat(
            jobs.run(
                Jobs.of(
                    "lookup file=" + table + " on=n encoding=windows-1252 decimal=,",
                    Map.of("in", in))))
        .contains("T0,007,7,Köln,1.5,2024-06-30T22:00:00Z");
  }

  @Test
  void carriesItsTableAndKeepsAColumnThatTheInputGains() throws IOException {
    Path table = jobs.file("t.csv", "x,high", "7,1");
    Timetable row = Runs.x(ColumnType.LONG, 7L);
    StepContext context =
        new StepContext(Map.of(), Optional.of(row.schema()), List.of(), ZoneOffset.UTC);
    Chain chain = Steps.prepare(new Chain(List.of(new Lookup(table, "x"))), context);
    Files.delete(table);
    Chain shipped = chain.checkPortable().unpack();
    Timetable result = shipped.apply(Window.of(row.with("high", LongColumn.of(5))), shipped.init());
    assertThat(result.row(0).toMap()).isEqualTo(Map.of("x", 7L, "high", 1L, "body.high", 5L));
    assertThat(shipped.rowWise() && shipped.takesLateRows()).isTrue();
  }
}
