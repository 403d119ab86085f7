package dev.tidetable.bench.peers;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The peers' events. Like Tidetable, a peer binds only the fields that it needs. */
final class Json {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .build();
  private static final ObjectReader ONE_FIELD = MAPPER.readerFor(OneField.class);
  private static final ObjectReader ALL_FIELDS = MAPPER.readerFor(AllFields.class);

  private Json() {}

  static long readR(byte[] event) {
    return Json.<OneField>read(ONE_FIELD, event).r;
  }

  static double readScore(byte[] event) {
    AllFields e = read(ALL_FIELDS, event);
    return e.r * e.volt + e.temp + e.hum + (e.ok ? e.rpm : 0) + e.site.length();
  }

  static byte[] writeSum(Number sum) {
    try {
      return MAPPER.writeValueAsBytes(new Sum(sum));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T> T read(ObjectReader reader, byte[] event) {
    try {
      return reader.readValue(event);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static class OneField {
    @JsonProperty("R")
    public long r;
  }

  static final class AllFields extends OneField {
    public double temp;
    public double hum;
    public double volt;
    public long rpm;
    public boolean ok;
    public String site = "";
  }

  record Sum(Number sum) {}
}
