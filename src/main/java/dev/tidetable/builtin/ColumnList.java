package dev.tidetable.builtin;

import dev.tidetable.internal.builtin.Memo;
import dev.tidetable.table.UsageException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The parameter {@code column}: one name, or several with commas between them.
 *
 * <p>A comma is part of a name if a space follows it, as in {@code Power, kW}, or if it is written
 * {@code \,}. Functions keep the text as it was given, since it is part of a run's identity.
 */
final class ColumnList {
  private static final Pattern SEPARATOR = Pattern.compile("(?<!\\\\),(?! )");

  private static final Memo<String, List<String>> LISTS = new Memo<>(ColumnList::split);

  private ColumnList() {}

  /** The names, in order. A list with a blank name or a repeat is refused. */
  static List<String> names(String column) {
    return column.indexOf(',') < 0 ? List.of(column) : LISTS.get(column);
  }

  private static List<String> split(String column) {
    List<String> parts = List.of(SEPARATOR.split(column, -1));
    return Checks.columnNames(
        "column", parts.stream().map(part -> part.replace("\\,", ",")).toList());
  }

  /** The name, for a function whose state is that of one column. */
  static String only(String column) {
    if (column.indexOf(',') < 0) {
      return column;
    }
    List<String> names = names(column);
    if (names.size() > 1) {
      throw new UsageException(
          "column=" + column + " names several columns; call the function that prepare() returns");
    }
    return names.getFirst();
  }

  /** The parameter that stands for this one column. */
  static String escape(String name) {
    return name.replace(",", "\\,");
  }

  /** What a result of the column {@code name} is called: {@code a_mean}, or alone {@code mean}. */
  static String resultName(List<String> names, String name, String result) {
    return names.size() == 1 ? result : prefixed(name, result);
  }

  /** What a result is called where there are several columns. */
  static String prefixed(String name, String result) {
    return name + "_" + result;
  }
}
