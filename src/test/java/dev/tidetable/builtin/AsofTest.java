package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.function.StepContext;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.options.OnError;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.Row;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.TimetableBuilder;
import dev.tidetable.table.Window;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.example.Samples;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whose column is whose, and what asof refuses. Its matches are in {@link AsofPandasTest}. */
class AsofTest {
  private Jobs jobs;
  private Path trades;
  private Path quotes;

  @BeforeEach
  void saveInputs(@TempDir Path dir) {
    jobs = new Jobs(dir);
    trades = jobs.file("trades.csv", "timestamp,price,size", "T1,,2", "T3,10,3");
    quotes = jobs.file("quotes.csv", "timestamp,price,bid", "T0,8.5,8", "T2,9.5,9");
  }

  private List<String> run(String steps) {
    return jobs.run(jobs.of(steps, trades, quotes));
  }

  @Test
  void aComputedColumnBelongsToTheInputsThatItIsComputedFrom() {
    assertThat(run("map cost=price*size low=bid-1 twice=price*2 then asof with=quotes"))
        .containsExactly(
            "timestamp,source,price,size,cost,twice,quotes.price,bid,low,quotes.twice",
            "T1,trades,,2,,,8.5,8,7,17.0",
            "T3,trades,10,3,30.0,20.0,9.5,9,8,19.0");
  }

  @Test
  void followsAFilterAndASelect() {
    assertThat(
            run(
                "filter where=coalesce(bid,0)!=9 then select columns=source,size,bid then asof"
                    + " with=quotes"))
        .containsExactly("timestamp,source,size,bid", "T1,trades,2,8", "T3,trades,3,8");
    assertThat(
            run(
                "filter where=source==\"quotes\"||coalesce(size,0)>2 then asof with=quotes"
                    + " columns=bid"))
        .containsExactly("timestamp,source,price,size,bid", "T3,trades,10,3,9");
  }

  @Test
  void keepsTheRowsOfEveryOtherInputAndAnInputsOwnSource() {
    Path orders = jobs.file("orders.csv", "timestamp,source,key", "T2,web,k");
    Path keyed = jobs.file("quotes.csv", "timestamp,bid,source,key", "T0,8,feed,q");
    assertThat(jobs.run(jobs.of("asof with=quotes", trades, keyed, orders)))
        .containsExactly(
            "timestamp,source,price,size,body.source,bid,quotes.body.source,key",
            "T1,trades,,2,,8,feed,",
            "T2,orders,,,web,8,feed,k",
            "T3,trades,10,3,,8,feed,");
  }

  @Test
  void groupsByTheInputsOwnSource() {
    trades = jobs.file("trades.csv", "timestamp,source,n", "T1,web,1", "T2,app,2");
    quotes = jobs.file("quotes.csv", "timestamp,source,n", "T0,web,8");
    assertThat(jobs.run(jobs.of("asof with=quotes", trades, quotes).groupBy("body.source")))
        .containsExactly(
            "timestamp,source,body.source,n,quotes.n", "T1,trades,web,1,8", "T2,trades,app,2,");
    assertThat(jobs.run(jobs.of("cumsum column=n", trades, quotes).groupBy("body.source")))
        .containsExactly("timestamp,body.source,sum", "T0,web,8", "T1,web,9", "T2,app,2");
  }

