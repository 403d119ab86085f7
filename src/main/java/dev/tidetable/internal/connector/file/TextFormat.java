package dev.tidetable.internal.connector.file;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The forms in which a table is written. */
public enum TextFormat {
  /** Aligned columns, for people. */
  TABLE,
  CSV,
  TSV,
  /** A JSON object on each line. */
  JSONL,
  /** One JSON array of objects. */
  JSON;

  /** The format that a name's extension stands for, under any ".gz", or null. */
  public static @Nullable TextFormat ofFileName(String name) {
    return switch (extension(name)) {
      case "csv" -> CSV;
      case "tsv", "tab" -> TSV;
      case "jsonl", "ndjson" -> JSONL;
      case "json" -> JSON;
      default -> null;
    };
  }

  boolean isDelimited() {
    return this == CSV || this == TSV;
  }

  char delimiter() {
    return this == TSV ? '\t' : ',';
  }

  static String extension(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    String plain = isPacked(name) ? lower.substring(0, lower.length() - ".gz".length()) : lower;
    int dot = plain.lastIndexOf('.');
    return dot < 0 ? "" : plain.substring(dot + 1);
  }

  static boolean isPacked(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  /** The name in lower case, as {@code --format} takes it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
