package dev.tidetable.internal.io;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The small records that a run stores, as JSON. */
public final class StoredJson {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

  private StoredJson() {}

  public static byte[] write(Object record) {
    try {
      return JSON.writeValueAsBytes(record);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** {@code where} names the bytes' origin, for the message if they are damaged. */
  public static <T> T read(byte[] json, Class<T> type, String where) {
    try {
      return JSON.readValue(json, type);
    } catch (IOException e) {
      throw new DamagedState(where, "it is not the JSON that was stored");
    }
  }
}
