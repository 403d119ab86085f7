package dev.tidetable.internal.format.csv;

import dev.tidetable.internal.format.cells.DecimalMark;
import dev.tidetable.internal.format.cells.Names;
import dev.tidetable.internal.format.cells.NumberScanner;
import dev.tidetable.internal.format.cells.TimeColumns;
import dev.tidetable.internal.format.cells.TimeProbe;
import dev.tidetable.internal.format.cells.Words;
import dev.tidetable.internal.format.cells.ZoneSearch;
import dev.tidetable.internal.format.time.LocalZone;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The row that names a file's columns, among titles, comments and units.
 *
 * @param names as written, and "" where a column has none
 * @param units what stands between each name and the data
 * @param zone what the lines above the names give as a time zone, or ""
 * @param lines how many lines stand above the data
 * @param hasData whether a row of data was seen, without which the choice is a guess
 */
record Header(List<String> names, List<String> units, String zone, long lines, boolean hasData) {
  private static final int MOST_UNIT_ROWS = 2;
  private static final int ROWS_PROFILED = 12;

  /**
   * Finds it. A file that starts with its data gets empty names.
   *
   * @param rows the first rows of the file
   * @param wanted the names that the reader asks for
   */
  static Header find(List<TextRow> rows, List<String> wanted, ReadOptions options) {
    return TimeColumns.NO_NAME.equals(options.time())
        ? withoutTimes(rows, wanted)
        : new Search(rows, wanted, options).run();
  }

  /** Any cell may be a word here, so only the names tell the header from a title. */
  private static Header withoutTimes(List<TextRow> rows, List<String> wanted) {
    int width = DialectSearch.usualWidth(rows);

    Predicate<TextRow> hasWanted =
        row -> wanted.stream().anyMatch(name -> !Names.find(Search.names(row), name).isEmpty());
    return rows.stream()
        .filter(hasWanted.and(row -> row.extent() > 1 || width == 1))
        .findFirst()
        .or(() -> rows.stream().filter(row -> row.extent() >= Math.min(width, 2)).findFirst())
        .map(row -> new Header(Search.names(row), List.of(), "", row.nextLine(), true))
        .orElse(new Header(List.of(), List.of(), "", 0, false));
  }

  private enum Holds {
    TIMES,
    NUMBERS,
    ANYTHING
  }

  /** Learns from the last rows what the columns hold. The header is above the first such row. */
  private static final class Search {
    private final List<TextRow> rows;
    private final List<String> wanted;
    private final TimeProbe probe;
    private final NumberScanner numbers = new NumberScanner();
    private final int width;
    private final Holds[] holds;

    /** The column that tells data from the rest: the first of times, or else of numbers. */
    private final int anchor;

    Search(List<TextRow> rows, List<String> wanted, ReadOptions options) {
      this.rows = rows;
      this.wanted = wanted;
      probe = new TimeProbe(options);
      width = DialectSearch.usualWidth(rows);
      if (width > Schema.MAX_COLUMNS + 3) {
        throw new TidetableException((width - 1) + " columns are past the limit of 10,000");
      }
      List<TextRow> full = new ArrayList<>();
      for (TextRow row : rows) {
        if (row.width() == width && !row.isBlank()) {
          full.add(row);
        }
      }
      int from = Math.max(full.size() / 2, full.size() - ROWS_PROFILED);
      holds = new Holds[width];
      for (int column = 0; column < width; column++) {
        holds[column] = profile(full.subList(from, full.size()), column);
      }
      int times = Arrays.asList(holds).indexOf(Holds.TIMES);
      anchor = times >= 0 ? times : Arrays.asList(holds).indexOf(Holds.NUMBERS);
    }

