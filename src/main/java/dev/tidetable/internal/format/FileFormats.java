package dev.tidetable.internal.format;

import dev.tidetable.internal.format.csv.CsvFormat;
import dev.tidetable.internal.format.json.file.JsonFormat;
import dev.tidetable.internal.format.lines.TextFormat;
import dev.tidetable.internal.format.table.TableFormat;
import dev.tidetable.internal.spi.FileFormat;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The formats of files, and the choice among them. */
public final class FileFormats {
  /** For a file whose name and start show no other, and for a pipe. */
  public static final CsvFormat DEFAULT = CsvFormat.CSV;

  public static final FileFormat.Writable FOR_TERMINAL = new TableFormat();

  /** A new format is one more line here. */
  public static final List<FileFormat> ALL =
      List.of(
          FOR_TERMINAL, // In the order of the help.
          CsvFormat.CSV,
          CsvFormat.TSV,
          JsonFormat.LINES,
          JsonFormat.DOCUMENT);

  /**
   * Extensions under which the default would be a surprise. One that is registered is not asked.
   */
  private static final Set<String> NOT_TEXT =
      Set.of(
          "db", "duckdb", "parquet", "xlsx", "xls", "ods", "avro", "arrow", "mat", "zip", "zst",
          "bz2", "xz");

  private FileFormats() {}

  /** What {@code --format} takes. */
  public static List<String> writableNames() {
    return writable().stream().map(FileFormat::name).toList();
  }

  /** The format that {@code --format} names. */
  public static FileFormat.Writable named(String name) {
    for (FileFormat.Writable format : writable()) {
      if (format.name().equalsIgnoreCase(name)) {
        return format;
      }
    }
    throw new UsageException("--format: " + Spelling.unknown("format", name, writableNames()));
  }

  /** The format that a name's extension stands for, under any ".gz", or null. */
  public static @Nullable FileFormat ofFileName(String name) {
    String extension = extension(name);
    for (FileFormat format : ALL) {
      if (format.extensions().contains(extension)) {
        return format;
      }
    }
    return null;
  }

  /** Whether a file of this name is written with gzip. */
  public static boolean isPacked(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  /** The format in which a file of this name is written, unless another is asked for. */
  public static FileFormat.Writable toWrite(String name) {
    FileFormat format = ofFileName(name);
    if (format instanceof FileFormat.Writable writable) {
      return writable;
    }
    if (format == null && !NOT_TEXT.contains(extension(name))) {
      return DEFAULT;
    }
    List<String> endings =
        writable().stream().flatMap(each -> each.extensions().stream().limit(1)).toList();
    throw new UsageException(
        "cannot write %s in that format; end its name in .%s or .%s"
            .formatted(
                name,
                String.join(", .", endings.subList(0, endings.size() - 1)),
                endings.getLast()));
  }

  /** The binary format that a file's first bytes show, or else its name; null if it may be text. */
  public static FileFormat.@Nullable Binary toReadBytes(String name, byte[] start) {
    for (FileFormat format : ALL) {
      if (format instanceof FileFormat.Binary binary && binary.recognises(start)) {
        return binary;
      }
    }
    return ofFileName(name) instanceof FileFormat.Binary binary ? binary : null;
  }

  /** The format that a text's name shows, or else its first line. */
  public static TextFormat toReadText(String name, String start) {
    if (ofFileName(name) instanceof TextFormat text) {
      return text;
    }
    for (FileFormat format : ALL) {
      if (format instanceof TextFormat text && text.recognises(start)) {
        return text;
      }
    }
    return DEFAULT;
  }

  /** Refuses by name what is known, but has no reader here. */
  public static void refuseForeign(String start) {
    if (start.startsWith("PK\3\4") || start.startsWith("PAR1\25")) {
      String kind = start.startsWith("PK") ? "a spreadsheet or zip archive" : "a Parquet file";
      throw new TidetableException("it is " + kind + "; save it as CSV or JSON Lines");
    }
  }

  private static List<FileFormat.Writable> writable() {
    List<FileFormat.Writable> formats = new ArrayList<>();
    for (FileFormat format : ALL) {
      if (format instanceof FileFormat.Writable writable) {
        formats.add(writable);
      }
    }
    return formats;
  }

  private static String extension(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    String plain = isPacked(name) ? lower.substring(0, lower.length() - ".gz".length()) : lower;
    int dot = plain.lastIndexOf('.');
    return dot < 0 ? "" : plain.substring(dot + 1);
  }
}
