package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.format.FileFormats;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.spi.FileFormat.Destination;
import dev.tidetable.internal.spi.Progress;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Whole inputs and outputs in one call. */
final class Reading {
  private Reading() {}

  static Timetable read(String text) {
    return read(text, ReadOptions.DEFAULTS);
  }

  static Timetable read(String text, ReadOptions options) {
    return read(text, options, Columns.all(), null);
  }

  static Timetable read(String text, Columns columns) {
    return read(text, ReadOptions.DEFAULTS, columns, null);
  }

  static Timetable read(
      String text, ReadOptions options, Columns columns, Consumer<Rejected> rejected) {
    return read(text.getBytes(StandardCharsets.UTF_8), options, columns, rejected);
  }

  static Timetable read(
      byte[] bytes, ReadOptions options, Columns columns, Consumer<Rejected> rejected) {
    InputStream in = new ByteArrayInputStream(bytes);
    return drain(FileInput.open("-", in, options, columns, rejected, Progress.NONE));
  }

  static Timetable readFile(Object location, ReadOptions options) {
    InputStream none = InputStream.nullInputStream();
    return drain(
        FileInput.open(location.toString(), none, options, Columns.all(), null, Progress.NONE));
  }

  static Timetable drain(FileInput input) {
    try (input) {
      List<Timetable> tables = new ArrayList<>();
      tables.add(Timetable.empty().conform(input.schema()));
      for (Batch batch = input.next(); batch != null; batch = input.next()) {
        tables.add(batch.rows());
      }
      return Timetable.concat(tables);
    }
  }

  static String print(Timetable table, String format) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (SinkWriter out =
        FileFormats.named(format).writer(bytes, ZoneOffset.UTC, Destination.PIPE)) {
      out.write(table);
      out.commit();
    }
    return bytes.toString(StandardCharsets.UTF_8);
  }

  /** Rows at these times, with no columns. */
  static Timetable at(String... times) {
    Instant[] instants = Stream.of(times).map(Instant::parse).toArray(Instant[]::new);
    return Timetable.of(TimeColumn.of(instants), Schema.EMPTY, List.of());
  }

  static List<String> times(Timetable table) {
    return table.times().toList().stream().map(String::valueOf).toList();
  }
}
