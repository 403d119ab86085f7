package dev.tidetable.internal.format.csv;

import dev.tidetable.internal.format.cells.DecimalMark;
import dev.tidetable.internal.format.cells.NumberArray;
import dev.tidetable.internal.format.cells.NumberScanner;
import dev.tidetable.internal.format.cells.NumberScanner.Kind;
import dev.tidetable.internal.format.cells.TimeProbe;
import dev.tidetable.internal.format.cells.TypeVotes;
import dev.tidetable.internal.format.cells.Words;
import dev.tidetable.internal.format.lines.TextRequest;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the types and decimal marks of columns from some rows of data. */
final class FieldSurvey {
  /** A whole number with leading zeros, or with more digits than a decimal has. */
  private static final Pattern ID = Pattern.compile("-?(0\\d+|\\d{39,})");

  private final List<TextRow> rows;
  private final List<String> names;
  private final int timePosition;
  private final char delimiter;
  private final TextRequest request;
  private final TimeProbe probe;
  private final NumberScanner numbers = new NumberScanner();
  private final NumberArray array = new NumberArray();
  private @Nullable Set<DecimalMark> marksInFile;

  FieldSurvey(
      List<TextRow> rows,
      List<String> names,
      int timePosition,
      char delimiter,
      TextRequest request) {
    this.rows = rows;
    this.names = names;
    this.timePosition = timePosition;
    this.delimiter = delimiter;
    this.request = request;
    this.probe = new TimeProbe(request.options());
  }

  Field field(int position) {
    String name = names.get(position);
    Set<ColumnType> allowed = request.columns().types(name);
    Schema schema = request.options().schema();
    boolean inSchema = schema.has(name) && TypeVotes.allows(allowed, schema.type(name));
    boolean open = allowed.contains(ColumnType.TEXT) && allowed.size() > 1;
    ColumnType type = request.earlier().get(name);
    if (name.equals(Timetable.KEY) && TypeVotes.allows(allowed, ColumnType.TEXT)) {
      type = ColumnType.TEXT;
    } else if (inSchema) {
      type = schema.type(name);
    } else if (type == null) {
      type = vote(position, allowed);
    }
    if (type == null && !open) {
      type = TypeVotes.withoutEvidence(allowed);
    }
    boolean ofNumbers = type != null && (type.isNumber() || TypeVotes.asksForNumbers(allowed));
    DecimalMark mark = ofNumbers ? mark(position) : DecimalMark.POINT;
    return new Field(position, name, type, inSchema || !open, allowed, false, mark);
  }

  private @Nullable ColumnType vote(int position, Set<ColumnType> allowed) {
    TypeVotes votes = new TypeVotes();
    ColumnType lastResort = null;
    boolean ids = false;
    boolean fractions = false;
    for (TextRow row : rows) {
      String cell = Words.trim(row.cell(position));
      // Where the writer quotes only what needs it, quotes around a number mark it as text.
      boolean markedAsText =
          row.quoted().get(position)
              && (timePosition < 0
                  ? row.quoted().cardinality() < row.width()
                  : !row.quoted().get(timePosition))
              && cell.indexOf(delimiter) < 0;
      if (cell.isEmpty() || (!markedAsText && Words.isMissing(cell))) {
        if (lastResort != ColumnType.LONG && (!cell.isEmpty() || row.quoted().get(position))) {
          lastResort = cell.isEmpty() ? ColumnType.TEXT : ColumnType.LONG;
        }
        continue;
      }
      Kind kind = numbers.scan(cell, DecimalMark.UNKNOWN);
      if (kind == Kind.NONE
          || (markedAsText && Character.isLetter(cell.charAt(cell.length() - 1)))) {
        voteForWord(cell, markedAsText, votes);
        continue;
      }
      String plain = numbers.plain(cell, DecimalMark.UNKNOWN);
      boolean id = kind == Kind.PADDED || (kind == Kind.HUGE && ID.matcher(plain).matches());
      ids |= id;
      fractions |= kind == Kind.DOUBLE;
      // Whether 1,234 is whole shows when it is read, and a column widens as it needs to.
      votes.addNumber(kind == Kind.DOUBTFUL ? "0" : plain, markedAsText || id);
    }
    ColumnType winner = votes.winner(allowed);
    if (winner == null) {
      return lastResort != null && allowed.contains(lastResort) ? lastResort : null;
    }
    return ids && !fractions && winner.isNumber() && TypeVotes.allows(allowed, ColumnType.TEXT)
        ? ColumnType.TEXT
        : winner;
  }

  private void voteForWord(String cell, boolean markedAsText, TypeVotes votes) {
    // Quotes do not tell text from an array, which has them for its commas.
    NumberArray.Kind kind = array.read(cell);
    if (kind != NumberArray.Kind.NONE) {
      votes.addArray(kind);
    } else if (markedAsText) {
      votes.add(ColumnType.TEXT);
    } else if (Words.isBoolean(cell)) {
      votes.add(ColumnType.BOOLEAN);
    } else {
      votes.add(probe.isTime(cell) ? ColumnType.TIME : ColumnType.TEXT);
    }
  }

  private DecimalMark mark(int position) {
    Character given = request.options().decimal();
    if (given != null) {
      return given == ',' ? DecimalMark.COMMA : DecimalMark.POINT;
    }
    DecimalMark own = shownMark(position);
    if (own != null) {
      return own;
    }
    Set<DecimalMark> others = marksInFile();
    if (!others.contains(DecimalMark.COMMA)) {
      if (others.contains(DecimalMark.POINT)) {
        return DecimalMark.POINT;
      }
      // Semicolons are what spreadsheets use where the comma is the decimal mark.
      return delimiter == ';' ? DecimalMark.UNKNOWN : DecimalMark.LIKELY_POINT;
    }
    return others.size() == 1 && delimiter != ',' ? DecimalMark.COMMA : DecimalMark.UNKNOWN;
  }

  private Set<DecimalMark> marksInFile() {
    if (marksInFile == null) {
      Set<DecimalMark> marks = EnumSet.noneOf(DecimalMark.class);
      Schema schema = request.options().schema();
      for (int position = 0; position < names.size(); position++) {
        String name = names.get(position);
        boolean text =
            name.equals(Timetable.KEY) || (schema.has(name) && !schema.type(name).isNumber());
        DecimalMark mark = text || position == timePosition ? null : shownMark(position);
        if (mark != null) {
          marks.add(mark);
        }
      }
      marksInFile = marks;
    }
    return marksInFile;
  }

  /** The mark of the numbers that read one way only, in a column that is mostly numbers. */
  private @Nullable DecimalMark shownMark(int position) {
    int points = 0;
    int commas = 0;
    int numbersOverWords = 0;
    for (TextRow row : rows) {
      String cell = Words.trim(row.cell(position));
      if (!cell.isEmpty() && !Words.isMissing(cell)) {
        boolean withPoint = numbers.scan(cell, DecimalMark.POINT) != Kind.NONE;
        boolean withComma = numbers.scan(cell, DecimalMark.COMMA) != Kind.NONE;
        points += withPoint && !withComma ? 1 : 0;
        commas += withComma && !withPoint ? 1 : 0;
        numbersOverWords += withPoint || withComma ? 1 : -1;
      }
    }
    if (numbersOverWords < 0 || points == commas) {
      return null;
    }
    return points > commas ? DecimalMark.POINT : DecimalMark.COMMA;
  }
}
