package dev.tidetable.stream;

import dev.tidetable.internal.connector.file.FileEndpoint;
import dev.tidetable.internal.format.FileFormats;
import dev.tidetable.internal.spi.FileFormat;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.options.ReadOptions;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A CSV, TSV, JSON or JSON Lines file, packed with gzip or not. It is read in time order, however
 * it is sorted.
 */
public final class FileStream extends BaseStream<FileStream> {
  private final String location;
  private ReadOptions options = ReadOptions.DEFAULTS;
  private FileFormat.@Nullable Writable format;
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
    format = FileFormats.named(name);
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
