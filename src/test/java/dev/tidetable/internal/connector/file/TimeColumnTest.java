package dev.tidetable.internal.connector.file;

import static dev.tidetable.internal.connector.file.Reading.read;
import static dev.tidetable.internal.connector.file.Reading.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which columns have the rows' times. */
class TimeColumnTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Date;Start;End;kWh ~ 2024-03-14;08:00;08:30;1 ~ 2024-03-14;08:30;09:00;2 ~ 2024-03-14;09:00;09:30;4 | 2024-03-14T08 2024-03-14T08:30 2024-03-14T09
          Date;Start;End;kWh ~ 2024-03-14;08:00;08:30;1              | 2024-03-14T08
          Datum;Von;Bis ~ 14.03.2024;08:00;08:15 ~ 14.03.2024;08:15;08:30 | 2024-03-14T08 2024-03-14T08:15
          TYPE;DATE;START TIME;END TIME ~ gas;2024-03-14;08:00;08:59 | 2024-03-14T08
          Start Date;Start Time;End Date;End Time ~ 2024-03-14;23:30;2024-03-15;00:00 ~ 2024-03-15;00:00;2024-03-15;00:30 | 2024-03-14T23:30 2024-03-15
          Date;Slot ~ 2024-03-14;08:00 ~ 2024-03-14;09:00 ~ 2024-03-14;10:00 | 2024-03-14T08 2024-03-14T09 2024-03-14T10
          Date;Time ~ 2024-03-14 00:00:00;08:00 ~ 2024-03-14 00:00:00;09:00  | 2024-03-14T08 2024-03-14T09
          Date;Time ~ 2024-03-14;08:00-08:30 ~ 2024-03-14;08:30-09:00 | 2024-03-14T08 2024-03-14T08:30
          Date;Time;m ~ 2024-03-14;08:00-08:30;a ~ 2024-03-14;08:00-08:30;b | 2024-03-14T08 2024-03-14T08
          time;x ~ 2024-03-14T04:00-05:00;1                           | 2024-03-14T09
          Date;Sunrise ~ 2024-03-14;06:31 ~ 2024-03-15;06:29          | 2024-03-14 2024-03-15
          Date;Time ~ 2024-03-14;22:00 ~ 2024-03-14;23:00 ~ 2024-03-14;00:00 ~ 2024-03-15;01:00 | 2024-03-14T22 2024-03-14T23 2024-03-15 2024-03-15T01
          time;x ~ 3/14/2024 10:00 PM;1 ~ 3/14/2024 11:00 PM;1 ~ 3/14/2024 12:00 AM;1 | 2024-03-14T22 2024-03-14T23 2024-03-15
          time;x ~ 2024-03-14 01:00;1 ~ 2024-03-14 02:00;1 ~ 2024-03-14 03:00;1 ~ 2024-03-14 00:00;1 | 2024-03-14 2024-03-14T01 2024-03-14T02 2024-03-14T03
          """)
  void aClockGoesWithItsDate(String table, String times) {
    Export.of(table).hasTimes(null, times);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          exported;time ~ 2024-04-01 09:00;2024-03-14 08:00                  | 2024-03-14T08
          exported;ts ~ 2024-04-01 09:00;1710403200 ~ 2024-04-01 09:00;1710406800 | 2024-03-14T08 2024-03-14T09
          from;read ~ 2024-03-01;2024-03-14 08:00 ~ 2024-03-01;2024-03-14 09:00 ~ 2024-03-01;2024-03-14 10:00 | 2024-03-14T08 2024-03-14T09 2024-03-14T10
          billed;read ~ 01/01/2024;01/12/2024 ~ 01/01/2024;01/13/2024 ~ 01/01/2024;01/14/2024 | 2024-01-12 2024-01-13 2024-01-14
          day;traded ~ 2024-03-14;2024-03-14 08:00 ~ 2024-03-14;2024-03-14 08:07  | 2024-03-14T08 2024-03-14T08:07
          received;time ~ 2024-03-14 08:01;2024-03-14 08:00 ~ 2024-03-14 10:02;2024-03-14 09:00 ~ 2024-03-14 10:03;2024-03-14 10:00 | 2024-03-14T08 2024-03-14T09 2024-03-14T10
          start;end ~ 2024-03-14 08:00;2024-03-14 09:00 ~ 2024-03-14 09:00;2024-03-14 10:00 | 2024-03-14T08 2024-03-14T09
          time;stored ~ 2024-03-14 08:00;2024-03-14 08:01 ~ 2024-03-14 08:00;2024-03-14 08:02 | 2024-03-14T08 2024-03-14T08
          """)
  void aColumnThatTellsTheRowsApartWins(String table, String times) {
    Export.of(table).hasTimes(null, times);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Date;End ~ 2024-03-14;08:30 ~ 2024-03-14;09:00 | --time Date,End | | 2024-03-14T08:30 2024-03-14T09
          Date;Hour ~ 2024-03-14;23 ~ 2024-03-14;24      | --time Date,Hour | | 2024-03-14T23 2024-03-15
          Date;Time ~ 20240314;830 ~ 20240314;1000       | --time Date,Time | | 2024-03-14T08:30 2024-03-14T10
          Date;Time ~ 14.3.2024;08.30 ~ 14.3.2024;09.00  | --time Date,Time | --time-format 'd.M.yyyy HH.mm' | 2024-03-14T08:30 2024-03-14T09
          Date;Time ~ 2024-03-14;0830                    | --time Date,Time | | 2024-03-14T08:30
          Date;Time ~ 2024-03-14;0.354167 ~ 2024-03-14;0.5 | --time Date,Time | | 2024-03-14T08:30 2024-03-14T12
          Date;Time ~ 45365;0.25 ~ 45365;0.5             | --time-format excel | | 2024-03-14T06 2024-03-14T12
          Date;Time;Half ~ 2024-03-14;1:00;PM            | --time Date,Time | | 2024-03-14T01
          Date;Period ~ 2024-03-14;1 ~ 2024-03-14;2      | --time Date | | 2024-03-14 2024-03-14
          Date;Slot ~ 2024-03-14;1 ~ 2024-03-14;2        | --time Date | | 2024-03-14 2024-03-14
          Datum;Viertelstunde ~ 14.03.2024;1 ~ 14.03.2024;2 | --time Datum | | 2024-03-14 2024-03-14
          Date;Interval ~ 2024-03-14;0000 ~ 2024-03-14;0015 | --time Date,Interval | | 2024-03-14 2024-03-14T00:15
          Date;x ~ 2024-03-14;0 ~ 2024-03-14;30 ~ 2024-03-14;100 ~ 2024-03-14;130 ~ 2024-03-14;200 ~ 2024-03-14;230 | --time Date,x | | 2024-03-14 2024-03-14T00:30 2024-03-14T01 2024-03-14T01:30 2024-03-14T02 2024-03-14T02:30
          Date;Lap ~ 2024-03-14;01:31 ~ 2024-03-14;01:29 | --time Date | | 2024-03-14 2024-03-14
          Date;Hour;Minute ~ 2024-03-14;8;30 ~ 2024-03-14;9;0 | --time Date | | 2024-03-14 2024-03-14
          Date;Minute;Hour ~ 2024-03-14;0;8 ~ 2024-03-14;30;8 | --time Date | | 2024-03-14 2024-03-14
          made;read at ~ 2024-04-01;2024-03-14 08:00 ~ 2024-04-01;2024-03-14 09:10 | --time 'read at' | | 2024-03-14T08 2024-03-14T09:10
          fitted;read ~ 2020-01-01;2024-03-14 ~ 2021-01-01;2024-03-15 ~ 2020-01-01;2024-03-19 | --time read | | 2024-03-14 2024-03-15 2024-03-19
          """)
  void whereNothingSettlesItTheOptionThatIsNamedWorks(
      String table, String advice, String more, String times) {
    Export.of(table).isRefused(null, advice);
    Export.of(table).hasTimes(advice + " " + more, times);
  }

  @ParameterizedTest
  @ValueSource(ints = {40, 100, 600})
  void theDayOnWhichEachMeterWasInstalledIsNotTheRowsTime(int meters) {
    StringBuilder rows = new StringBuilder();
    StringBuilder swapped = new StringBuilder("reading_date,installed\n");
    for (int day = 10; day < 20; day++) {
      for (int meter = 0; meter < meters; meter++) {
        LocalDate installed = LocalDate.of(2019, 1, 1).plusDays(meter * 37L % 900);
        rows.append(installed + ",2024-03-" + day + "\n");
        swapped.append("2024-03-" + day + "," + installed + "\n");
      }
    }
    assertThat(times(read("installed,timestamp\n" + rows))).allMatch(t -> t.startsWith("2024"));
    if (meters <= 100) {
      assertThat(times(read(swapped.toString()))).allMatch(t -> t.startsWith("2024"));
      String text = "installed,reading_date\n" + rows;
      assertThatThrownBy(() -> read(text)).hasMessageContaining("--time reading_date");
      assertThat(times(read(text, Export.options("--time reading_date"))))
          .allMatch(t -> t.startsWith("2024"));
    }
  }

  @Test
  void theRangeOfAnInfluxQueryIsNotItsRowsTime() {
    String range = ",,0,2024-01-01T00:00:00Z,2024-01-02T00:00:00Z,2024-01-01T";
    String head =
        """
        #group,false,false,true,true,false,false,true
        #datatype,string,long,dateTime:RFC3339,dateTime:RFC3339,dateTime:RFC3339,double,string
        #default,_result,,,,,,
        ,result,table,_start,_stop,_time,_value,_field
        """;
    String one = head + range + "08:00:00Z,1.5,temp\n";
    assertThat(times(read(one))).containsExactly("2024-01-01T08:00:00Z");
    Timetable rows =
        read(one + range + "09:00:00Z,2.5,temp\n\n" + head + range + "10:00:00Z,4.0,rh\n");
    assertThat(times(rows))
        .containsExactly("2024-01-01T08:00:00Z", "2024-01-01T09:00:00Z", "2024-01-01T10:00:00Z");
    assertThat(rows.column("_value").toList()).containsExactly(1.5, 2.5, 4.0);
  }

  @Test
  void filesWithOneHeaderHaveTheirTimesInOnePlace(@TempDir Path dir) throws IOException {
    String row = "2024-04-01 09:00,2024-03-%d 08:00\n";
    Files.writeString(dir.resolve("a.csv"), "made,read\n" + row.repeat(3).formatted(11, 12, 13));
    Files.writeString(dir.resolve("b.csv"), "made,read\n" + row.formatted(14));
    String glob = dir + "/*.csv";
    assertThatThrownBy(() -> Reading.readFile(glob, ReadOptions.DEFAULTS))
        .hasMessageContainingAll("b.csv", "--time read");
    assertThat(times(Reading.readFile(glob, Export.options("--time read"))))
        .hasSize(4)
        .endsWith("2024-03-14T08:00:00Z");
  }

  @Test
  void rowsAboveALongerHeaderAreNotSkippedAsATitle() {
    String early = "time,a\n" + "2024-01-01 08:00,1\n".repeat(2);
    String late = "2024-01-02 08:00,1,2\n".repeat(30);
    assertThatThrownBy(() -> read(early + "time,a,b\n" + late))
        .hasMessageContaining("the columns change at line 4");
    assertThatThrownBy(() -> read(early + late)).hasMessageContaining("cells");
  }
}
