package dev.tidetable.internal.connector.file;

import static dev.tidetable.internal.connector.file.Reading.read;
import static dev.tidetable.internal.connector.file.Reading.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.options.ReadOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Zones that a file names, after its times or above them. */
class FileZonesTest {
  @ParameterizedTest
  @CsvSource({
    "EST,, 17",
    "CET,, 11",
    "CEST,, 10",
    "PDT,, 19",
    "GMT,, 12",
    "AEST,, 02",
    "GMT+2,, 10",
    "Europe/Paris,, 10",
    "BST, Europe/London, 11",
    "BST, Asia/Dhaka, 06",
    "BST, Europe/Dublin, 11",
    "IST, Asia/Kolkata, 06:30",
    "IST, Europe/Dublin, 11",
    "CST, Asia/Shanghai, 04",
    "CDT, America/Chicago, 17",
    "AST, Asia/Riyadh, 09"
  })
  void aNameMeansTheSameWithAndWithoutAPattern(String name, String zone, String utc) {
    Export export = Export.of("time;x ~ 2024-07-15 12:00:00 " + name + ";1");
    for (String pattern : new String[] {"", "--time-format 'yyyy-MM-dd HH:mm:ss z' "}) {
      if (zone != null) {
        export.isRefused(pattern, name + " is the name of several zones", "--zone ");
        export.isRefused(pattern + "--zone Asia/Tokyo", "several zones");
      }
      export.hasTimes(pattern + (zone == null ? "" : "--zone " + zone), "2024-07-15T" + utc);
    }
  }

  @Test
  void aNameThatIsNotKnownIsReadAsTheMessageSays() {
    String text = "time,x\n2024-07-15 12:00 NPT,1\n";
    assertThatThrownBy(() -> read(text)).hasMessageContaining("\"yyyy-MM-dd HH:mm 'NPT'\"");
    ReadOptions nepal = Export.options("--zone Asia/Kathmandu");
    assertThat(times(read(text, nepal.withTimeFormat("yyyy-MM-dd HH:mm 'NPT'"))))
        .containsExactly("2024-07-15T06:15:00Z");
  }