  @Test
  void joinsTheOutputOfAnEarlierJoin() {
    trades = jobs.file("trades.csv", "timestamp,source,body.source", "T1,orders,web");
    assertThat(run("asof with=quotes columns=bid"))
        .containsExactly(
            "timestamp,source,body.source,body.body.source,bid", "T1,trades,orders,web,8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
              asof with=qoutes                                 | no input "qoutes"
              asof with=quotes columns=bdi                     | no column "bdi"
              asof with=quotes columns=size                    | quotes has no column "size"
              filter where=size>2 then asof with=quotes        | drops every row of quotes
          filter where=price>0&&size>1 then asof with=quotes | drops every row of quotes
          filter where=!(size<bid) then asof with=quotes | drops every row of quotes
          filter where=if(bid>1,size>1,false) then asof with=quotes | drops every row of quotes
          filter where=timestamp>time("2020-01-01T00:00:00Z")&&size>1 then asof with=quotes | drops every row of quotes
          cumsum column=size keep=all then filter where=sum>1 then asof with=quotes | drops every row of quotes
          cumsum column=price keep=all then asof with=quotes | mix the price of trades with that of quotes
          cumsum column=size,price keep=all then asof with=quotes | mix the price of trades with that of quotes
          fillmissing column=size,price then asof with=quotes | mix the price of trades with that of quotes
          counter column=size,price keep=all then asof with=quotes | mix the price of trades with that of quotes
          fillmissing column=price then asof with=quotes   | put it after asof
          map n=coalesce(size,0) then diff column=n keep=all then asof with=quotes | mix the n of trades
          map source="x" then asof with=quotes             | replaces the column source
          asof with=quotes then stats column=size          | give --duration
          retime every=1s then asof with=quotes            | drops the column source
          pivot by=size column=price names=source then asof with=quotes | one row of several inputs
          asof with=quotes columns=bid,bid                  | names "bid" twice
              asof with=quotes then asof with=quotes           | used up the rows of quotes
              select columns=bid,size then asof with=quotes    | drops the column source
              asof with=quotes then cumsum column=quotes.bid   | cumsum: no column "quotes.bid"
              asof with=quotes columns=price then tee to=x where=bid>1 | tee: no column "bid"
          """)
  void refusesAMistakeBeforeAnyRow(String steps, String message) {
    InMemoryStream out = InMemoryStream.create();
    assertThatThrownBy(
            () -> {
              ProcessorBuilder job = jobs.of(steps, trades, quotes).output(out);
              (steps.contains("tee") ? job.output("x", InMemoryStream.create()) : job)
                  .build()
                  .drain();
            })
        .hasMessageContaining(message)
        .hasMessageNotContaining("on the window");
  }

  @Test
  void takesAFilterThatSomeQuotePassesAndAStepThatReadsOneSide() {
    assertThat(run("filter where=size>2||bid<9 then asof with=quotes columns=bid"))
        .endsWith("T3,trades,10,3,8");
    assertThat(
            run("filter where=ismissing(size)&&price<9||size>2 then asof with=quotes columns=bid"))
        .endsWith("T3,trades,10,3,8");
    assertThat(
            run("cumsum column=size keep=all then diff column=bid keep=all then asof with=quotes"))
        .startsWith("timestamp,source,price,size,sum,quotes.price,bid,diff")
        .endsWith("T3,trades,10,3,5,9.5,9,1");
  }

  @Test
  void aStepBetweenTwoJoinsStillGetsTheRowsOfTheSecond() {
    Path fx = jobs.file("fx.csv", "timestamp,price", "T0,100");
    Function<String, List<String>> between =
        step ->
            jobs.run(
                jobs.of(
                    "asof with=quotes columns=bid then " + step + " then asof with=fx",
                    trades,
                    quotes,
                    fx));

    assertThatThrownBy(() -> between.apply("cumsum column=price keep=all"))
        .hasMessageContaining("mix the price of trades with that of fx");
    assertThatThrownBy(() -> between.apply("filter where=price>0&&bid>0"))
        .hasMessageContaining("drops every row of fx");
    assertThat(between.apply("cumsum column=bid keep=all")).endsWith("T3,trades,10,3,9,17,100");
  }

  @Test
  void anOverflowAfterTheJoinCostsNoQuote() {
    trades = jobs.file("trades.csv", "timestamp,size", "T11,1", "T12," + Long.MAX_VALUE, "T21,3");
    quotes = jobs.file("quotes.csv", "timestamp,bid", "T0,1", "T13,2");
    InMemoryStream joined = InMemoryStream.create();
    ProcessorBuilder job =
        jobs.of("asof with=quotes then tee to=x then stats column=size", trades, quotes)
            .output("x", joined)
            .duration(Duration.ofSeconds(10))
            .onError(OnError.REJECT);

    assertThat(jobs.run(job)).hasSize(2).last().asString().startsWith("T20,1,3,");
    assertThat(joined.readTimetable().longs("bid").toList()).containsExactly(1L, 1L, 2L);
  }

  @Test
  void refusesGroupsThatKeepTheInputsApartAndANameThatIsTaken() {
    assertThatThrownBy(
            () -> jobs.run(jobs.of("asof with=quotes", trades, quotes).groupBy("source")))
        .hasMessageContaining("never meet those of quotes");
    trades = jobs.file("trades.csv", "timestamp,price,quotes.price", "T1,1,2");
    assertThatThrownBy(() -> run("asof with=quotes"))
        .hasMessageContaining("asof: two columns would be named \"quotes.price\"");
    assertThatThrownBy(() -> new Asof("quotes").within(Duration.ofSeconds(-1)))
        .hasMessageContaining("negative");
  }

  @Test
  void aColumnThatComesLateNeverHoldsValuesOfBothSides() {
    assertForAnyWindows(
        Set.of(),
        List.of(
            "quotes bid=8",
            "trades size=1",
            "quotes bid=9 size=5 venue=1",
            "trades size=2",
            "trades bid=3 venue=2",
            "quotes bid=7",
            "trades size=4"),
        "size=1 bid=8",
        "size=2 bid=9 quotes.size=5 quotes.venue=1",
        "trades.bid=3 venue=2 bid=9 quotes.size=5 quotes.venue=1",
        "size=4 bid=7");
  }

  @Test
  void theRowsTellTheColumnsOfAnInputThatWasEmpty() {
    for (Set<String> empty :
        List.of(Set.of("trades"), Set.of("quotes"), Set.of("trades", "quotes"))) {
      assertForAnyWindows(
          empty,
          List.of(
              "quotes bid=8 price=9",
              "trades size=1 price=10",
              "trades size=2",
              "quotes bid=7",
              "trades price=11"),
          "size=1 price=10 bid=8 quotes.price=9",
          "size=2 bid=8 quotes.price=9",
          "price=11 bid=7");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "asof with=quotes",
        "asof with=quotes columns=price,bid",
        "filter where=coalesce(bid,1)>0 then asof with=quotes"
      })
  void laterStepsCanReadTheColumnsOfTopicsThatAreStillEmpty(String asof) {
    TestStream left = TestStream.at(Samples.START.plusSeconds(100));
    TestStream right = left.onSameClock();
    InMemoryStream out = InMemoryStream.create();
    String steps = asof + " then map slip=price-bid off=price-quotes.price";
    try (var processor =
        Jobs.of(steps, Map.of("trades", left, "quotes", right))
            .groupBy("key")
            .output(out)
            .build()
            .start()) {
      left.writeTimetable(row(100, "price=10").with("key", TextColumn.of("other")));
      left.advanceClock(Duration.ofMinutes(2));
      right.writeTimetable(row(218, "bid=8 price=9"));
      left.writeTimetable(row(219, "size=1").concat(row(220, "price=11")));
      left.advanceClock(Duration.ofMinutes(2));
      assertThat(processor.summary().rowsOut()).isEqualTo(3);
    }
    Timetable results = out.readTimetable();
    assertThat(results.doubles("slip").toList()).containsExactly(null, null, 3.0);
    assertThat(results.doubles("off").toList()).containsExactly(null, null, 2.0);
  }

  /** Tries every way to cut the rows, with windows that have only their own rows' columns. */
  private static void assertForAnyWindows(
      Set<String> empty, List<String> rows, String... expected) {
    Map<String, Schema> inputs = new LinkedHashMap<>();
    List<Timetable> merged = new ArrayList<>();
    for (String text : rows) {
      String[] words = text.split(" ", 2);
      Timetable row = row(merged.size(), words[1]);
      inputs.putIfAbsent(words[0], empty.contains(words[0]) ? Schema.EMPTY : row.schema());
      merged.add(row.with(Timetable.SOURCE, TextColumn.of(words[0])));
    }
    StepContext context =
        new StepContext(
            inputs,
            empty,
            Optional.empty(),
            List.of(),
            ZoneOffset.UTC,
            StepContext.CLOSE_AFTER,
            true,
            List.of(),
            List.of());
    Chain chain = new Chain(List.of(new Asof("quotes").prepare(context)));
    assertThat(chain.hasImmutableStates()).isTrue();
    for (int cuts = 1 << (rows.size() - 1); cuts < 1 << rows.size(); cuts++) {
      List<Map<String, Object>> results = new ArrayList<>();
      Object[] states = chain.init();
      for (int from = 0, to = 1; to <= rows.size(); to++) {
        if ((cuts >> (to - 1) & 1) == 1) {
          chain
              .apply(Window.of(Timetable.concat(merged.subList(from, to))), states)
              .forEach(row -> results.add(numbers(row)));
          states = chain.decode(chain.encode(states));
          from = to;
        }
      }
      assertThat(results)
          .as("%s empty, cuts %s", empty, cuts)
          .isEqualTo(Stream.of(expected).map(cells -> numbers(row(0, cells).row(0))).toList());
    }
  }

  private static Timetable row(int second, String cells) {
    TimetableBuilder row = Timetable.builder().times(Samples.START.plusSeconds(second));
    for (String cell : cells.split(" ")) {
      row.longs(cell.split("=")[0], Long.parseLong(cell.split("=")[1]));
    }
    return row.build();
  }

  private static Map<String, Object> numbers(Row row) {
    Map<String, Object> cells = new HashMap<>(row.toMap());
    cells.values().removeIf(cell -> !(cell instanceof Long));
    return cells;
  }
}
