package dev.tidetable.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.format.json.SchemaJson;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.Processes.Finished;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Help, and mistakes that need no broker. */
class CommandLineTest {
  @TempDir Path dir;

  static Set<String> commands() {
    return Main.commandLine(null, false).getSubcommands().keySet();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void helpHasAnExampleThatTheCommandTakes(String command) {
    String help = InProcess.run("%s --help", command).succeeded().stdout();
    assertThat(InProcess.run("help %s", command).stdout()).isEqualTo(help);
    assertThat(help).contains("tidetable " + command, "Example");
    String examples = help.substring(help.lastIndexOf("Example")).replace("\\\n", " ");
    Matcher example = Pattern.compile("tidetable (" + command + "[^>)\n]*)").matcher(examples);
    List<String> lines = example.results().map(found -> found.group(1).strip()).toList();
    assertThat(lines).isNotEmpty();
    for (String line : lines) {
      assertThat(Main.commandLine(command, false).parseArgs(line.split(" +")).errors()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | did you mean "read"        | raed IN
          2 | did you mean --limit       | read IN --limt 3
          2 | one argument too many      | read IN IN
          2 | missing required parameter | read
          2 | the formats are            | read IN --format xml
          2 | is no time                 | read IN --from yesterday
          2 | --follow is for a Kafka    | read IN --follow
          2 | try Europe/Berlin          | read IN --zone Europe/Berln
          2 | is not known               | read IN --encoding klingon
          2 | kafka://HOST:PORT/TOPIC    | read localhost:1/readings
          2 | is not HOST:PORT           | read kafka://localhost/readings
          2 | --value-type is for a topic | read IN --value-type int
          2 | --decimal is for a CSV     | read kafka://127.0.0.1:1/t --decimal ,
          2 | a place of its own         | read IN --rejected IN
          2 | a place of its own         | read IN --rejected -
          2 | a place of its own         | write IN OUT --rejected OUT
          2 | a place of its own         | read kafka://127.0.0.1:1/t --rejected kafka://localhost:1/t
          2 | --partitions is for an out | write IN OUT --partitions 3
          2 | --format is for a file     | write IN kafka://127.0.0.1:1/t --format csv
          2 | give --out-value-type      | run cumsum column=x --in IN --out kafka://127.0.0.1:1/t --value-type int
          2 | try 5s, 5m or 5h           | run cumsum column=x --in IN --out OUT --duration 5
          2 | give one of them           | run cumsum column=x --in IN --out OUT --duration 5s --rows 5
          2 | --rows must be 1 or more   | run cumsum column=x --in IN --out OUT --rows 0
          2 | --state is for a run from  | run cumsum column=x --in IN --out OUT --state OUT
          2 | over its own input         | run cumsum column=x --in IN --out IN
          2 | did you mean "create"      | topic creat kafka://127.0.0.1:1/t
          2 | add to its own input       | write IN IN
          1 | is a file; give a folder   | run cumsum column=x --in kafka://127.0.0.1:1/a --out kafka://127.0.0.1:1/b --state IN
          1 | there is no folder         | state OUT
          2 | --forget-after is for a    | run cumsum column=x --in IN --out OUT --forget-after 1h
          2 | --name is for a run from   | run cumsum column=x --in IN --out OUT --name sums
          2 | -X is for a topic          | read IN -X a=b
          2 | --kafka-config is for a    | write IN OUT --kafka-config IN
          2 | no keep= or as=            | run map y=x keep=all --in IN --out OUT
          2 | no keep= or as=            | run map y=x as=x --in IN --out OUT
          2 | no option --to; see        | run cumsum column=x --in IN --to 2024
          2 | one glob in quotes         | read IN IN
          2 | one glob in quotes         | write IN IN kafka://127.0.0.1:1/t
          2 | one glob in quotes         | run cumsum column=x --in IN IN
          2 | is written column=VALUE    | run cumsum --column x --in IN
          1 | with "tidetable broker"       | read kafka://127.0.0.1:1/t -X request.timeout.ms=300
          1 | no such file               | write OUT OUT.tsv
          1 | no column "y"              | write IN OUT --key y
          1 | no column "y"              | run cumsum column=y --in IN --out OUT
          1 | no column "y"              | run cumsum column=x --group-by y --in IN --out OUT
          1 | --schema: cannot read      | preview IN --schema OUT
          1 | --kafka-config: cannot     | schema kafka://127.0.0.1:1/t --kafka-config OUT
          1 | cannot find the host       | write IN kafka://broker.invalid:9092/t
          1 | no Kafka broker answers    | write IN kafka://127.0.0.1:1/t -X request.timeout.ms=300
          """)
  void aMistakeGetsOneLineAndWritesNothing(int status, String message, String line)
      throws IOException {
    String text = "time,x\n2024-01-01,1\n";
    Path in = Files.writeString(dir.resolve("in.csv"), text);
    Finished finished =
        InProcess.run(line.replace("IN", "%1$s").replace("OUT", "%2$s"), in, dir.resolve("o.csv"));
    assertThat(finished.stderr()).startsWith("tidetable: ").contains(message).hasLineCount(1);
    assertThat(finished.status()).isEqualTo(status);
    assertThat(dir.toFile().list()).containsExactly("in.csv");
    assertThat(in).hasContent(text);
  }

  @Test
  void aBadRowStopsAFileRunUnlessItIsToBeSetAside() throws IOException {
    Path in =
        Files.writeString(
            dir.resolve("in.csv"), "time,x\n2024-01-01,1\n2024-01-02,oops\n2024-01-03,2\n");
    Path out = dir.resolve("out.csv");
    String run = "run cumsum column=x --in %s --out %s";
    Finished stopped = InProcess.run(run, in, out);
    assertThat(stopped.status()).isEqualTo(1);
    assertThat(stopped.stderr()).contains("line 3", "column \"x\"", "oops");
    assertThat(out).doesNotExist();

    Path bad = dir.resolve("bad.csv");
    assertThat(InProcess.run(run + " --rejected %s", in, out, bad).succeeded().stderr())
        .contains("1 rejected");
    assertThat(out).hasContent("timestamp,sum\n2024-01-01T00:00:00Z,1\n2024-01-03T00:00:00Z,3");
    assertThat(bad).content().hasLineCount(2).contains("line 3", "\"2024-01-02,oops\"");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskFailsACommandThatPrints() {
    Finished schema =
        Processes.cli("schema", "-").stdin("t,x\n2024-01-01,1").redirected("> /dev/full").run();
    assertThat(schema.stderr()).contains("no space left").hasLineCount(1);
    assertThat(schema.status()).isEqualTo(1);
  }

  @Test
  void bashCompletesCommandsOptionsAndBuiltIns() throws IOException {
    Path script =
        Files.writeString(dir.resolve("completion"), InProcess.run("completion").stdout());
    String ask =
        """
        source "$0"
        offer() {
          COMP_WORDS=(tidetable "$@") COMP_CWORD=$# COMP_LINE="tidetable $*"
          _complete_tidetable 2>/dev/null
          echo "${COMPREPLY[*]}"
        }
        offer prev; offer read --fol; offer run movme
        """;
    assertThat(Processes.command(List.of("bash", "-c", ask, script.toString())).run().stdout())
        .isEqualToIgnoringWhitespace("preview --follow movmean movmedian");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run cumsum column=x --in %1$s/*.csv --out %1$s/out.csv",
        "run cumsum column=x --in %1$s/**/*.csv --out %1$s/./in.csv",
        "run cumsum column=x --in %1$s/*.csv --out %1$s/link/out.csv",
        "run cumsum column=x --in %1$s/*.csv --rejected %1$s/out.csv",
        "read %1$s/*.csv --rejected %1$s/out.csv",
        "write %1$s/*.csv %1$s/out.csv"
      })
  void anOutputThatTheInputsGlobMatchesIsRefused(String line) throws IOException {
    oneRow("in.csv");
    Files.createSymbolicLink(dir.resolve("link"), dir);
    Finished refused = InProcess.run(line, dir);
    assertThat(refused.stderr()).containsAnyOf("its own input", "a place of its own");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(dir.resolve("out.csv")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"out.tsv", ".out.csv", "below/out.csv"})
  void anOutputThatTheInputsGlobPassesOverIsWritten(String name) throws IOException {
    oneRow("in.csv");
    Files.createDirectory(dir.resolve("below"));
    InProcess.run("run cumsum column=x --in %s/*.csv --out %s", dir, dir.resolve(name)).succeeded();
  }

  private Path oneRow(String name) throws IOException {
    return Files.writeString(dir.resolve(name), "time,x\n2024-01-01,1\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " --fresh", " --restore latest"})
  void aFolderWithStartsOfSomeoneElseIsRefusedUntouched(String option) throws IOException {
    Files.createDirectory(dir.resolve("start-2024"));
    String run = "run cumsum column=x --in kafka://127.0.0.1:1/a --out kafka://127.0.0.1:1/b";
    assertThat(InProcess.run(run + " --state %s" + option, dir).stderr())
        .contains("would delete its start-2024");
    assertThat(dir.toFile().list()).containsExactly("start-2024");
  }

  @Test
  void stateListsTheRunsInAFolderOfRuns() throws IOException {
    Files.createFile(Files.createDirectory(dir.resolve("a-to-b")).resolve("run.json"));
    Files.createDirectory(dir.resolve("other"));
    assertThat(InProcess.run("state %s", dir).stderr()).endsWith(": a-to-b\n");
  }

  @Test
  void aFileRunTakesTheOptionsThatOnlyTuneARunOnTopics() throws IOException {
    String run =
        "run cumsum column=x --in %s --out %s --parallelism 2 --max-wait 1s --max-delay 1s";
    InProcess.run(run, oneRow("in.csv"), dir.resolve("out.csv")).succeeded();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "preview %s --schema %s",
        "write %s %1$s.tsv --schema %s",
        "run map z=x --in %s --schema %s"
      })
  void aNameInTheSchemaThatTheInputLacksGetsANotice(String line) throws IOException {
    Path schema =
        Files.writeString(
            dir.resolve("schema.json"),
            SchemaJson.write(
                Schema.EMPTY
                    .with("time", ColumnType.TIME)
                    .with("x", ColumnType.DOUBLE)
                    .with("y", ColumnType.DOUBLE)));
    assertThat(InProcess.run(line, oneRow("in.csv"), schema).succeeded().stderr())
        .containsOnlyOnce("--schema")
        .contains("no column \"y\"");
  }

  @Test
  void writeSaysWhenItsTargetIsAFile() throws IOException {
    assertThat(InProcess.run("write %s %s", oneRow("in.csv"), dir.resolve("topic")).stderr())
        .contains("wrote 1 row to the file ");
  }

  @ParameterizedTest
  @CsvSource({
    "filter where=x==oslo, Text needs quotes in an expression: \"oslo\"",
    "cumsum column=x then diff column=x, give that one keep=x",
    "cumsum column=x then filter where=y>0, give that one keep=y"
  })
  void anUnknownColumnComesWithItsLikelyCause(String function, String hint) throws IOException {
    Finished failed =
        InProcess.run("run " + function + " --in %s -o %s", oneRow("in.csv"), dir.resolve("o.csv"));
    assertThat(failed.stderr()).contains("no column", hint);
    assertThat(failed.status()).isEqualTo(1);
  }

  @Test
  void aRunSaysHowToKeepTheRowsThatItRejected() throws IOException {
    Path in = Files.writeString(dir.resolve("in.csv"), "time,x\n2024-01-01,1\n2024-01-02,oops\n");
    String run = "run cumsum column=x --in %s --out %1$s.tsv --on-error reject";
    assertThat(InProcess.run(run, in).succeeded().stderr()).contains("--rejected FILE keeps them");
    assertThat(InProcess.run(run + " --rejected %1$s.jsonl", in).succeeded().stderr())
        .doesNotContain("--rejected FILE");
  }

  @ParameterizedTest
  @MethodSource("commands")
  void helpBreaksNoLineInsideAWord(String command) {
    List<String> words =
        Main.commandLine(command, false)
            .getSubcommands()
            .get(command)
            .getCommandSpec()
            .args()
            .stream()
            .flatMap(argument -> Stream.of(argument.description()))
            .flatMap(Pattern.compile(" ")::splitAsStream)
            .toList();
    assertThat(InProcess.run("%s --help", command).stdout().split("\\s+")).containsAll(words);
  }

  @ParameterizedTest
  @ValueSource(strings = {"bash", "zsh"})
  void completionTakesTheShellsName(String shell) {
    assertThat(InProcess.run("completion %s", shell).succeeded().stdout())
        .contains("_complete_tidetable");
  }
}