    Header run() {
      // Tidetable's own header needs no search, whatever the other names look like.
      boolean own =
          !rows.isEmpty()
              && rows.get(0).cell(0).equals(Timetable.TIMESTAMP)
              && rows.get(0).width() == width;
      int data = firstData(own ? 1 : 0);
      int best = own ? 0 : -1;
      int[] bestRank = {};
      for (int i = 0; i < data && !own; i++) {
        int[] rank = rank(i, data);
        if (rank.length > 0 && Arrays.compare(rank, bestRank) > 0) {
          best = i;
          bestRank = rank;
        }
      }
      boolean hasData = data < rows.size();
      if (best < 0) {
        return new Header(Collections.nCopies(width, ""), List.of(), "", 0, hasData);
      }
      refuseTableAbove(best);
      int start = best + 1;
      int unitRows = 0;
      while (start < data
          && (rows.get(start).isBlank()
              || (isUnits(rows.get(start)) && ++unitRows <= MOST_UNIT_ROWS))) {
        start++;
      }
      return new Header(
          names(rows.get(best)),
          units(rows.subList(best + 1, start)),
          zoneAbove(best),
          rows.get(start - 1).nextLine(),
          hasData);
    }

    /** A logger that gains or loses a column writes a new header. Its earlier rows are no title. */
    private void refuseTableAbove(int header) {
      List<String> own = rows.get(header).cells().subList(0, rows.get(header).extent());
      for (int at = 0; anchor >= 0 && at + 1 < header; at++) {
        List<String> names = rows.get(at).cells().subList(0, rows.get(at).extent());
        int column = names.indexOf(rows.get(header).cell(anchor));
        String under = column < 0 ? "" : rows.get(at + 1).cell(column);
        if (names.size() > 1
            && (own.containsAll(names) || names.containsAll(own))
            && (probe.looksLikeTime(under) || isNumber(under))) {
          throw new TidetableException(
              "the columns change at line "
                  + (rows.get(header).line() + 1)
                  + "; split the file there, and read the parts as one with a glob");
        }
      }
    }

    private List<String> units(List<TextRow> below) {
      return IntStream.range(0, width)
          .mapToObj(i -> below.stream().map(row -> row.cell(i)).collect(Collectors.joining(" ")))
          .toList();
    }

    /**
     * Such as "Time zone: CET", a cell "timezone" with its value beside or under it, or a sentence.
     */
    private String zoneAbove(int header) {
      for (int at = 0; at < header; at++) {
        TextRow row = rows.get(at);
        for (int i = 0; i < row.extent(); i++) {
          String[] label = row.cell(i).split("[:=]", 2);
          if (Names.isZone(label[0])) {
            String under = at + 1 < header ? rows.get(at + 1).cell(i) : "";
            for (String value : List.of(label[label.length - 1].strip(), row.cell(i + 1), under)) {
              if (LocalZone.mentioned(value, "").rival() != null) {
                return value;
              }
            }
          }
        }
      }
      return rows.subList(0, header).stream()
          .map(row -> ZoneSearch.statedIn(String.join(" ", row.cells())))
          .filter(zone -> !zone.isEmpty())
          .findFirst()
          .orElse("");
    }

    private Holds profile(List<TextRow> last, int column) {
      int times = 0;
      int figures = 0;
      for (TextRow row : last) {
        if (probe.looksLikeTime(row.cell(column))) {
          times++;
        } else if (isNumber(row.cell(column))) {
          figures++;
        }
      }
      if (3 * Math.max(times, figures) < Math.max(1, last.size())) {
        return Holds.ANYTHING;
      }
      return times >= figures ? Holds.TIMES : Holds.NUMBERS;
    }

    /**
     * The first row that is clearly data. The anchor alone does not tell: a detail above the table,
     * such as the date of the export, can stand in that very column.
     */
    private int firstData(int from) {
      int data = from;
      while (data < rows.size()
          && !(isAnchored(rows.get(data)) && isMostlyValues(rows.get(data)))) {
        data++;
      }
      return data;
    }

