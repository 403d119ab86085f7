package dev.tidetable.internal.text;

import java.time.DateTimeException;
import java.time.ZoneId;

/** Time zones as people write them. */
public final class Zones {
  private Zones() {}

  /**
   * A region or an offset.
   *
   * @throws IllegalArgumentException with a message that starts with the quoted text
   */
  public static ZoneId parse(String text) {
    try {
      return ZoneId.of(text);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "\""
              + text
              + "\" is no zone; try "
              + Spelling.nearest(text, ZoneId.getAvailableZoneIds())
                  .orElse("Europe/Berlin, UTC or +02:00"),
          e);
    }
  }
}
