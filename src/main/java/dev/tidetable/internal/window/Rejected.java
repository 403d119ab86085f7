package dev.tidetable.internal.window;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event or line that was set aside, with its bytes as they were.
 *
 * @param source the topic or file
 * @param partition -1 for a file
 * @param offset for a file, the line; -1 for a result, whose source is the output that refused it
 * @param millis the record's timestamp, or -1
 */
public record Rejected(
    String source,
    int partition,
    long offset,
    long millis,
    byte @Nullable [] key,
    byte @Nullable [] value,
    List<Header> headers,
    String reason) {
  /** One of the record's own headers. */
  public record Header(String name, byte @Nullable [] value) {}

  public String origin() {
    if (offset < 0) {
      return "a result for " + source;
    }
    return partition < 0
        ? source + ", line " + offset
        : source + ", partition " + partition + ", offset " + offset;
  }

  /** The origin and the reason in one line. */
  public String describe() {
    return origin() + ": " + reason;
  }
}
