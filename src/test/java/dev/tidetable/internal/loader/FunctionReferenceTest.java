package dev.tidetable.internal.loader;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Generates docs/functions.md from the functions, and checks that the file is up to date. */
class FunctionReferenceTest {
  private static final Path PAGE = Path.of("docs/functions.md");
  private static final String REGENERATE = "mvn test -Dtest=FunctionReferenceTest -Dregenerate";
  private static final String OPENING =
      """
      <!-- Generated from the functions. After changing one, run: %s -->
      # Built-in functions

          tidetable run FUNCTION [name=value ...] [then FUNCTION ...] --in STREAM

      `tidetable functions [NAME]` prints the same help. In Java, each is a record in
      `dev.tidetable.builtin`, as in `new Movmean("temp", 10)`.

      All but `stats` and `spectrum` are row-wise: their results are the same for every window size.
      One with a result column returns the row's time, its `key` if the input has one, and that column.
      A missing or non-finite input gives a missing result and leaves the state as it was, so such a
      row does not count towards a `length`. A length takes in at most 10,000,000 rows. A duration
      leaves out a row that is exactly that old.

      `cumsum`, `cummin`, `cummax`, `filter`, `map`, `select` and `tee` take late rows. By default the others
      see each group's rows only in time order, and a row that comes too late for that is rejected.

      Whole numbers count to their last digit, also past 2^53, where a double has too few; a result that
      is a double is then rounded. `lfilter`, `lowpass` and `highpass` refuse a number that no double holds.

      `cumsum`, `cummin`, `cummax`, `diff`, and the `sum`, `min`, `max`, `first` and `last` of `stats` are exact
      on [decimals and quoted numbers](library.md#column-types), and give decimals. The others take them as doubles.

      `stats` and `spectrum` give results for a whole window, which have a time window's start or a row
      window's last time. Where a resumable run stops at `--until end`, they leave a short row window
      waiting for the next run; `--drain` runs it. `filter` and `map` take [expressions](expressions.md).

      """
          .formatted(REGENERATE);

  @Test
  void thePageIsUpToDate() throws IOException {
    if (System.getProperty("regenerate") != null) {
      Files.writeString(PAGE, page());
    }
    assertThat(Files.readString(PAGE))
        .as("%s is stale; run: %s", PAGE, REGENERATE)
        .isEqualTo(page());
  }

  @Test
  void everyExampleLoads() {
    Pattern word = Pattern.compile("'[^']*'|\\S+");
    try (FunctionLoader loader = new FunctionLoader(List.of())) {
      for (FunctionHelp help : FunctionHelp.ofBuiltins()) {
        List<String> words =
            word.matcher(help.example())
                .results()
                .map(found -> found.group().replace("'", ""))
                .takeWhile(text -> !text.startsWith("--"))
                .toList();
        assertThat(loader.load(words).get(0)).isInstanceOf(Builtins.BY_NAME.get(help.name()));
      }
    }
  }

  private static String page() {
    StringBuilder page =
        new StringBuilder(OPENING).append("| function | in Java | does |\n|---|---|---|\n");
    for (FunctionHelp help : FunctionHelp.ofBuiltins()) {
      String type = Builtins.BY_NAME.get(help.name()).getSimpleName();
      page.append(
          "| [`%1$s`](#%1$s) | `%2$s` | %3$s |\n".formatted(help.name(), type, help.summary()));
    }
    for (FunctionHelp help : FunctionHelp.ofBuiltins()) {
      page.append(
          "\n## %s\n\n%s\n\n    tidetable run %s\n\n"
              .formatted(help.name(), help.summary(), withInput(help.example())));
      page.append("| parameter | need | meaning |\n|---|---|---|\n");
      for (FunctionHelp.Entry entry : help.parameters()) {
        page.append("| `%s` | %s | %s |\n".formatted(entry.name(), entry.need(), entry.meaning()));
      }
      page.append("\n**Result.** ").append(help.result()).append('\n');
    }
    return page.toString();
  }

  private static String withInput(String example) {
    return example.contains("--in ") ? example : example + " --in readings.csv";
  }
}
