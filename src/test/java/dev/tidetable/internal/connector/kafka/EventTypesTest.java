package dev.tidetable.internal.connector.kafka;

import static dev.tidetable.internal.connector.kafka.Records.cells;
import static dev.tidetable.internal.connector.kafka.Records.decode;
import static dev.tidetable.internal.connector.kafka.Records.reasons;
import static dev.tidetable.internal.connector.kafka.Records.rejectedOffsets;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.connector.kafka.RecordDecoder.Decoded;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventTypesTest {
  private static final Columns R = Columns.only().number("R");

  private static RecordFormat with(Schema schema) {
    return RecordFormat.DEFAULTS.withRead(ReadOptions.DEFAULTS.withSchema(schema));
  }

  private static Decoded next(RecordDecoder decoder, String... values) {
    return decoder.decode(Records.of(values), Long.MAX_VALUE);
  }

  @Test
  void aWordAmongNumbersIsRejectedEvenWhenItComesFirst() {
    Decoded decoded =
        Records.surveyed(Columns.all(), "{'v':'broken'}", "{'v':20}", "{'v':20.5}", "{'v':'21'}");

    assertThat(cells(decoded, "v")).containsExactly(20.0, 20.5, 21.0);
    assertThat(reasons(decoded)).containsExactly("column \"v\" holds numbers, not \"broken\"");
  }

  @Test
  void wholeNumbersWidenInALaterBatchAndStayWide() {
    RecordDecoder decoder = new RecordDecoder(RecordFormat.DEFAULTS, Columns.all());

    assertThat(cells(next(decoder, "{'v':20}"), "v")).containsExactly(20L);
    assertThat(cells(next(decoder, "{'v':1}", "{}", "{'v':20.5}"), "v"))
        .containsExactly(1.0, null, 20.5);
    assertThat(cells(next(decoder, "{'v':'21'}"), "v")).containsExactly(21.0);
  }

  @Test
  void noWholeNumberIsEverChanged() {
    RecordDecoder decoder = new RecordDecoder(RecordFormat.DEFAULTS, Columns.all());
    assertThat(cells(next(decoder, "{'v':9007199254740993,'d':0.5}"), "v"))
        .containsExactly(9007199254740993L);

    Decoded later =
        next(
            decoder,
            "{'v':0.5}",
            "{'v':9223372036854775808}",
            "{'d':9007199254740993}",
            "{'d':1e999}",
            "{'v':-9223372036854775808,'d':100000000000000000000}",
            "{'v':2.0}");

    assertThat(cells(later, "v")).containsExactly(Long.MIN_VALUE, 2L);
    assertThat(cells(later, "d")).containsExactly(1e20, null);
    assertThat(reasons(later))
        .satisfiesExactly(
            reason -> assertThat(reason).contains("too large for doubles", "0.5"),
            reason -> assertThat(reason).contains("64 bits"),
            reason -> assertThat(reason).contains("9007199254740993 would change"),
            reason -> assertThat(reason).contains("too large for a double"));
  }

  @Test
  void aRejectedEventNeitherWidensNorAddsAColumn() {
    RecordDecoder decoder = new RecordDecoder(RecordFormat.DEFAULTS, Columns.all());
    next(decoder, "{'v':1,'ok':true}");

    Decoded decoded = next(decoder, "{'v':2}", "{'v':2.5,'junk':1,'ok':7}", "{'v':3,'new':1}");

    assertThat(cells(decoded, "v")).containsExactly(2L, 3L);
    assertThat(decoded.batch().rows().columnNames()).containsExactly("v", "ok", "new", "key");
  }

  @Test
  void absentAndNullAreMissingAndALateFieldIsANewColumn() {
    RecordDecoder decoder = new RecordDecoder(RecordFormat.DEFAULTS, Columns.all());
    Decoded first = next(decoder, "{'a':1,'b':null}", "{'a':null}", "{}");
    assertThat(cells(first, "a")).containsExactly(1L, null, null);
    assertThat(first.batch().rows().columnNames()).containsExactly("a", "key");

    List<String> many = new ArrayList<>(Collections.nCopies(5000, "{'a':1}"));
    many.addAll(List.of("{'b':true}", "{'b':'x'}", "{'b':'y'}", "{'b':false}"));
    Decoded later = next(decoder, many.toArray(new String[0]));

    assertThat(cells(later, "b").subList(4999, 5002)).containsExactly(null, true, false);
    assertThat(rejectedOffsets(later)).containsExactly(5001L, 5002L);
  }

  @Test
  void onlyTheFirstThousandEventsVote() {
    List<String> events = new ArrayList<>(Collections.nCopies(1000, "{'v':1}"));
    events.addAll(Collections.nCopies(1500, "{'v':'x'}"));

    assertThat(Records.surveyed(Columns.all(), events.toArray(new String[0])).rejected())
        .hasSize(1500);
  }

  @Test
  void stringsKeepOrGetTheTypeThatTheyStandFor() {
    Decoded decoded =
        decode(
            "{'id':'007','zip':'123','big':1234567890123456789012345,'x':'NaN','y':-Infinity,"
                + "'at':'2024-01-01T01:00:00+01:00','unset':'0001-01-01T00:00:00Z','empty':''}");

    assertThat(
            decoded.batch().rows().columnNames().stream().map(name -> cells(decoded, name).get(0)))
        .containsExactly(
            "007",
            "123",
            new BigDecimal("1234567890123456789012345"),
            Double.NaN,
            Double.NEGATIVE_INFINITY,
            Instant.parse("2024-01-01T00:00:00Z"),
            "0001-01-01T00:00:00Z",
            "",
            "k0");
  }

  @Test
  void theFunctionBeatsTheSchemaWhichBeatsTheMajority() {
    Schema schema = Schema.of(List.of("a", "b"), List.of(ColumnType.TEXT, ColumnType.TEXT));
    Columns columns = Columns.all().typed("a", ColumnType.DOUBLE).typed("c", ColumnType.LONG);

    Decoded decoded =
        decode(with(schema), columns, Records.of("{'a':1,'b':1.50,'c':3.0}", "{'c':3.5}"));

    assertThat(cells(decoded, "a")).containsExactly(1.0);
    assertThat(cells(decoded, "b")).containsExactly("1.50");
    assertThat(cells(decoded, "c")).containsExactly(3L);
    assertThat(reasons(decoded)).containsExactly("column \"c\" holds whole numbers, not 3.5");
  }

  @Test
  void aColumnThatIsNotReadRejectsNothingAndIsNotDelivered() {
    Schema schema = Schema.of(List.of("T", "R"), List.of(ColumnType.DOUBLE, ColumnType.LONG));

    Decoded decoded =
        decode(with(schema), R, Records.of("{'T':'broken','R':1}", "{'T':{'R':[5]},'R':2}"));

    assertThat(decoded.batch().rows().columnNames()).containsExactly("R", "key");
    assertThat(cells(decoded, "R")).containsExactly(1L, 2L);
  }

  @Test
  void aNamedColumnIsThereWithoutEvidence() {
    Decoded decoded = decode(RecordFormat.DEFAULTS, R.any("site"), Records.of("{'T':1}"));

    assertThat(decoded.batch().rows().schema()).hasToString("(R long, site text, key text)");
    assertThat(cells(decoded, "R")).containsExactly((Object) null);
  }

  @Test
  void anObjectOrArrayWhereANumberIsAskedForIsRejected() {
    Decoded decoded =
        decode(RecordFormat.DEFAULTS, R, Records.of("{'R':{'x':1}}", "{'R':[1]}", "{'R':true}"));

    assertThat(reasons(decoded))
        .containsExactly(
            "column \"R\" holds single values, not an object",
            "column \"R\" holds numbers, not an array",
            "column \"R\" holds numbers, not \"true\"");
  }

  @Test
  void inferListsEveryColumnSeenButNotTheTimeOrTheUnseen() {
    RecordFormat format = RecordFormat.DEFAULTS.withRead(ReadOptions.DEFAULTS.withTime("ts"));

    Schema schema =
        RecordDecoder.infer(
            format,
            R.number("tmep").number("later"),
            Records.of(
                "{'junk':1,",
                null,
                "{'ts':1,'temp':null,'R':'5','key':1,'pos':{'x':1},'later':null,'never':null}",
                "{'ts':2,'temp':1.5}"));

    assertThat(schema).hasToString("(temp double, R text, body.key long, pos.x long, later long)");
  }
}
