package dev.tidetable.internal.format.cells;

import dev.tidetable.internal.format.LocalZone;
import dev.tidetable.internal.format.lines.Request;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.options.ReadOptions;
import java.util.List;

/** Finds what a file says about the zone of its rows' times. */
public final class ZoneSearch {
  private ZoneSearch() {}

  /**
   * The zone of the times that name none.
   *
   * @param units what stands under the name of each column, if anything does
   * @param above what the lines above the header give as a time zone, or ""
   */
  public static LocalZone find(
      Sample sample, TimeColumns times, List<String> units, String above, Request request) {
    ReadOptions options = request.options();
    List<String> values = sample.values(times.time());
    for (int column : new int[] {times.clock(), times.time()}) {
      String unit = column >= 0 && column < units.size() ? " " + units.get(column) : "";
      String heading = column < 0 ? "" : (sample.name(column) + unit).strip();
      LocalZone named = LocalZone.namedIn(heading);
      if (named != null) {
        LocalZone zone = LocalZone.of(options, heading);
        if (!named.allows(zone)
            && !values.isEmpty()
            && new TimeProbe(options).isLocal(values.get(0))) {
          request
              .remarks()
              .notice(
                  "times are read in --zone "
                      + options.zone()
                      + ", not as "
                      + Grid.quoted(heading)
                      + " says");
        }
        return zone;
      }
    }
    boolean onlyDates =
        times.clock() < 0 && values.stream().allMatch(cell -> cell.indexOf(':') < 0);
    if (LocalZone.isGiven(options) || onlyDates) {
      return LocalZone.of(options, null);
    }
    int column = sample.first(i -> Names.isZone(sample.name(i)));
    for (String cell :
        column < 0 ? List.<String>of() : sample.values(column).stream().distinct().toList()) {
      LocalZone zone = LocalZone.mentioned(cell, "column " + Grid.quoted(sample.name(column)));
      if (zone.rival() != null) {
        return zone;
      }
    }
    return LocalZone.mentioned(above, "the top of the file");
  }
}
