package dev.tidetable.internal.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event, line or row that was set aside, with its bytes as they were.
 *
 * @param millis the record's timestamp, or -1
 */
public record Rejected(
    Origin origin,
    long millis,
    byte @Nullable [] key,
    byte @Nullable [] value,
    List<Header> headers,
    String reason) {
  /** One of the record's own headers. */
  public record Header(String name, byte @Nullable [] value) {}

  /** The origin and the reason in one line. */
  public String describe() {
    return origin + ": " + reason;
  }
}
