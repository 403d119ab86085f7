package dev.tidetable.builtin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Row;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlarmTest {
  /** The readings are a second apart, and ? is a missing one. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          when=x>5                     | 1 9 9 1 1 9       | 1:true 3:false 5:true
          when=x>5                     | 1 1               | ''
          when=x>5 until=x<3           | 9 4 9 2 4 9       | 0:true 3:false 5:true
          when=x>5 hold=2s             | 9 9 1 9 9 9 9 1 9 | 5:true 7:false
          when=x>5 until=x<3 hold=2s   | 9 9 4 9 9 9 4 2 9 | 5:true 7:false
          when=x>5                     | ? 9 ? NaN 9 1     | 1:true 5:false
          when=x>5 until=!(x>3)        | 9 ? NaN 1         | 0:true 3:false
          when=x>5 hold=3s             | 9 ? NaN ? 9       | 4:true
          when=x>5 until=x>0           | 9 9 9 1           | 0:true 3:false
          when=x>5 until=ismissing(x)  | 9 1 ?             | 0:true 2:false
          when=isnan(x)                | 1 NaN NaN ? 1     | 1:true 4:false
          """)
  void changesAtTheseSeconds(String words, String readings, String expected) {
    Object[] cells =
        Stream.of(readings.split(" "))
            .map(text -> text.equals("?") ? null : Double.valueOf(text))
            .toArray();
    for (int rows : new int[] {1, 2, 100}) {
      List<String> changes = new ArrayList<>();
      for (Row row :
          Runs.run(Runs.function("alarm " + words), Runs.x(ColumnType.DOUBLE, cells), rows)) {
        changes.add(row.time().getEpochSecond() + ":" + row.get("alarm"));
      }
      assertThat(String.join(" ", changes)).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "alarm when=temp+1 | when: at position 5: this gives a number",
        "alarm when=temp>1 until=temp< | until: at position 6: a value is missing",
        "alarm when=temp>1 until=tmp<0 | did you mean \"temp\"",
        "alarm when=temp>1 then filter where=alam | did you mean \"alarm\""
      })
  void refusesAMistake(String steps, String message, @TempDir Path dir) {
    Jobs jobs = new Jobs(dir);
    Path input = jobs.file("in.csv", "timestamp,temp", "T1,0");
    assertThatThrownBy(() -> jobs.run(jobs.of(steps, input))).hasMessageContaining(message);
  }
}
