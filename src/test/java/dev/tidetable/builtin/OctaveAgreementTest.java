package dev.tidetable.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The expected values are those that src/test/resources/octave/reference.m wrote. */
class OctaveAgreementTest {
  private static final Map<String, List<Double>> ROWS = read("rows.tsv");
  private static final Timetable INPUT =
      Timetable.builder()
          .times(
              ROWS.get("t").stream()
                  .map(t -> TimeColumn.toInstant(t.longValue() * 1_000_000_000))
                  .toList())
          .column("x", Column.of(ColumnType.DOUBLE, ROWS.get("x")))
          .column("w", Column.of(ColumnType.LONG, ROWS.get("w")))
          .build();

  static Stream<String> rowWiseFunctions() {
    return ROWS.keySet().stream().skip(3);
  }

  @ParameterizedTest
  @MethodSource("rowWiseFunctions")
  void rowWise(String words) {
    String all = words.startsWith("map") ? words : words + " column=x as=y";
    assertAgrees(Runs.run(Runs.function(all), INPUT, 17).doubles("y"), ROWS.get(words));
  }

  @Test
  void stats() {
    Map<String, List<Double>> expected = read("stats.tsv");
    Timetable weighted = Runs.run(new Stats("x", "w"), INPUT, 40);
    assertAgrees(weighted.doubles("mean"), expected.remove("weighted"));
    Timetable plain = Runs.run(new Stats("x"), INPUT, 40);
    assertThat(plain.columnNames()).containsExactlyElementsOf(expected.keySet());
    expected.forEach((name, values) -> assertAgrees(plain.doubles(name), values));
  }

  @Test
  void spectrum() {
    Map<String, List<Double>> expected = read("spectrum.tsv");
    Timetable present = INPUT.where(row -> row.get("x") != null);
    List<Timetable> windows =
        expected.get("size").stream()
            .distinct()
            .map(size -> present.first(size.intValue()))
            .toList();
    Timetable spectra = Runs.run(new Spectrum("x", 50), windows);
    assertAgrees(spectra.doubles("frequency"), expected.get("frequency"));
    assertAgrees(spectra.doubles("amplitude"), expected.get("amplitude"));
  }

  private static void assertAgrees(DoubleColumn actual, List<Double> expected) {
    assertThat(actual.size()).isEqualTo(expected.size()).isPositive();
    for (int row = 0; row < actual.size(); row++) {
      if (expected.get(row) == null) {
        assertThat(actual.get(row)).as("row %d", row).isNull();
      } else {
        assertThat(actual.get(row)).as("row %d", row).isCloseTo(expected.get(row), within(1e-9));
      }
    }
  }

  private static Map<String, List<Double>> read(String file) {
    try (InputStream in = OctaveAgreementTest.class.getResourceAsStream("/octave/" + file)) {
      List<String[]> lines =
          new String(in.readAllBytes(), UTF_8).lines().map(line -> line.split("\t")).toList();
      Map<String, List<Double>> columns = new LinkedHashMap<>();
      Arrays.stream(lines.get(0)).forEach(name -> columns.put(name, new ArrayList<>()));
      for (String[] line : lines.subList(1, lines.size())) {
        for (int i = 0; i < line.length; i++) {
          columns.get(lines.get(0)[i]).add(line[i].equals("NaN") ? null : Double.valueOf(line[i]));
        }
      }
      return columns;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
