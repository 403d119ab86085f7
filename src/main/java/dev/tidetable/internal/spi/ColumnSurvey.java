package dev.tidetable.internal.spi;

import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What a stream's rows have shown of its columns, besides their types.
 *
 * @param hadRows whether there was any row to tell by
 * @param withNoValue columns that it has, but whose type only a value or --schema could tell
 * @param unseen columns that --schema names, and that no row has
 */
public record ColumnSurvey(boolean hadRows, List<String> withNoValue, List<String> unseen) {
  public static final ColumnSurvey NO_ROWS = new ColumnSurvey(false, List.of(), List.of());

  /** Of a stream that has these fields, of which some had values, and was given these types. */
  public static ColumnSurvey of(
      boolean hadRows, Collection<String> fields, Collection<String> withValues, Schema given) {
    Set<String> valued = Set.copyOf(withValues);
    List<String> withNoValue =
        fields.stream().filter(name -> !valued.contains(name) && !given.has(name)).toList();
    Set<String> seen = new HashSet<>(fields);
    seen.addAll(valued);
    seen.add(Timetable.KEY);
    return new ColumnSurvey(
        hadRows, withNoValue, given.names().stream().filter(name -> !seen.contains(name)).toList());
  }
}
