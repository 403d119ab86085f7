package dev.tidetable.internal.format.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.UsageException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.NumericChars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeParserTest {
  private static String parse(String text, String format) {
    TimeParser parser = new TimeParser(ReadOptions.DEFAULTS.withTimeFormat(format));
    return TimeColumn.toInstant(parser.parse(text)).toString();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2015-11-15T13:04:24Z",
        " 2015-11-15 13:04:24 ",
        "2015-11-15t13:04:24.000z",
        "2015-11-15 13:04:24,000",
        "2015-11-15T14:04:24+01:00",
        "2015-11-15 08:04:24-05",
        "2015-11-15 18:34:24 +0530",
        "2015-11-15T14:04:24+01:00[Europe/Berlin]",
        "2015-11-15 14:04:24 Europe/Berlin",
        "2015-11-15 14:04:24 CET",
        "2015-11-15 13:04:24 UTC",
        "2015/11/15 13:04:24",
        "15-Nov-2015 13:04:24",
        "15-NOV-15 13:04:24",
        "15Nov2015:13:04:24",
        "15 November 2015, 13:04:24",
        "15.11.2015 13:04:24",
        "15/11/2015 13:04:24",
        "11/15/15 1:04:24 PM",
        "Nov 15, 2015, 1:04:24\u202fPM",
        "November 15th, 2015 at 13:04:24",
        "Sun, 15 Nov 2015 13:04:24 GMT",
        "Sun Nov 15 13:04:24 UTC 2015",
        "Sun Nov 15 2015 14:04:24 GMT+0100 (Central European Standard Time)",
        "15/Nov/2015:13:04:24 +0000",
        "20151115T130424Z",
        "20151115130424",
        "20151115 13:04:24",
        "1447592664",
        "1447592664000",
        "1447592664000000",
        "1447592664000000000",
        "1.447592664E9"
      })
  void theUsualSpellingsNeedNoFormat(String text) {
    assertThat(parse(text, null)).isEqualTo("2015-11-15T13:04:24Z");
  }

  @ParameterizedTest
  @CsvSource({
    "20151115,,2015-11-15T00:00:00Z",
    "2015-11,,2015-11-01T00:00:00Z",
    "2015-11-15 24:00,,2015-11-16T00:00:00Z",
    "11/15/2015 12:05 am,,2015-11-15T00:05:00Z",
    "-1.5,,1969-12-31T23:59:58.500Z",
    "1500,epoch-ms,1970-01-01T00:00:01.500Z",
    "20151115,epoch-s,1970-08-22T05:31:55Z",
    "2015 319,yyyy D,2015-11-15T00:00:00Z",
    "2015,yyyy,2015-01-01T00:00:00Z",
    "2015-03-04,yyyy-dd-MM,2015-04-03T00:00:00Z",
    "2015-11-15T00:00:00Z,dd/MM/yy,2015-11-15T00:00:00Z"
  })
  void otherFormsAndFormats(String text, String format, String expected) {
    assertThat(parse(text, format)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "03/04/2021,,--time-format",
    "2021-02-30,,not a time",
    "31/04/2021,dd/MM/yyyy,not a time",
    "2021-01-01 10:00 CST,,CST",
    "20211301,,epoch-s",
    "1677-12-31T23:59:59Z,,1678 to 2261",
    "2262-01-01,,1678 to 2261",
    "32503680000,,1678 to 2261",
    "1e999999999,,1678 to 2261",
    "'',,not a time"
  })
  void whatIsNoTimeOrCouldBeTwoIsAnError(String text, String format, String message) {
    assertThatThrownBy(() -> parse(text, format)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({"2021-01-01,%Y-%m-%d", "2021 01 01 10:00,yyyy MM dd hh:mm", "2021 01 01,yyyy mm dd"})
  void aFormatThatCannotBeMeantIsAUsageError(String text, String format) {
    assertThatThrownBy(() -> parse(text, format)).isInstanceOf(UsageException.class);
  }

  @Property(seed = "1")
  void aPrintedTimeReadsBackInAnyZone(
      @ForAll @LongRange(min = TimeColumn.MIN_NANOS, max = TimeColumn.MAX_NANOS) long nanos) {
    for (String zone : new String[] {"Z", "Europe/Amsterdam", "America/St_Johns", "+18:00"}) {
      String text = new TimeFormatter(ZoneId.of(zone)).format(nanos);
      assertThat(OffsetDateTime.parse(text).toInstant()).isEqualTo(TimeColumn.toInstant(nanos));
      assertThat(new TimeParser(ReadOptions.DEFAULTS).parse(text)).isEqualTo(nanos);
    }
  }

  @Property(seed = "1", tries = 30)
  void aTimeDoesNotDependOnTheOneBefore(@ForAll @LongRange(min = 1, max = 2000) long step) {
    TimeParser parser = new TimeParser(ReadOptions.DEFAULTS);
    for (String pattern : List.of("dd-MMM-yyyy HH:mm:ss", "dd.MM.yyyy H:mm", "ddMMMyyyy:HH:mm")) {
      DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.US);
      for (long second = 0; second < 100 * step; second += step) {
        String text = LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC).format(format);
        long shown = pattern.endsWith("ss") ? second : second / 60 * 60;
        assertThat(parser.parse(text)).as(text).isEqualTo(shown * 1_000_000_000);
      }
    }
  }

  @Property(seed = "1")
  void anEpochNumberIsExactInEveryUnit(
      @ForAll @LongRange(min = 300_000_000_000_000_000L, max = TimeColumn.MAX_NANOS) long nanos) {
    for (int decimals = 0; decimals <= 9; decimals += 3) {
      String text = BigDecimal.valueOf(nanos, decimals).stripTrailingZeros().toPlainString();
      assertThat(new TimeParser(ReadOptions.DEFAULTS).parse(text)).isEqualTo(nanos);
    }
  }

  @Property(seed = "1", tries = 5000)
  void anyTextGivesATimeInRangeOrAClearError(
      @ForAll @NumericChars @Chars({'-', '+', ':', '/', '.', ' ', 'e', 'T'}) @StringLength(max = 24)
          String text) {
    try {
      long nanos = new TimeParser(ReadOptions.DEFAULTS).parse(text);
      assertThat(nanos).isBetween(TimeColumn.MIN_NANOS, TimeColumn.MAX_NANOS);
    } catch (TidetableException e) {
      assertThat(e).hasMessageContaining(text.strip());
    }
  }
}
