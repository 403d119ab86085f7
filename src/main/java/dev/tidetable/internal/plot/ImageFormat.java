package dev.tidetable.internal.plot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.Rectangle;
import java.awt.font.FontRenderContext;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Locale;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGraphics2D;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;

/** The kinds of file that a plot can be. */
public enum ImageFormat {
  PNG,
  SVG;

  /** The format that a file's extension names. */
  public static ImageFormat of(Path file) {
    for (ImageFormat format : values()) {
      if (file.toString().toUpperCase(Locale.ROOT).endsWith("." + format.name())) {
        return format;
      }
    }
    throw new UsageException("the plot " + file + " has to end in .png or .svg");
  }

  /** A slim system image has no fonts, and Java then fails deep inside the drawing. */
  static void requireFonts() {
    try {
      new Font(Font.SANS_SERIF, Font.PLAIN, 12)
          .getStringBounds("0", new FontRenderContext(null, false, false));
    } catch (RuntimeException | LinkageError | InternalError e) {
      throw new TidetableException(
          "cannot draw text, since Java finds no fonts; install fontconfig and a font (in Debian:"
              + " fonts-dejavu-core)",
          e);
    }
  }

  byte[] encode(JFreeChart chart, Dimension size) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      if (this == PNG) {
        ChartUtils.writeChartAsPNG(bytes, chart, size.width, size.height);
      } else {
        var canvas =
            new SVGGraphics2D(
                DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument());
        canvas.setSVGCanvasSize(size);
        chart.draw(canvas, new Rectangle(size));
        canvas.stream(new OutputStreamWriter(bytes, UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (ParserConfigurationException e) {
      throw new IllegalStateException(e);
    }
    return bytes.toByteArray();
  }
}
