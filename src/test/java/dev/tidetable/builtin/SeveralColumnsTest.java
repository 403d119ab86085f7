package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.chain.StepName;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.stream.FileStream;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SeveralColumnsTest {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({
    "cumsum,sum",
    "cummin,min",
    "cummax,max",
    "movmean length=3,mean",
    "movstd length=4s,std",
    "movmin length=3,min",
    "movmax length=3,max",
    "movmedian length=3,median",
    "diff,diff",
    "rate,rate",
    "integrate per=1m,integral",
    "ewma alpha=0.3,ewma",
    "lfilter b=1 a=2,filtered",
    "lowpass cutoff=0.1 rate=1 start=first,filtered",
    "highpass cutoff=0.1 rate=1 order=3,filtered",
    "zscore length=3,zscore",
    "fillmissing as=full,full"
  })
  void eachColumnGetsWhatItWouldAloneAlsoAcrossAResume(String words, String result)
      throws IOException, ClassNotFoundException {
    Random random = new Random(1);
    Timetable input =
        Runs.x(DoubleColumn.of(random.doubles(20).toArray()))
            .with("y", LongColumn.of(random.longs(20, 0, 99).toArray()));
    input = input.with("x", input.doubles("x").map(x -> x < 0.4 ? Double.NaN : x));
    StreamFunction<?> several = Runs.prepared(words + " column=x,y");
    assertThat(StepName.of(several).name()).isEqualTo(words.split(" ")[0]);
    assertThat(several.takesLateRows()).isEqualTo(words.startsWith("cum"));

    Chain chain = new Chain(List.of(several));
    Object[] states = chain.init();
    Timetable actual = Timetable.empty();
    for (Timetable rows : Runs.windows(input, 7)) {
      actual = actual.concat(chain.apply(Window.of(rows), states));
      byte[] stored = chain.encode(states);
      chain = InstantiationUtil.clone(chain);
      states = chain.decode(stored);
    }

    assertThat(several.resultSchema(input.schema())).contains(actual.schema());
    for (String name : List.of("x", "y")) {
      Timetable alone = Runs.run(Runs.function(words + " column=" + name), input, 20);
      assertThat(actual.column(name + "_" + result)).isEqualTo(alone.column(result));
    }
  }

  @Test
  void namesAndKeptColumns() {
    Jobs jobs = new Jobs(dir);
    Path in = jobs.file("in.csv", "time,site,a,b", "T1,n,1,10", "T2,n,,20", "T3,n,3,");

    assertThat(jobs.run(jobs.of("cumsum column=b,a keep=site", in)))
        .containsExactly("timestamp,site,b_sum,a_sum", "T1,n,10,1", "T2,n,30,", "T3,n,,4");
    assertThat(jobs.run(jobs.of("cumsum column=a,b as=run keep=all then diff column=b_run", in)))
        .containsExactly("timestamp,diff", "T1,", "T2,20", "T3,");
    assertThat(jobs.run(jobs.of("fillmissing column=a,b", in)))
        .containsExactly("timestamp,site,a,b", "T1,n,1,10", "T2,n,1,20", "T3,n,3,20");
  }

  @Test
  void aResultBelongsToTheInputThatHasItsColumn() {
    Jobs jobs = new Jobs(dir);
    Path trades = jobs.file("trades.csv", "time,size", "T2,5", "T4,6");
    Path quotes = jobs.file("quotes.csv", "time,bid", "T1,10", "T3,20");

    assertThat(
            jobs.run(
                jobs.of(
                    "cumsum column=size,bid keep=all then asof with=quotes then select"
                        + " columns=size_sum,bid_sum",
                    trades,
                    quotes)))
        .containsExactly("timestamp,size_sum,bid_sum", "T2,5,10", "T4,11,30");
    assertThat(
            jobs.run(
                jobs.of(
                    "counter column=size,bid keep=all then asof with=quotes then select"
                        + " columns=size_total,bid_total",
                    trades,
                    quotes)))
        .containsExactly("timestamp,size_total,bid_total", "T2,0,0", "T4,1,10");
  }

  @Test
  void aNameMayHaveAComma() {
    Jobs jobs = new Jobs(dir);
    Path in = jobs.file("in.csv", "time,\"a,b\",\"Power, kW\"", "T1,1,10", "T2,2,20");

    assertThat(jobs.run(jobs.of("cumsum column=a\\,b", in)))
        .containsExactly("timestamp,sum", "T1,1", "T2,3");
    assertThat(
            jobs.run(
                EventStreamProcessor.builder("in", FileStream.of(in), new Cumsum("Power, kW"))))
        .containsExactly("timestamp,sum", "T1,10", "T2,30");
    assertThat(
            jobs.run(
                EventStreamProcessor.builder(
                    "in", FileStream.of(in), new Cumsum("Power, kW,a\\,b"))))
        .containsExactly("timestamp,\"Power, kW_sum\",\"a,b_sum\"", "T1,10,1", "T2,30,3");
    assertThatThrownBy(() -> jobs.run(jobs.of("cumsum column=a,b", in)))
        .hasMessageContaining("part of a name as \\,");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cumsum column=a,a | column names \"a\" twice",
        "cumsum column=a, | column has an empty name",
        "cumsum column=a,bb | no column \"bb\"",
        "cumsum column=a,b then diff column=sum | diff: no column \"sum\"",
        "cumsum column=a,b keep=a_sum | would replace the input's column \"a_sum\"",
        "counter column=a max=0 | max must be a number above 0",
        "integrate column=a per=0s | above 0"
      })
  void mistakesAreRefusedByName(String steps, String message) {
    Jobs jobs = new Jobs(dir);
    Path in = jobs.file("in.csv", "time,a,b,a_sum", "T1,1,2,3");

    assertThatThrownBy(() -> jobs.run(jobs.of(steps, in))).hasMessageContaining(message);
  }

  @Test
  void withAnotherListEachColumnKeepsItsOwnStateOrStartsAnew() {
    Window row =
        Window.of(
            Runs.x(LongColumn.of(1)).with("y", LongColumn.of(10)).with("z", LongColumn.of(100)));
    Chain before = new Chain(List.of(Runs.prepared("cumsum column=x,y")));
    Object[] states = before.init();
    before.apply(row, states);
    Chain after = new Chain(List.of(Runs.prepared("cumsum column=z,x")));

    assertThat(after.apply(row, after.decode(before.encode(states))).row(0).toMap())
        .isEqualTo(Map.of("z_sum", 100L, "x_sum", 2L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"cumsum", "ewma alpha=0.5", "lfilter b=1", "fillmissing"})
  void theStateOfOneColumnAndThatOfAListDoNotFitEachOther(String words) {
    Chain one = new Chain(List.of(Runs.prepared(words + " column=x")));
    Chain list = new Chain(List.of(Runs.prepared(words + " column=y,x")));

    assertThatThrownBy(() -> list.decode(one.encode(one.init())))
        .hasMessageContaining("no longer fits");
    assertThatThrownBy(() -> one.decode(list.encode(list.init())))
        .hasMessageContaining("no longer fits");
  }

  @Test
  void oneColumnRunsAsItIsGiven() {
    Lowpass filter = new Lowpass("R", 0.1, 1, 2);

    assertThat(StepName.of(filter).parameters()).isEqualTo("column=R cutoff=0.1 rate=1.0 order=2");
    assertThat(Runs.prepared("lowpass column=R cutoff=0.1 rate=1")).isEqualTo(filter);
  }

  @Test
  void aDirectCallWithSeveralColumnsNamesPrepare() {
    assertThatThrownBy(() -> Runs.run(new Cumsum("x,y"), Runs.x(LongColumn.of(1)), 1))
        .hasMessageContaining("prepare()");
  }
}
