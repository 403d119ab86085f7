package dev.tidetable.internal.format.json.file;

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

/** A JSON object for each row: one to a line, or else in one array. */
public record JsonFormat(String name, List<String> extensions, boolean isLines)
    implements TextFormat, FileFormat.Writable {
  public static final JsonFormat LINES = new JsonFormat("jsonl", List.of("jsonl", "ndjson"), true);
  public static final JsonFormat DOCUMENT = new JsonFormat("json", List.of("json"), false);

  /** The reader of documents takes lines too, so it gets whatever has no name to go by. */
  @Override
  public boolean recognises(String start) {
    String text = start.stripLeading();
    String rest = text.substring(Math.min(1, text.length())).stripLeading();
    return !isLines
        && (text.startsWith("{")
            || (text.startsWith("[") && (rest.isEmpty() || "{]".indexOf(rest.charAt(0)) >= 0)));
  }

  @Override
  public PieceReader reader(Reader text, String start, TextRequest request) throws IOException {
    return JsonFile.open(text, start, isLines, request.live(), request);
  }

  @Override
  public boolean mayBeBlank() {
    return isLines;
  }

  @Override
  public SinkWriter writer(OutputStream out, ZoneId zone, Destination to) {
    return new JsonWriter(out, zone, !isLines);
  }
}