    private boolean isMostlyValues(TextRow row) {
      int typed = 0;
      for (int column = 0; column < width; column++) {
        typed += holds[column] == Holds.ANYTHING || Words.isMissing(row.cell(column)) ? 0 : 1;
      }
      return row.width() >= width && 2 * values(row) > typed;
    }

    /** How well a row would do as the header, as numbers to compare in turn; none if not at all. */
    private int[] rank(int position, int data) {
      TextRow row = rows.get(position);
      List<String> names = names(row);
      int found = 0;
      for (String name : wanted) {
        found += Names.find(names, name).isEmpty() ? 0 : 1;
      }
      Set<String> distinct = new HashSet<>(names);
      distinct.remove("");
      boolean tooShort = data < rows.size() && 2 * row.extent() <= rows.get(data).extent();
      if (row.isBlank() || row.isAnnotation() || (found == 0 && (isAnchored(row) || tooShort))) {
        return new int[0];
      }
      boolean namesTimes =
          IntStream.range(0, width)
              .anyMatch(
                  i -> (i == anchor || holds[i] == Holds.TIMES) && Names.suggestsTime(row.cell(i)));
      int gapsBelow = 0;
      for (int i = position + 1; i < data; i++) {
        boolean gap = rows.get(i).isBlank() || rows.get(i).line() > rows.get(i - 1).nextLine();
        gapsBelow += gap ? 1 : 0;
      }
      if (anchor < 0) {
        return new int[] {found, row.isComment() ? 0 : 1, row.width() == width ? 1 : 0};
      }
      return new int[] {
        found,
        row.extent() <= width && row.width() >= width - 1 ? 1 : 0,
        namesTimes ? 1 : 0,
        values(row) == 0 ? 1 : 0,
        row.isComment() ? 0 : 1,
        distinct.size(),
        -gapsBelow
      };
    }

    /** A row with words, and no number or time, where the data has those. */
    private boolean isUnits(TextRow row) {
      if (anchor < 0 || values(row) > 0 || row.width() < width - 1 || row.extent() > width) {
        return false;
      }
      boolean words = false;
      for (int column = 0; column < width; column++) {
        String cell = row.cell(column);
        words |= holds[column] == Holds.NUMBERS && !cell.isEmpty() && !Words.isMissing(cell);
      }
      return words && (holds[anchor] != Holds.TIMES || isUnitOfTime(row.cell(anchor)));
    }

    /**
     * Such as UTC, [s] or yyyy-mm-dd. Under any other word is a row of data that has gone wrong.
     */
    private static boolean isUnitOfTime(String cell) {
      return Names.suggestsTime(cell)
          || cell.matches("(?i)\\D{0,4}|[#(\\[].*|.*(yy|jj|hh|unit|utc|gmt|iso|local|sec).*");
    }

    private boolean isAnchored(TextRow row) {
      return anchor >= 0 && isValue(row, anchor);
    }

    private int values(TextRow row) {
      int count = 0;
      for (int column = 0; column < width; column++) {
        count += isValue(row, column) ? 1 : 0;
      }
      return count;
    }

    private boolean isValue(TextRow row, int column) {
      String cell = row.cell(column);
      // Times may be spelt in one row and counted in the next.
      return holds[column] != Holds.ANYTHING
          && (probe.looksLikeTime(cell)
              || (isNumber(cell) && (holds[column] == Holds.NUMBERS || cell.length() >= 9)));
    }

    private boolean isNumber(String cell) {
      return numbers.scan(cell, DecimalMark.UNKNOWN) != NumberScanner.Kind.NONE;
    }

    /** NumPy, for one, writes its header as a comment. */
    private static List<String> names(TextRow row) {
      List<String> names = new ArrayList<>(row.cells());
      if (!row.quoted().get(0) && row.cell(0).matches("#.*\\w.*")) {
        names.set(0, Words.trim(row.cell(0).substring(1)));
      }
      names.replaceAll(Formulas::unguard);
      return names;
    }
  }
}
