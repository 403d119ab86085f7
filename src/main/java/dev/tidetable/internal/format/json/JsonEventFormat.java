package dev.tidetable.internal.format.json;

import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.io.ByteSink;
import dev.tidetable.internal.spi.EventBytes;
import dev.tidetable.internal.spi.EventFormat;
import dev.tidetable.internal.spi.EventRows;
import dev.tidetable.internal.spi.RunTypes;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Events that are a JSON object, or an array of them. */
public record JsonEventFormat() implements EventFormat {
  @Override
  public Schema infer(ReadOptions options, Columns wanted, EventBytes sample) {
    return TypeSurvey.infer(options, wanted, Envelope.RECORD, inUtf8(sample, options.charset()));
  }

  @Override
  public List<String> fields(ReadOptions options, EventBytes sample) {
    return List.copyOf(
        TypeSurvey.votes(options, Envelope.RECORD, inUtf8(sample, options.charset())).keySet());
  }

  @Override
  public Decoder decoder(ReadOptions options, Columns wanted, RunTypes run) {
    Charset charset = options.charset();
    JsonDecoder json =
        new JsonDecoder(options, wanted, Envelope.RECORD, new TimeParser(options), run);
    return new Decoder() {
      @Override
      public EventRows decode(EventBytes events, long latest) {
        return json.decode(inUtf8(events, charset), latest);
      }

      @Override
      public EventRows decodeFirst(EventBytes events, long latest) {
        return json.decodeFirst(inUtf8(events, charset), latest);
      }
    };
  }

  @Override
  public Encoder encoder(ZoneId zone, @Nullable String timeField) {
    JsonEncoder json = JsonEncoder.forRecord(zone, timeField);
    ByteSink body = new ByteSink();
    return rows -> {
      json.bind(rows);
      return row -> {
        json.encode(rows, row, body.clear());
        return body.toByteArray();
      };
    };
  }

  private static EventBytes inUtf8(EventBytes events, Charset charset) {
    if (charset.equals(StandardCharsets.UTF_8)) {
      return events;
    }
    EventBytes recoded = new EventBytes(events.size());
    for (int event = 0; event < events.size(); event++) {
      byte[] utf8 = new String(events.bytes(event), charset).getBytes(StandardCharsets.UTF_8);
      recoded.add(utf8, 0, utf8.length, events.nanos(event));
    }
    return recoded;
  }
}
