package dev.tidetable.internal.format.scalar;

import dev.tidetable.internal.format.json.FittedColumn;
import dev.tidetable.internal.format.json.KnownTypes;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.io.TextCache;
import dev.tidetable.internal.spi.RunTypes;
import dev.tidetable.internal.spi.RunTypes.Decision;
import dev.tidetable.internal.spi.RunTypes.Question;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.options.KafkaType;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads records' keys, or values in one of Kafka's own serializers, into a column. */
public final class ScalarReader {
  private static final int CACHE_BITS = 18;
  private static final Pattern FIGURES =
      Pattern.compile("[-+]?\\d*+[.,]?\\d*+(?<=\\d|\\d\\.)([eE][-+]?\\d++)?");

  private final String name;
  private final KafkaType serializer;
  private final FittedColumn cells;
  private final TextCache texts = new TextCache(CACHE_BITS);
  private final KnownTypes run;
  private boolean seenBinary;
  private @Nullable Decision proposed;

  /** {@code name} is "key" or "value". Without a serializer, the bytes are text. */
  public ScalarReader(
      String name,
      @Nullable KafkaType serializer,
      ReadOptions read,
      Columns columns,
      RunTypes run) {
    this.run = new KnownTypes(run);
    this.name = name;
    this.serializer = serializer == null ? KafkaType.STRING : serializer;

    boolean typedBySchema = isText() && read.schema().has(name);
    ColumnType type = typedBySchema ? read.schema().type(name) : columnType();
    this.cells =
        new FittedColumn(
            name, type, columns.types(name), new TimeParser(read), need -> proposed = need);
  }

  private ColumnType columnType() {
    return switch (serializer) {
      case INT, LONG -> ColumnType.LONG;
      case DOUBLE, NUMBER -> ColumnType.DOUBLE;
      case STRING -> ColumnType.TEXT;
    };
  }

  private boolean isText() {
    return serializer == KafkaType.STRING || serializer == KafkaType.NUMBER;
  }

  public FittedColumn cells() {
    return cells;
  }

  /** Starts a batch of about this many rows. */
  public void start(int expectedRows) {
    run.catchUp();
    seenBinary = run.answer(Question.BINARY, name) != null;
    cells.follow(run);
    cells.start(expectedRows);
  }

  /** Adds a cell. No bytes are "" in a text column, and missing in any other. */
  public void add(byte @Nullable [] bytes) {
    addCell(bytes);
    if (proposed != null) {
      run.ask(proposed);
      proposed = null;
      cells.takeBack(cells.size() - 1);
      cells.follow(run);
      addCell(bytes);
    }
  }

  private void addCell(byte @Nullable [] bytes) {
    if (bytes == null) {
      if (cells.takesAnyText()) {
        cells.addText("");
      } else {
        cells.addMissing();
      }
    } else if (serializer == KafkaType.STRING) {
      cells.addText(texts.of(bytes));
    } else if (serializer == KafkaType.NUMBER) {
      cells.addText(new String(bytes, StandardCharsets.UTF_8).strip());
    } else if (serializer == KafkaType.INT) {
      cells.addLong(sized(bytes, Integer.BYTES).getInt());
    } else if (serializer == KafkaType.LONG) {
      cells.addLong(sized(bytes, Long.BYTES).getLong());
    } else {
      cells.addDouble(sized(bytes, Long.BYTES).getDouble());
    }
  }

  private ByteBuffer sized(byte[] bytes, int length) {
    if (isPrintable(bytes)) {
      refuseText(bytes, length);
    } else if (!seenBinary && bytes.length == length) {
      run.ask(new Decision(Question.BINARY, name, columnType()));
      seenBinary = true;
    }
    if (bytes.length != length) {
      throw new TidetableException(
          String.format(
              Locale.ROOT,
              "the %s has %d bytes, but --%s-type %s needs %d",
              name,
              bytes.length,
              name,
              serializer.name().toLowerCase(Locale.ROOT),
              length));
    }
    return ByteBuffer.wrap(bytes);
  }

  /**
   * Binary numbers are printable by chance: one int in 50, and one long or double in 3,000. One int
   * in 200,000 even spells a number, but of eight bytes next to none do.
   */
  private void refuseText(byte[] bytes, int length) {
    String text = new String(bytes, StandardCharsets.US_ASCII).strip();
    boolean figures = FIGURES.matcher(text).matches();
    boolean isText =
        switch (serializer) {
          case INT -> figures && !seenBinary;
          case DOUBLE -> figures || !(seenBinary || hasUsualSize(bytes));
          default -> figures || !seenBinary;
        };
    if (isText && (bytes.length == length || figures)) {
      throw new TidetableException(
          String.format(
              Locale.ROOT,
              "the %s is the text %s, not a binary %s; read it with --%s-type %s",
              name,
              Grid.quoted(text),
              serializer.name().toLowerCase(Locale.ROOT),
              name,
              FittedColumn.isNumber(text) && !name.equals(Timetable.KEY) ? "number" : "string"));
    }
  }

  /** Whether a double lies between about 1E-23 and 1E20. Text seldom starts with such a byte. */
  private static boolean hasUsualSize(byte[] bytes) {
    return bytes[0] >= ';' && bytes[0] <= 'C';
  }

  private static boolean isPrintable(byte[] bytes) {
    for (byte b : bytes) {
      if ((b < ' ' || b > '~') && b != '\r' && b != '\n') {
        return false;
      }
    }
    return bytes.length > 0;
  }
}
