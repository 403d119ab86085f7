package dev.tidetable.internal.plot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.internal.plot.Line.Point;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.Timetable;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlotTest {
  private static final List<String> NONE = List.of();

  private static Timetable hourly(double... values) {
    return Timetable.builder()
        .every(Duration.ofHours(1), Instant.parse("2024-01-01T20:00:00Z"))
        .doubles("temp", values)
        .build();
  }

  private static Plot plot(List<String> columns, List<String> groupBy, Timetable... batches) {
    Plot plot = new Plot(columns, groupBy);
    List.of(batches).forEach(plot::add);
    return plot;
  }

  private static String svg(Plot plot, ZoneId zone) {
    return new String(plot.draw(ImageFormat.SVG, "title", zone, false), UTF_8);
  }

  @Test
  void tenMillionRowsAreThinnedWithoutLosingASpikeOrAGap() {
    Line line = new Line();
    for (int row = 0; row < 10_000_000; row++) {
      double spike = row % 1_000_000 == 777_777 ? row : row % 1_000_000 == 777_778 ? -row : row % 7;
      line.add(row * 1_000_000L, row >= 5_000_000 && row < 5_020_000 ? Double.NaN : spike);
    }
    List<Point> points = line.points();
    assertThat(points.size()).isBetween(2_000, 4 * Line.MOST_BUCKETS);
    for (long row = 777_777; row < 10_000_000; row += 1_000_000) {
      assertThat(points)
          .contains(new Point(row * 1_000_000, row), new Point((row + 1) * 1_000_000, -row - 1));
    }
    assertThat(
            points.stream()
                .filter(point -> Double.isNaN(point.value()))
                .map(point -> point.time() / 1_000_000))
        .isNotEmpty()
        .allMatch(row -> row >= 5_000_000 && row < 5_020_000);
  }

  @Test
  void theImageHasAGapWhereValuesAreMissing() throws IOException {
    Plot plot = plot(NONE, NONE, hourly(1, 2, Double.NaN, 2, 1, Double.NaN, 3, Double.NaN));
    BufferedImage image =
        ImageIO.read(
            new ByteArrayInputStream(plot.draw(ImageFormat.PNG, "", ZoneOffset.UTC, false)));
    StringBuilder inked = new StringBuilder();
    for (int x = 0; x < image.getWidth(); x++) {
      int column = x;
      boolean blue =
          IntStream.range(0, image.getHeight() - 60)
              .map(y -> image.getRGB(column, y))
              .anyMatch(rgb -> (rgb & 0xff) - (rgb >> 16 & 0xff) > 40);
      inked.append(blue ? '#' : ' ');
    }
    assertThat(inked.toString().strip())
        .as("two lines and a dot")
        .matches("#{100,} {200,}#{100,} {200,}#{2,5}");
  }

  @Test
  void labelsTheAxesInTheZone() {
    Plot plot = plot(NONE, NONE, hourly(1, 2, 3));
    assertThat(svg(plot, ZoneOffset.UTC)).contains(">temp<", "time (UTC), 2024-01-01<", ">21:00<");
    assertThat(svg(plot, ZoneId.of("Asia/Tokyo")))
        .contains("time (Asia/Tokyo), 2024-01-02<", ">06:00<");
  }

  @Test
  void ticksOverAFewDaysNameTheDay() {
    assertThat(svg(plot(NONE, NONE, hourly(new double[72])), ZoneOffset.UTC))
        .contains(">3 Jan 12:00<");
  }

  @Test
  void closeTicksHaveLabelsOfTheirOwn() {
    assertThat(svg(plot(NONE, NONE, hourly(1e-9, 1.004e-9)), ZoneOffset.UTC))
        .contains(">1.001E-9<", ">1.002E-9<");
    assertThat(svg(plot(NONE, NONE, hourly(1e9, 1e9 + 0.4)), ZoneOffset.UTC))
        .contains(">1,000,000,000.1<");
  }

  @Test
  void eachGroupHasALineAndItsNameStaysText() {
    Plot plot =
        plot(
            NONE,
            List.of("site", "unit"),
            hourly(1, 2)
                .with("site", TextColumn.of("<b>\u001b", null))
                .with("unit", LongColumn.of(1, 1)),
            hourly(3).with("site", TextColumn.of("<b>\u001b")).with("unit", DoubleColumn.of(1)));
    assertThat(plot.panels(false))
        .singleElement()
        .satisfies(panel -> assertThat(panel.series()).hasSize(2));
    assertThat(svg(plot, ZoneOffset.UTC))
        .contains("site=&lt;b&gt;\\u001b, unit=1", "site missing, unit=1");
  }

  @Test
  void columnsHaveAPanelEachUnlessOverlaid() {
    Plot plot =
        plot(
            NONE,
            NONE,
            hourly(1),
            hourly(1).with("rpm", LongColumn.of(900)).with("key", LongColumn.of(1)));
    assertThat(plot.panels(false)).extracting(Chart.Panel::label).containsExactly("temp", "rpm");
    assertThat(plot.panels(true)).extracting(Chart.Panel::label).containsExactly("temp, rpm");
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 1e-200, 1e200, -5, Double.NaN})
  void drawsASingleRowOfAnySize(double value) {
    assertThat(svg(plot(NONE, NONE, hourly(value)), ZoneOffset.UTC))
        .contains("milliseconds after 2024-01-01T20:00:00");
  }

  @Test
  void saysWhyThereIsNoPlot() {
    Timetable sites = hourly(1).with("site", TextColumn.of("oslo"));
    assertThatThrownBy(() -> plot(NONE, NONE).panels(false)).hasMessageContaining("no rows");
    assertThatThrownBy(() -> plot(List.of("tmep"), NONE, sites).panels(false))
        .hasMessageContaining("did you mean \"temp\"");
    assertThatThrownBy(() -> plot(List.of("site"), NONE, sites))
        .hasMessageContaining("\"site\" is text");
    assertThatThrownBy(() -> plot(NONE, NONE, sites.select("site")).panels(false))
        .hasMessageContaining("no column of numbers");
    Timetable many =
        hourly(new double[21]).with("id", LongColumn.of(LongStream.range(0, 21).toArray()));
    assertThatThrownBy(() -> plot(NONE, List.of("id"), many))
        .hasMessageContaining("limited to 20 groups");
  }

  @Test
  void decimalsAndQuotedNumbersArePlottedAsDoubles() {
    Timetable doubles = hourly(1.5, 4);
    Timetable quoted = doubles.with("temp", TextColumn.of("1.50", "4"));
    Timetable decimals = doubles.with("temp", quoted.decimals("temp"));
    assertThat(plot(NONE, NONE, decimals).panels(false))
        .isEqualTo(plot(List.of("temp"), NONE, quoted).panels(false))
        .isEqualTo(plot(NONE, NONE, doubles).panels(false));
  }
}
