package dev.tidetable.internal.format.json;

import dev.tidetable.internal.io.ByteSink;
import dev.tidetable.internal.io.LosslessUtf8;
import dev.tidetable.internal.rows.GroupId;
import dev.tidetable.internal.spi.Origin;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.table.Timetable;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row as an event, with its time in the body, for when its own bytes are not at hand. */
public final class RowEvents {
  private RowEvents() {}

  /** {@code fallbackKey} serves a row that has no key of its own. */
  public static Rejected rejected(
      Origin origin, Timetable rows, int row, @Nullable String fallbackKey, String reason) {
    ByteSink body = new ByteSink();
    JsonEncoder.forRecord(ZoneOffset.UTC, Timetable.TIMESTAMP).encode(rows, row, body);
    Object own = rows.schema().has(Timetable.KEY) ? rows.column(Timetable.KEY).get(row) : null;
    Object key = own == null || "".equals(own) ? fallbackKey : own;
    return new Rejected(
        origin,
        rows.times().instant(row).toEpochMilli(),
        key == null ? null : LosslessUtf8.encode(GroupId.plain(GroupId.of(key))),
        body.toByteArray(),
        List.of(),
        reason);
  }
}
