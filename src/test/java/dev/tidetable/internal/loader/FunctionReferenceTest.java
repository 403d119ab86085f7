package dev.tidetable.internal.loader;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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

      `movmean column=temp,hum length=10` gives `temp_mean` and `hum_mean`, and with `as=avg`, `temp_avg` and
      `hum_avg`. Every `column` of numbers can be such a list, and each column has a state of its own.
      `fillmissing` fills them all in place. A comma is part of a name if a space follows it, as in
      `'column=Power, kW'`, or if it has a backslash before it: `'column=a\\,b'`.

      `cumsum`, `cummin`, `cummax`, `filter`, `map`, `select`, `tee`, `lookup` and `silence` take late rows. By
      default the others see each group's rows only in time order, and a row that comes too late for that is rejected.

      Whole numbers count to their last digit, also past 2^53, where a double has too few; a result that
      is a double is then rounded. `lfilter`, `lowpass` and `highpass` refuse a number that no double holds.

      `cumsum`, `cummin`, `cummax`, `diff`, and the `sum`, `min`, `max`, `first` and `last` of `stats` are exact
      on [decimals and quoted numbers](library.md#column-types), and give decimals. The others take them as doubles.

      `stats` and `spectrum` give results for a whole window, which have a time window's start or a row
      window's last time. Where a resumable run stops at `--until end`, they leave a short row window
      waiting for the next run; `--drain` runs it. `filter`, `map`, `tee` and `alarm` take [expressions](expressions.md).

      """
          .formatted(REGENERATE);

  /** What the page says under a function's help, which has to stay short. */
  private static final Map<String, String> DETAILS =
      Map.of(
          "dedupe",
          """
          With `by=id within=10m`, trade 7 at 09:00 is kept, and its repeats up to 09:10 are dropped. One at 09:11 is
          kept, and counts anew. Each group is compared only with itself. A late row is dropped if the row that it
          repeats is at most `within` older than the group's newest, and at most that far from it; otherwise it is
          rejected like any late row. Text is compared as it is written, so `"0.10"` is no repeat of `"0.1"`.

          Each kept row is remembered by its time and 128 bits of a SHA-256 hash, in about 25 bytes. All of that is
          stored at each checkpoint: an hour of 1,000 rows a second is about 100 MB. So give a busy feed a short `within`.
          """,
          "alarm",
          """
          In the example, a machine's alarm is raised at the first row that is 5 minutes into a run of readings above 90,
          and it stays on until one is below 80. Only a row changes it, and a gap between rows counts towards the hold;
          `silence` tells of the gap. So put hours that matter into `when`, as in `hour(timestamp) < 4 && flow > 2`, and not into a
          `filter` before it. A column of the input that is named `alarm` is replaced.
          """,
          "silence",
          """
          With `after=5m`, rows at 09:00 and 09:20 give true at 09:05 and false at 09:20. If true has been given and a
          row of 09:02 then comes late, false is dated 09:05. The next silence counts from 09:02, or after a row that is
          no newer than 09:00, from 09:05. A group is watched from its first row on. At the end of a file, time stops at
          the newest row of any group.
          """,
          "counter",
          """
          | readings | `delta` | `total` | the fall is |
          |---|---|---|---|
          | 100, 0, 0, 101 | -, -, -, 1 | 0, -, -, 1 | a glitch |
          | 100, 4, 6 | -, 4, 2 | 0, 4, 6 | a reset |
          | 100, 4, 6 with `max=128` | -, 32, 2 | 0, 32, 34 | a wrap-around |
          | 100, 90, 92 | -, -, 2 | 0, 0, 2 | a new baseline, as is a fall below 0 |

          Each row gives one result, in order, so a fall holds back the rows of its group until it is judged.
          A missing reading judges nothing, nor does the fallen one sent again with the same time. Where the
          input ends for good, a fall is taken to be no glitch.

          A fall waits no longer than `--close-after`, or 10,000 rows. Its rows then go out with missing results.
          It is still judged by the next reading that is not 0, and any use is added to the next `delta`.

          The use during a gap is all in the `delta` that ends it; `retime` of `total`, then `diff`, spreads it out.

          Only falls are judged, each by one reading. A spike upwards counts as use, and two low readings in a
          row that are not 0 count as a reset; `filter` such readings out first.
          """,
          "asof",
          """
          For `trades` with `price` and `size`, and `quotes` with `price` and `bid`, the results have `source`,
          `symbol`, `price`, `size`, `quotes.price` and `bid`, each with the type that its own input has. The
          matches are those of pandas' `merge_asof`: a cell that is missing in the matched row stays missing.
          `columns=timestamp,bid` gives only `quotes.timestamp` and `bid`.

              tidetable run filter 'where=source != "trades" || coalesce(size, 0) > 100' \\
                  then asof with=quotes then asof with=fx --in trades.csv --in quotes.csv --in fx.csv

          A step before `asof` gets the rows of every input. So a `filter` has to let those of `with` pass,
          and the column `source` has to stay. A column that `map` computes belongs to the inputs that have
          all that it is computed from. The first `asof` passes the rows of `fx` on to the second.

          Which input has which column is settled at a run's first start, from its first rows. A topic also has every
          column that a `--schema` of its own names. No value is dropped if that proves incomplete:

          | at the start | later | result |
          |---|---|---|
          | `quotes` has no `venue` | a quote has one | `quotes.venue`. A trade's own is `venue` |
          | only `quotes` has `bid` | a trade has one | `trades.bid`. The quote's is still `bid` |
          | an input is an empty topic | quotes have a `price` | `price`, until a trade of that group has one too; from that trade on, `quotes.price` |

          In the last case, a group's first trades would get the quote's `price` if they lack their own. To
          rule that out, name `price` in the schema of `trades`, or read `quotes.price` in the next step.
          """,
          "retime",
          """
          Irradiance every minute and power every 15, on one grid and with their ratio:

              tidetable run retime every=5m method=linear maxgap=1h then map 'ratio=power / irradiance' \\
                  --in sun.csv --in meter.csv

          With the values 10 at 00:00 and 40 at 00:30, and `every=10m`:

          | | 00:00 | 00:10 | 00:20 | 00:30 |
          |---|---|---|---|---|
          | `previous` | 10 | 10 | 10 | 40 |
          | `nearest` | 10 | 10 | 40 | 40 |
          | `linear` | 10.0 | 20.0 | 30.0 | 40.0 |
          | `previous`, `maxgap=10m` | 10 | 10 | | 40 |
          | `linear`, `maxgap=10m` | 10.0 | | | 40.0 |

          A row goes out once all its columns are decided, so with `linear` and `nearest` the slowest column sets
          the delay. Give `maxgap` if a column can stop while others go on. Where `--close-after` or the input's end
          cuts a wait short, `linear` is missing, and `nearest` is as `previous`. A group that is silent altogether
          gives no points meanwhile; its next row brings them.

          `previous` and `nearest` keep whole numbers and decimals exact. A point has the `key` of the latest row at
          or before it. Other columns are dropped, apart from the group's.
          """,
          "pivot",
          """
          | timestamp | metric | value |
          |---|---|---|
          | 12:00 | irradiance | 800 |
          | 12:00 | power | 150 |
          | 12:01 | irradiance | 810 |

          These give two rows: 12:00 with `irradiance` 800 and `power` 150, and 12:01 with 810 and no `power`.
          `then retime` fills such cells. The names may be numbers, and the values of any type. `by=source` puts
          the same column of several inputs side by side.

          In a live run, a time's row goes out once the stream time reaches it. A value that still comes for that
          time gets a second row; `--max-delay` makes the run wait for it.
          """,
          "unpack",
          """
          An event at 12:00:00 with `"samples": [3, 4, 5]` and `rate=2` gives rows at 12:00:00, 12:00:00.5 and
          12:00:01, each with the event's other columns. In CSV, the cell is the array's JSON text. Windows are cut
          from the samples, so this gives the RMS of each 2,048, however many an event has:

              tidetable run unpack column=samples rate=1024 then stats column=samples --rows 2048 --in events.jsonl
          """,
          "lookup",
          """
          The input's type says what a key in the file means. The text `7` matches `7` and `7.0`, and so does the
          number 7, but `007` matches only the text `007`. A missing key matches nothing. `on=key=machine`
          matches a topic's key with the file's column `machine`.

          A date in the file is just a column, in the run's `--zone`. The run's other options are not about
          this file. Its `key` and `timestamp` always become `limits.key` and `limits.timestamp`. If the input
          later gains a column that the file has, the input's becomes `body.high`.

          The table is sent to Flink with the function, so a cluster's nodes need not have the file. To take in
          a change, stop the run and start it again; rows that were done before keep the old values.
          """);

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
      page.append(DETAILS.containsKey(help.name()) ? "\n" + DETAILS.get(help.name()) : "");
    }
    return page.toString();
  }

  private static String withInput(String example) {
    return example.contains("--in ") ? example : example + " --in readings.csv";
  }
}
