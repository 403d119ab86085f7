package dev.tidetable.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.builtin.Asof;
import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.Lookup;
import dev.tidetable.builtin.Tee;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.stream.FileStream;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Row;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MergedFilesTest {
  private static final StatelessFunction UNCHANGED = window -> window;

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void rowsComeByTimeThenByInput(long seed) throws IOException {
    Random random = new Random(seed);
    List<Trace.Event> events = new ArrayList<>();
    List<FileStream> files = new ArrayList<>();
    for (String name : List.of("a", "b", "c")) {
      StringBuilder text = new StringBuilder(name.equals("b") ? "" : "time,key,id\n");
      // Long runs of one time, so that they span the batches in which a file is read.
      long first = random.nextInt(10);
      for (int row = name.equals("c") ? 50 : 40_000; row > 0; row--) {
        var event =
            new Trace.Event(
                name, 1000 * (first + random.nextInt(12)), "k" + random.nextInt(3), events.size());
        events.add(event);
        text.append(
            (name.equals("b") ? "{\"at\":\"%s\",\"key\":\"%s\",\"id\":%d}\n" : "%s,%s,%d\n")
                .formatted(Instant.ofEpochMilli(event.millis()), event.key(), event.id()));
      }
      files.add(file(name + (name.equals("b") ? ".jsonl" : ".csv"), text.toString()));
    }

    Timetable results =
        run(
            EventStreamProcessor.builder(files.get(0), new Trace())
                .input(files.get(1))
                .input(files.get(2))
                .groupBy("key"));

    assertThat(Trace.of(results)).isEqualTo(Trace.expected(events));
  }

  @Test
  void theTableHasTheColumnsOfAllInputs() throws IOException {
    Timetable results =
        run(
            EventStreamProcessor.builder(
                    file("a.csv", "time,x,source\n2024-01-01T00:00:02Z,1,own\n"), UNCHANGED)
                .input("other", file("b.csv", "time,y,x\n2024-01-01T00:00:01Z,true,0.5\n")));

    assertThat(results.columnNames()).containsExactly("source", "x", "body.source", "y");
    assertThat(results.column("source").toList()).containsExactly("other", "a");
    assertThat(results.column("x").toList()).containsExactly(0.5, 1.0);
    assertThat(results.column("body.source").toList()).containsExactly(null, "own");
    assertThat(results.column("y").toList()).containsExactly(true, null);
  }

  @Test
  void aColumnThatAStepReadsNeedsToBeInOneInputOnly() throws IOException {
    Timetable results = run(twoFiles(new Cumsum("x")).groupBy("source"));

    assertThat(results.column("sum").toList()).containsExactly(1L, null);
  }

  @Test
  void mistakesAreRefusedBeforeTheFirstRow() throws IOException {
    StatelessFunction neverCalled =
        window -> {
          throw new AssertionError("a row was run");
        };

    assertThatThrownBy(() -> run(twoFiles(new Cumsum("levle"))))
        .hasMessageContaining("no column \"levle\"; did you mean \"level\"");
    assertThatThrownBy(() -> run(twoFiles(neverCalled).groupBy("x")))
        .hasMessageStartingWith(
            "--group-by needs its columns in every input, but b has no column \"x\"");
    assertThatThrownBy(
            () -> run(twoFiles(neverCalled).input(file("c.csv", "time,x\n2024-01-01,high\n"))))
        .hasMessageContainingAll("column \"x\" is long in a and text in c", "--schema");
    assertThatThrownBy(() -> twoFiles(neverCalled).input(file("a.tsv", "")))
        .hasMessageStartingWith("two inputs are named a");
    assertThatThrownBy(
            () -> twoFiles(neverCalled).input(KafkaStream.of("localhost:1", "t")).build())
        .hasMessageStartingWith("the inputs are all topics or all files");
    assertThatThrownBy(
            () -> twoFiles(new Tee("hot")).output("hto", InMemoryStream.create()).build())
        .hasMessageContainingAll("no named output \"hot\"", "--out hot=STREAM");
    assertThatThrownBy(
            () -> twoFiles(neverCalled).output("rejectd", InMemoryStream.create()).build())
        .hasMessageContaining("did you mean \"rejected\"");
    assertThatThrownBy(() ->
            twoFiles(new Tee("copy")).output("copy", FileStream.of(dir.resolve("b.csv"))).build())
        .hasMessageStartingWith("the run would write over its own input");
    assertThatThrownBy(() ->
            twoFiles(new Tee("copy"))
                .output(FileStream.of(dir.resolve("o.csv")))
                .output("copy", FileStream.of(dir.resolve("./o.csv")))
                .build())
        .hasMessageStartingWith("the outputs out and copy are both");
  }

  @Test
  void aValueThatTheMergeWouldChangeIsNeverChanged() throws IOException {
    ProcessorBuilder builder =
        EventStreamProcessor.builder(
                file("a.csv", "time,x\n2024-01-01,1\n2024-01-02,9007199254740993\n2024-01-03,3\n"),
                UNCHANGED)
            .input(file("b.csv", "time,x\n2024-01-04,0.5\n"));
    InMemoryStream rejected = InMemoryStream.create();

    assertThatThrownBy(() -> run(builder))
        .hasMessageContainingAll("a.csv, row 2", "9007199254740993", "--schema");
    assertThat(run(builder.rejected(rejected)).column("x").toList()).containsExactly(1.0, 3.0, 0.5);
    assertThat(rejected.readTimetable().text("event").get(0)).contains("9007199254740993");
  }

  @Test
  void aColumnWithNoValueIsItsInputsOwnAndTakesTheOthersType() throws IOException {
    FileStream trades =
        file("trades.jsonl", "{\"time\":\"2024-01-02T00:00:00Z\",\"id\":7,\"price\":null}\n");
    FileStream quotes = file("quotes.csv", "time,id,price\n2024-01-01,7,1.5\n");
    Row joined =
        run(EventStreamProcessor.builder(trades, new Asof("quotes")).input(quotes).groupBy("id"))
            .row(0);
    Row alone =
        run(EventStreamProcessor.builder(quotes, new Asof("none"))
                .input(file("none.csv", "time,id,price\n"))
                .groupBy("id"))
            .row(0);

    assertThat(joined.toMap()).containsEntry("price", null).containsEntry("quotes.price", 1.5);
    assertThat(alone.toMap()).containsEntry("price", 1.5).containsEntry("none.price", null);
  }

  @Test
  void oneSchemaForBothFilesGivesNeitherTheOthersColumns() throws IOException {
    ReadOptions typed =
        ReadOptions.DEFAULTS.withSchema(Schema.EMPTY.with("bid", ColumnType.DECIMAL));
    FileStream trades =
        file("trades.jsonl", "{\"time\":\"2024-01-02T00:00:00Z\",\"qty\":7}\n").options(typed);
    FileStream quotes = file("quotes.csv", "time,bid\n2024-01-01,1.50\n").options(typed);

    assertThat(
            run(EventStreamProcessor.builder(trades, new Asof("quotes")).input(quotes))
                .row(0)
                .toMap())
        .isEqualTo(Map.of("source", "trades", "qty", 7L, "bid", new BigDecimal("1.50")));
  }

  @Test
  void aLookupTableIsNotWrittenOver() throws IOException {
    Path table = Files.writeString(dir.resolve("limits.csv"), "x,high\n1,2\n");

    assertThatThrownBy(() -> twoFiles(new Lookup(table, "x")).output(FileStream.of(table)).build())
        .hasMessageStartingWith("the run would write over its own input, " + table);
  }

  @Test
  void anOutputWithNoRowsHasItsHeader() throws IOException {
    run(
        twoFiles(new Tee("high", "level > 9"))
            .output("high", FileStream.of(dir.resolve("high.csv"))));

    assertThat(dir.resolve("high.csv")).hasContent("timestamp,source,x,level");
  }

  @Test
  void noOutputAppearsIfTheRunFails() throws IOException {
    StatelessFunction failing =
        window -> {
          throw new IllegalStateException("no way");
        };
    ProcessorBuilder builder =
        twoFiles(new Tee("copy"))
            .then(failing)
            .output("copy", FileStream.of(dir.resolve("copy.csv")));

    assertThatThrownBy(() -> run(builder)).hasMessageContaining("no way");
    assertThat(dir.toFile().list()).containsOnly("a.csv", "b.csv");
  }

  private ProcessorBuilder twoFiles(StreamFunction<?> function) throws IOException {
    return EventStreamProcessor.builder(file("a.csv", "time,x\n2024-01-01,1\n"), function)
        .input(file("b.csv", "time,level\n2024-01-02,2\n"));
  }

  private FileStream file(String name, String text) throws IOException {
    return FileStream.of(Files.writeString(dir.resolve(name), text));
  }

  private static Timetable run(ProcessorBuilder builder) {
    InMemoryStream out = InMemoryStream.create();
    try (EventStreamProcessor processor = builder.output(out).build()) {
      processor.runToEnd();
    }
    return out.rows(Integer.MAX_VALUE).readTimetable();
  }
}
