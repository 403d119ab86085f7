package dev.tidetable.internal.spi;

import dev.tidetable.internal.io.LosslessUtf8;
import dev.tidetable.internal.text.Amounts;
import dev.tidetable.table.Timetable;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The row of text for what was set aside. It stays within the limit on a line, or one event would
 * leave a file that can be neither read nor appended to.
 */
final class RejectedRows {
  private static final int KEY_ROOM = 1 << 19;
  private static final int EVENT_ROOM = Source.MAX_EVENT_BYTES - 2 * KEY_ROOM;

  /** The longest that a byte is spelt, as an escape in JSON. */
  private static final int ESCAPE_BYTES = 6;

  private RejectedRows() {}

  static Timetable of(Rejected event) {
    byte[] key = Objects.requireNonNullElse(event.key(), new byte[0]);
    byte[] value = Objects.requireNonNullElse(event.value(), new byte[0]);
    byte[] keptKey = first(key, KEY_ROOM);
    byte[] keptValue = first(value, EVENT_ROOM);
    long size = (long) key.length + value.length;
    String cut =
        keptKey.length + keptValue.length < size
            ? "; cut from " + Amounts.of(size, "byte") + " to fit a line"
            : "";
    Map<String, @Nullable Object> cells = new LinkedHashMap<>();
    cells.put("origin", event.origin().toString());
    cells.put("reason", event.reason() + cut);
    cells.put("event", event.value() == null ? null : LosslessUtf8.decode(keptValue));
    // A line of a file has no key.
    if (!event.origin().isLine()) {
      cells.put(Timetable.KEY, LosslessUtf8.decode(keptKey));
    }
    return Timetable.builder().row(Instant.now(), cells).build();
  }

  /** As many of the bytes as take no more than {@code room} in any text format. */
  private static byte[] first(byte[] bytes, int room) {
    int spelt = 0;
    for (int at = 0; at < bytes.length; at++) {
      byte next = bytes[at];
      spelt += next < ' ' || next > '~' ? ESCAPE_BYTES : next == '"' || next == '\\' ? 2 : 1;
      if (spelt > room) {
        return Arrays.copyOf(bytes, at);
      }
    }
    return bytes;
  }
}
