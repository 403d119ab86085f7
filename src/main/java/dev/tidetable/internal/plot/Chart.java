package dev.tidetable.internal.plot;

import dev.tidetable.internal.plot.Line.Point;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.table.TidetableException;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Rectangle2D;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.time.ZoneId;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.LegendItem;
import org.jfree.chart.LegendItemCollection;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.CombinedDomainXYPlot;
import org.jfree.chart.plot.SeriesRenderingOrder;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.data.xy.DefaultXYDataset;

/** Lays out panels of lines above each other, on one time axis and with one legend. */
final class Chart {
  record Series(String label, List<Point> points) {}

  record Panel(String label, List<Series> series) {}

  static final int MOST_LINES = 20;

  private static final int[] COLORS = {
    0x1f6fb4, 0xe8710a, 0x2a9147, 0xcf2e3c, 0x8456b8, 0x85533f, 0xd95fb0, 0x5f6368, 0xa3a115,
    0x12a9bd
  };
  private static final int LONGEST_LABEL = 60;
  private static final Color GRID = new Color(0xe2e2e2);
  private static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 14);

  private final TimeAxis time;
  private final Map<String, Color> colors = new LinkedHashMap<>();

  private Chart(TimeAxis time) {
    this.time = time;
  }

  static Dimension sizeFor(int panels) {
    return new Dimension(1200, Math.max(500, 140 + 190 * panels));
  }

  static JFreeChart of(String title, List<Panel> panels, ZoneId zone) {
    var times =
        panels.stream()
            .flatMap(panel -> panel.series.stream())
            .flatMap(series -> series.points.stream())
            .mapToLong(Point::time)
            .summaryStatistics();
    return new Chart(new TimeAxis(times.getMin(), times.getMax(), zone)).layOut(title, panels);
  }

  private JFreeChart layOut(String title, List<Panel> panels) {
    CombinedDomainXYPlot stack = new CombinedDomainXYPlot(styled(time.axis()));
    stack.setGap(16);
    panels.forEach(panel -> stack.add(plot(panel)));
    LegendItemCollection legend = new LegendItemCollection();
    colors.forEach((label, color) ->
        legend.add(
            new LegendItem(
                shown(label), null, null, null, new Rectangle2D.Double(-9, -2, 18, 4), color)));
    stack.setFixedLegendItems(legend);
    JFreeChart chart = new JFreeChart(shown(title), TEXT.deriveFont(Font.BOLD, 16), stack, true);
    chart.setBackgroundPaint(Color.WHITE);
    chart.setPadding(new RectangleInsets(8, 4, 4, 40));
    chart.getLegend().setItemFont(TEXT);
    chart.getLegend().setItemLabelPadding(new RectangleInsets(2, 6, 2, 18));
    return chart;
  }

  private XYPlot plot(Panel panel) {
    DefaultXYDataset data = new DefaultXYDataset();
    XYLineAndShapeRenderer renderer = new DotsWhereAlone(data);
    DoubleSummaryStatistics range = new DoubleSummaryStatistics();
    for (Series series : panel.series) {
      double[] x = series.points.stream().mapToDouble(point -> time.place(point.time())).toArray();
      double[] y = series.points.stream().mapToDouble(Point::value).toArray();
      series.points.stream().mapToDouble(Point::value).filter(Double::isFinite).forEach(range);
      int index = data.getSeriesCount();
      data.addSeries(index, new double[][] {x, y});
      renderer.setSeriesPaint(index, color(series.label));
      renderer.setSeriesShape(index, new Ellipse2D.Double(-1.5, -1.5, 3, 3));
      renderer.setSeriesStroke(
          index, new BasicStroke(1.3f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
    }
    XYPlot plot = new XYPlot(data, null, styled(valueAxis(panel.label, range)), renderer);
    plot.setSeriesRenderingOrder(SeriesRenderingOrder.FORWARD);
    plot.setDomainGridlinePaint(GRID);
    plot.setRangeGridlinePaint(GRID);
    plot.setDomainGridlineStroke(new BasicStroke(1));
    plot.setRangeGridlineStroke(new BasicStroke(1));
    return plot;
  }

  /** Ten colours, then the same ten lighter. */
  private Color color(String label) {
    int index = colors.size();
    int rgb = COLORS[index % COLORS.length];
    Color next = new Color(index < COLORS.length ? rgb : ((rgb & 0xfefefe) >> 1) + 0x808080);
    return colors.computeIfAbsent(label, unused -> next);
  }

  private static NumberAxis valueAxis(String label, DoubleSummaryStatistics range) {
    double least = range.getCount() == 0 ? 0 : range.getMin();
    double greatest = range.getCount() == 0 ? 0 : range.getMax();
    double size = Math.max(Math.abs(least), Math.abs(greatest));
    if (size > 1e300) {
      throw new TidetableException(label + " has values past the limit of 1e300 for a plot");
    }
    boolean flat = greatest - least <= Math.max(size * 1e-13, 1e-290);
    double margin = flat ? Math.max(size / 10, size < 1e-290 ? 1 : 0) : (greatest - least) / 20;
    NumberAxis axis = new NumberAxis(shown(label));
    axis.setRange(least - margin, greatest + margin);
    axis.setNumberFormatOverride(tickFormat(size + margin));
    return axis;
  }

  /** As many digits as a double is sure of. The library's own would print close ticks alike. */
  private static NumberFormat tickFormat(double size) {
    int wholeDigits = (int) Math.floor(Math.log10(size)) + 1;
    String pattern =
        wholeDigits < -2 || wholeDigits > 12
            ? "0." + "#".repeat(14) + "E0"
            : "#,##0." + "#".repeat(15 - wholeDigits);
    return new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT));
  }

  private static ValueAxis styled(ValueAxis axis) {
    axis.setLabelFont(TEXT);
    axis.setTickLabelFont(TEXT.deriveFont(12f));
    // The library spaces ticks by the room that their labels take.
    axis.setTickLabelInsets(new RectangleInsets(5, 8, 5, 8));
    return axis;
  }

  private static String shown(String text) {
    String safe = Grid.printable(text);
    return safe.codePointCount(0, safe.length()) <= LONGEST_LABEL
        ? safe
        : safe.substring(0, safe.offsetByCodePoints(0, LONGEST_LABEL)) + "…";
  }

  /** A value between two gaps has no line through it, so it gets a dot. */
  private static final class DotsWhereAlone extends XYLineAndShapeRenderer {
    private static final long serialVersionUID = 1;

    private final DefaultXYDataset data;

    DotsWhereAlone(DefaultXYDataset data) {
      this.data = data;
      setDrawSeriesLineAsPath(true);
    }

    @Override
    public boolean getItemShapeVisible(int series, int item) {
      return isGap(series, item - 1) && isGap(series, item + 1);
    }

    private boolean isGap(int series, int item) {
      return item < 0
          || item >= data.getItemCount(series)
          || Double.isNaN(data.getYValue(series, item));
    }
  }
}
