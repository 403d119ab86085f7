package dev.tidetable.internal.connector.file;

import static dev.tidetable.internal.connector.file.Reading.read;
import static dev.tidetable.internal.connector.file.Reading.times;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.table.TidetableException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which of a date's numbers is the day, the month and the year. */
class DayOrderTest {
  @Test
  void aLoggerMayPutAShortYearFirst() {
    String text =
        """
        "Plot Title: shed"
        "#","Date Time, GMT+00:00",temp
        1,23/05/30 12:00:00,1.5
        2,23/05/31 12:00:00,2.5
        3,23/06/01 12:00:00,3.5
        4,23/06/02 12:00:00,4.5
        """;
    assertThat(times(read(text)))
        .containsExactly(
            "2023-05-30T12:00:00Z",
            "2023-05-31T12:00:00Z",
            "2023-06-01T12:00:00Z",
            "2023-06-02T12:00:00Z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          time;x ~ 23-05-31 23:00;1 ~ 23-06-01 00:00;2 ~ 23-06-01 01:00;3 | 2023-05-31T23 2023-06-01 2023-06-01T01
          time;x ~ 23.05.30 12:00;1 ~ 23.05.31 12:00;2 ~ 23.06.01 12:00;3 | 2023-05-30T12 2023-05-31T12 2023-06-01T12
          time;x ~ 30.05.23 12:00;1                                       | 2023-05-30T12
          time;x ~ 23-May-30;1 ~ 23-May-31;2 ~ 23-Jun-01;3                | 2023-05-30 2023-05-31 2023-06-01
          time;x ~ 30/05/23;1 ~ 31/05/23;2                                | 2023-05-30 2023-05-31
          time;x ~ 31/01/23;1 ~ 28/02/23;2 ~ 31/03/23;3                   | 2023-01-31 2023-02-28 2023-03-31
          time;x ~ 99/12/31;1 ~ 00/01/01;2                                | 1999-12-31 2000-01-01
          time;x ~ 03/04/2021 22:00;1 ~ 03/04/2021 23:00;2 ~ 04/04/2021 00:00;3 | 2021-04-03T22 2021-04-03T23 2021-04-04
          Date;Time;x ~ 23/05/31;23:00;1 ~ 23/06/01;00:00;2 ~ 23/06/01;01:00;3  | 2023-05-31T23 2023-06-01 2023-06-01T01
          time;m ~ 23/05/30;a ~ 23/05/31;a ~ 23/06/01;a ~ 23/05/30;b ~ 23/05/31;b ~ 23/06/01;b | 2023-05-30 2023-05-30 2023-05-31 2023-05-31 2023-06-01 2023-06-01
          """)
  void theCourseOfTheRowsSettlesIt(String table, String times) {
    Export.of(table).hasTimes(null, times);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          time;x ~ 23/05/30 12:00:00;1            | 'yy/M/d H:mm:ss' | 2023-05-30T12
          time;x ~ 23/05/30 12:00;1 ~ 23/05/30 13:00;2 | 'd/M/yy H:mm' | 2030-05-23T12 2030-05-23T13
          time;x ~ 01/02/2024;1 ~ 01/03/2024;2 ~ 01/04/2024;3 | 'M/d/yyyy' | 2024-01-02 2024-01-03 2024-01-04
          time;x ~ Sat 03/04/2021 1:00 PM;1       | 'd/M/yyyy h:mm a' | 2021-04-03T13
          time;x ~ 03/04/2021 10:00 +02:00;1      | 'd/M/yyyy H:mm'  | 2021-04-03T08
          Date;Time;x ~ 23/05/30;08:00;1          | 'yy/M/d H:mm'    | 2023-05-30T08
          date;x ~ 230530;1 ~ 230531;2            | yyMMdd           | 2023-05-30 2023-05-31
          date;x ~ 30052023;1 ~ 31052023;2        | ddMMyyyy         | 2023-05-30 2023-05-31
          time;x ~ 2023053012;1                   | yyyyMMddHH       | 2023-05-30T12
          time;x ~ 230530120000;1                 | yyMMddHHmmss     | 2023-05-30T12
          day;date ~ a;19675                      | epoch-d          | 2023-11-14
          time;x ~ 3793251600;1                   | epoch-s          | 2090-03-15T09
          time;x ~ 638460036000000000;1           | epoch-ns         | 1990-03-26T14:00:36
          Time (ms);x ~ 0;1 ~ 60000;2             | epoch-ms         | 1970 1970-01-01T00:01
          """)
  void whereItDoesNotTheFormatThatIsNamedWorks(String table, String format, String times) {
    Export.of(table).isRefused(null, "--time-format", format);
    Export.of(table).hasTimes("--time-format " + format, times);
  }

  @Test
  void aSeriesFromBefore1969IsNotTornApart() {
    Export.of("date;x ~ 12/31/68;1 ~ 01/01/69;2").isRefused(null, "century", "four digits");
    Export.of("date;x ~ 12/31/55;1").hasTimes("--time-format M/d/yy", "2055-12-31");
  }

  @Provide
  Arbitrary<String> patterns() {
    return Arbitraries.of(
        "yy/MM/dd",
        "dd/MM/yy",
        "MM/dd/yy",
        "yy-MM-dd",
        "d/M/yyyy",
        "M/d/yyyy",
        "dd.MM.yy",
        "dd-MMM-yy");
  }

  @Provide
  Arbitrary<Integer> minutes() {
    return Arbitraries.of(15, 60, 360, 1440, 7 * 1440);
  }

  @Property(tries = 1500, seed = "11")
  void steadyRowsAreReadRightOrRefused(
      @ForAll("patterns") String pattern,
      @ForAll @IntRange(max = 9000) int day,
      @ForAll("minutes") int step,
      @ForAll @IntRange(min = 1, max = 40) int count,
      @ForAll boolean newestFirst) {
    LocalDateTime start = LocalDate.of(2001, 1, 1).plusDays(day).atTime(18, 0);
    List<Instant> truth =
        IntStream.range(0, count)
            .mapToObj(i -> start.plusMinutes((long) i * step).toInstant(ZoneOffset.UTC))
            .toList();
    DateTimeFormatter format =
        DateTimeFormatter.ofPattern(pattern + " HH:mm", Locale.ENGLISH).withZone(ZoneOffset.UTC);
    String text =
        (newestFirst ? truth.reversed() : truth)
            .stream().map(format::format).collect(Collectors.joining(",1\n", "time,x\n", ",1\n"));
    try {
      assertThat(read(text).times().toList()).as(text).isEqualTo(truth);
    } catch (TidetableException e) {
      assertThat(e).hasMessageContaining("--time-format");
      // No other order gives steady steps for so long.
      assertThat((long) (count - 1) * step).as(text).isLessThan(32 * 1440);
    }
  }
}
