package dev.tidetable.internal.format.csv;

import dev.tidetable.internal.format.lines.ChunkReader;
import dev.tidetable.internal.format.lines.PieceReader;
import dev.tidetable.internal.format.lines.TextFormat;
import dev.tidetable.internal.format.lines.TextRequest;
import dev.tidetable.internal.spi.FileFormat;
import dev.tidetable.internal.spi.SinkWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.time.ZoneId;
import java.util.List;

/**
 * Cells between delimiters. {@code delimiter} is the one written; a reader finds the file's own.
 */
public record CsvFormat(String name, List<String> extensions, char delimiter)
    implements TextFormat, FileFormat.Writable {
  public static final CsvFormat CSV = new CsvFormat("csv", List.of("csv"), ',');
  public static final CsvFormat TSV = new CsvFormat("tsv", List.of("tsv", "tab"), '\t');

  @Override
  public PieceReader reader(Reader text, String start, TextRequest request) throws IOException {
    return new CsvFile(new ChunkReader(text, request.live()), request);
  }

  @Override
  public SinkWriter writer(OutputStream out, ZoneId zone, Destination to) {
    return new CsvWriter(out, delimiter, zone, to);
  }
}
