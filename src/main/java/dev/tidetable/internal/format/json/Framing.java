package dev.tidetable.internal.format.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tidetable.internal.text.Grid;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** What other programs put in front of JSON, and what they send in its place. */
final class Framing {
  /** Schema Registry's prefix: a zero, then the schema's id in four bytes. */
  private static final int REGISTRY_PREFIX = 5;

  private static final int BYTE_ORDER_MARK = 3;

  private Framing() {}

  /** Where the JSON starts, after Schema Registry's prefix or a byte-order mark. */
  static int startOfJson(byte[] bytes, int from, int to) {
    if (from == to || bytes[from] > 0) {
      return from;
    }
    if (hasRegistryPrefix(bytes, from, to)) {
      return from + REGISTRY_PREFIX;
    }
    return startsWith(bytes, from, to, 0xEF, 0xBB, 0xBF) ? from + BYTE_ORDER_MARK : from;
  }

  static int skipSpace(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  /** Why an event could not be read: the format that it is really in, or else the failure. */
  static String explain(byte[] bytes, int from, int to, Exception failure) {
    String format = otherFormat(bytes, from, to);
    return format != null ? format : describe(failure);
  }

  /** A failure in the user's terms, without Jackson's advice on its own settings. */
  static String describe(Exception failure) {
    if (!(failure instanceof JsonProcessingException json)) {
      return String.valueOf(failure.getMessage());
    }
    String message = json.getOriginalMessage();
    if (json instanceof StreamConstraintsException) {
      return message.contains("nesting depth")
          ? "the nesting is past the limit of " + EventParser.MAX_DEPTH + " levels"
          : "past a limit: " + message.replaceFirst(", from `.*", ")");
    }
    if (message.startsWith("Unexpected end-of-input")) {
      return "not valid JSON: it is cut short";
    }
    if (message.startsWith("Invalid UTF-8")) {
      return "not valid JSON: " + message + "; name any other character set with --encoding";
    }
    return "not valid JSON: "
        + Grid.printable(message.replaceFirst("(?s)( \\(for \\w+ starting|: enable `).*", ""));
  }

  private static @Nullable String otherFormat(byte[] bytes, int from, int to) {
    if (startsWith(bytes, from, to, 0x1F, 0x8B)) {
      return "gzip data, not JSON; let Kafka's own compression.type do the compressing";
    }
    if (startsWith(bytes, from, to, 'O', 'b', 'j', 1) || startsWith(bytes, from, to, 0xC3, 1)) {
      return "Avro, not JSON; convert it to JSON first";
    }
    int start = skipSpace(bytes, startOfJson(bytes, from, to), to);
    boolean binary = isBinary(bytes, start, to);
    if (start < to
        && (bytes[start] == '{' || bytes[start] == '[')
        && looksLikeJson(bytes, start, to)) {
      return null;
    }
    int length = to - from;
    if ((length == Integer.BYTES || length == Long.BYTES) && isBinary(bytes, from, to)) {
      return length
          + " bytes of binary data, not JSON; read Kafka's own numbers with --value-type "
          + (length == Integer.BYTES ? "int" : "long or double")
          + ", and convert Avro or Protobuf to JSON first";
    }
    if (hasRegistryPrefix(bytes, from, to)) {
      return "Avro or Protobuf (Schema Registry id "
          + ByteBuffer.wrap(bytes).getInt(from + 1)
          + "), not JSON; convert it to JSON first";
    }
    return binary
        ? "binary data such as Avro or Protobuf, not JSON; convert it to JSON first"
        : null;
  }

  /** Binary formats can start with a bracket by chance, but seldom go on as JSON does. */
  private static boolean looksLikeJson(byte[] bytes, int bracket, int to) {
    int next = skipSpace(bytes, bracket + 1, to);
    return next == to || bytes[next] == '"' || bytes[next] == '{' || !isBinary(bytes, next, to);
  }

  private static boolean isBinary(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at++) {
      if (bytes[at] >= 0 && bytes[at] < ' ' && !isSpace(bytes[at])) {
        return true;
      }
    }
    return false;
  }

  private static boolean isSpace(byte unit) {
    return unit == ' ' || unit == '\n' || unit == '\r' || unit == '\t';
  }

  private static boolean hasRegistryPrefix(byte[] bytes, int from, int to) {
    return to - from > REGISTRY_PREFIX && bytes[from] == 0;
  }

  private static boolean startsWith(byte[] bytes, int from, int to, int... magic) {
    boolean same = to - from >= magic.length;
    for (int i = 0; same && i < magic.length; i++) {
      same = bytes[from + i] == (byte) magic[i];
    }
    return same;
  }
}
