package dev.tidetable.internal.format.lines;

import dev.tidetable.internal.format.time.DayClues;
import dev.tidetable.table.Timetable;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a part of a file gave. Its lines are counted from 0.
 *
 * @param badLines the rows that could not be read
 * @param repeats the rows whose local time occurs twice; they have the first of the two
 * @param assumedZone that of the times that name none, or null if there are none
 */
public record Piece(
    Timetable rows,
    List<BadLine> badLines,
    List<Repeat> repeats,
    DayClues clues,
    @Nullable ZoneId assumedZone) {
  /** A row that could not be read. It is not yet known where in the file its piece starts. */
  public record BadLine(long line, String text, String reason) {}

  /**
   * A row whose local time occurs twice, on either side of {@code change}.
   *
   * @param cells all that it has, read or not, since one may name its meter
   */
  public record Repeat(int row, long line, ZoneOffsetTransition change, List<String> cells) {}
}