  @Test
  void aLoggersHeadingGivesTheOffsetUnlessAZoneIsGiven() {
    Export export =
        Export.of(
            "#;Date Time, GMT-07:00;temp ~ 1;05/30/23 10:00:00 PM;1 ~ 2;05/30/23 11:00:00 PM;2");
    export.hasTimes(null, "2023-05-31T05 2023-05-31T06");
    export.hasTimes("--zone UTC", "2023-05-30T22 2023-05-30T23");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Time (UTC+01:00)                 |                         | 11
          Date Time, GMT-05:00             |                         | 17
          Date Time - GMT -0500            |                         | 17
          time_utc+5.5                     |                         | 06:30
          Timestamp (+02:00)               |                         | 10
          time [Europe/Berlin]             |                         | 10
          MTU (CET/CEST)                   |                         | 10
          Date-Time (EDT)                  |                         | 16
          Time (UTC)                       |                         | 12
          Time (CET)                       | --zone Europe/Berlin    | 10
          Zeit (MEZ)                       | --zone +01:00           | 11
          Time (IST)                       | --zone Asia/Kolkata     | 06:30
          Date-Time (CST/CDT)              | --zone America/Chicago  | 17
          Time (ET)                        | --zone America/New_York | 16
          Time (UTC+01:00) Amsterdam, Rome | --zone +01:00           | 11
          Time (UTC+1/+2)                  | --zone +01:00           | 11
          Time (NPT)                       | --zone UTC              | 12
          """)
  void aHeadingNamesTheZoneOrTheOptionDoes(String heading, String advice, String utc) {
    Export export = Export.of(heading + ";x ~ 2024-07-15 12:00;1");
    if (advice != null) {
      export.isRefused(null, advice);
    }
    export.hasTimes(advice, "2024-07-15T" + utc);
    Export.of(heading + ";x ~ 2024-07-15T12:00:00Z;1").hasTimes(null, "2024-07-15T12");
  }

  @Test
  void aZoneUnderTheHeadingOrOverTheClockCounts() {
    assertThat(times(read("time,x\nUTC+2,kW\n2024-07-15 12:00,1\n")))
        .containsExactly("2024-07-15T10:00:00Z");
    Export.of("Date;Time (GMT+2) ~ 2024-07-15;12:00").hasTimes(null, "2024-07-15T10");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "local_time;utc_time ~ 2024-03-14 09:00;2024-03-14 08:00",
        "time;epoch ~ 2024-03-14 09:00;1710403200",
        "Date;Local Time;UTC Time ~ 2024-03-14;09:00;08:00",
        "time;offset ~ 2024-03-14 09:00;+01:00",
        "time;Offset ~ 2024-03-14 09:00;+0100",
        "Date;Time;Zone ~ 2024-03-14;09:00;UTC+01:00",
        "start_time;time_offset ~ 2024-03-14 09:00;UTC+0100",
        "time;zone ~ 2024-03-14 09:00;CET"
      })
  void timesThatAnotherColumnShowsToBeLocalNeedTheirZone(String table) {
    Export.of(table).isRefused(null, "--zone");
    Export.of(table).hasTimes("--zone Europe/Berlin", "2024-03-14T08");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          start (UTC+01:00) | end               |                      | 09
          start             | end (UTC+02:00)   |                      | 08
          start             | end_utc           | --zone Europe/Berlin | 10
          """)
  void anotherColumnHasItsHeadingsZoneOrThatOfTheRows(
      String start, String end, String options, String utc) {
    for (String text :
        Export.of(start + ";" + end + " ~ 2024-03-14 09:00;2024-03-14 10:00").forms()) {
      assertThat(read(text, Export.options(options)).column(end).get(0))
          .as(text)
          .hasToString("2024-03-14T" + utc + ":00:00Z");
    }
  }

  @Test
  void columnsThatOnlyLookLikeZonesAreNone() {
    Export.of("time;zone;offset;epoch ~ 2024-03-14 09:00;WEST;-3;1710406800")
        .hasTimes(null, "2024-03-14T09");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '# Timestamps are in UTC+10'                 | --zone +10:00              | 02
          All times are in Pacific Standard Time (PST) | --zone America/Los_Angeles | 20
          Alle Zeiten in MEZ                           | --zone Europe/Berlin       | 11
          Times are in UTC (the site is at UTC+10)     |                            | 12
          Export time: 2024-02-01 09:00 CET            |                            | 12
          MET mast time series                         |                            | 12
          Run times of the TEST rig at Central Station |                            | 12
          """)
  void aSentenceAboveTheHeaderMayNameTheZone(String title, String advice, String utc) {
    String text = title + "\nTime,x,y\n2024-01-15 12:00,1,2\n";
    if (advice != null) {
      assertThatThrownBy(() -> read(text)).hasMessageContaining(advice);
    }
    assertThat(times(read(text, Export.options(advice))))
        .containsExactly("2024-01-15T" + utc + ":00:00Z");
  }

  @Test
  void aZoneElsewhereInTheFileIsAskedAbout() {
    Export gauge = Export.of("datetime;tz_cd;x ~ 2024-07-15 12:00;EDT;1");
    gauge.isRefused(null, "--zone America/New_York");
    gauge.hasTimes("--zone America/New_York", "2024-07-15T16");
    for (String zone : new String[] {"Europe/Berlin", "W. Europe Standard Time"}) {
      assertThatThrownBy(() -> read("Time zone: " + zone + "\ntime,x,y\n2024-07-15 12:00,1,2\n"))
          .hasMessageContainingAll("--zone", "Europe/Berlin");
    }
  }
}
