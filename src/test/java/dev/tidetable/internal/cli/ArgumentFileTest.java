package dev.tidetable.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.Processes.Finished;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code tidetable run @FILE}. */
class ArgumentFileTest {
  private static final String SECRET = "hunter2";

  @TempDir Path dir;

  private Finished run(String arguments, String more) throws IOException {
    Files.writeString(dir.resolve("in.csv"), "@timestamp,x\n2024-01-01,1\n");
    Path file =
        Files.writeString(dir.resolve("job.args"), arguments.replace("DIR", dir.toString()));
    return InProcess.run("run @%s" + more, file, dir);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aFileIsReadAsItWasSaved(String encoding) throws IOException {
    String text =
        """
        \uFEFF# It's a comment
        filter 'where=site == "Tromsø"'  # and another
        --in C:\\logs\\a#1.csv \\

          --time-format "dd \\"of\\" MM" --delimiter \\t my\\ file ''
        """;
    Path file =
        Files.writeString(
            dir.resolve("job.args"), text.replace("\n", "\r\n"), Charset.forName(encoding));
    assertThat(ArgumentFile.read(file.toString()))
        .containsExactly(
            "filter",
            "where=site == \"Tromsø\"",
            "--in",
            "C:\\logs\\a#1.csv",
            "--time-format",
            "dd \"of\" MM",
            "--delimiter",
            "\\t",
            "my file",
            "");
  }

  @Property(seed = "1", tries = 300)
  void quotedWordsComeBack(
      @ForAll
          List<@Chars({'a', ' ', '\t', '#', '\\', '\'', '"', '@'}) @StringLength(max = 6) String>
              words) {
    String single =
        words.stream()
            .map(word -> "'" + word.replace("'", "'\\''") + "'")
            .collect(Collectors.joining(" "));
    String doubled =
        words.stream()
            .map(word -> '"' + word.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
            .collect(Collectors.joining("\n"));
    assertThat(ArgumentFile.split(single, "f")).isEqualTo(words);
    assertThat(ArgumentFile.split(doubled, "f")).isEqualTo(words);
  }

  @ParameterizedTest
  @CsvSource({"' --time @timestamp', ''", "'', ' --time @timestamp'", "' --time', ' @timestamp'"})
  void aFileMixesWithOtherArgumentsAndAValueMayStartWithAnAt(String inFile, String after)
      throws IOException {
    run("cumsum column=x\n--in DIR/in.csv" + inFile, after + " then map y=sum*2 -o %s/o.csv")
        .succeeded();
    assertThat(dir.resolve("o.csv")).hasContent("timestamp,sum,y\n2024-01-01T00:00:00Z,1,2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "line 2: a quote is not closed | --in 'a |",
        "cannot name another | @DIR/job.args |",
        "other.args: no such file | | ` @%s/other.args`"
      })
  void aMistakeIsNamed(String message, @Nullable String inFile, @Nullable String after)
      throws IOException {
    Finished refused = run("cumsum\n" + Objects.toString(inFile, ""), Objects.toString(after, ""));
    assertThat(refused.stderr()).contains(message).hasLineCount(1);
    assertThat(refused.status()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cumsum -X ssl.key.password=my %s",
        "cumsum -X ssl.key.password %s",
        "cumsum -X 'ssl.key.password=%s",
        "cumsum --rows -Xssl.key.password=%s",
        "-X sasl.jaas.config=Module required password=\"%s\";",
        "ssl.key.password=%s",
        "cumsum -X ssl.key.password= %s",
        "cumsum kafka://me:%s@127.0.0.1:1/t"
      })
  void noErrorShowsASecret(String slip) throws IOException {
    Finished refused = run("--verbose " + slip.formatted(SECRET) + "\n--in DIR/in.csv", "");
    assertThat(refused.status()).isEqualTo(2);
    assertThat(refused.stderr()).doesNotContain(SECRET);
  }

  @Test
  void verboseCountsInAFile() throws IOException {
    assertThat(run("--verbose cumsum --in DIR/in.csv", "").stderr()).contains("\tat dev.tidetable");
    List<Boolean> told = new ArrayList<>();
    Main.run(InProcess.words("run @%1$s/job.args column=x -o %1$s/o.csv", dir), false, told::add);
    assertThat(told).containsExactly(true);
  }
}
