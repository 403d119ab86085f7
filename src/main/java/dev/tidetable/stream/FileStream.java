package dev.tidetable.stream;

import dev.tidetable.internal.connector.file.FileEndpoint;
import dev.tidetable.internal.connector.file.TextFormat;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.UsageException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A CSV, TSV, JSON or JSON Lines file, packed with gzip or not. It is read in time order, however
 * it is sorted.
 */
public final class FileStream extends BaseStream<FileStream> {
  private final String location;
  private ReadOptions options = ReadOptions.DEFAULTS;
  private @Nullable TextFormat format;
  private boolean appends = true;

  private FileStream(String location) {
    this.location = location;
  }

  /** A file, which need not exist until it is read. */
  public static FileStream of(Path file) {
    return new FileStream(file.toString());
  }

  /** A path, a glob to read such as {@code logs/*.csv}, or "-" for standard input and output. */
  public static FileStream of(String location) {
    return new FileStream(location);
  }

  /** Makes each write replace the file, instead of adding to it. */
  public FileStream replacing() {
    appends = false;
    return this;
  }

  /** Writes as table, csv, tsv, json or jsonl, whatever the file's name. */
  public FileStream format(String name) {
    List<String> known = Arrays.stream(TextFormat.values()).map(TextFormat::toString).toList();
    format =
        Arrays.stream(TextFormat.values())
            .filter(each -> each.toString().equalsIgnoreCase(name))
            .findFirst()
            .orElseThrow(
                () -> new UsageException("--format: " + Spelling.unknown("format", name, known)));
    return this;
  }

  @Override
  Sink sink() {
    return source();
  }

  @Override
  FileEndpoint source() {
    return new FileEndpoint(location, options, format, appends);
  }

  @Override
  FileStream self() {
    return this;
  }

  @Override
  void configure(ReadOptions newOptions) {
    options = newOptions;
  }
}
