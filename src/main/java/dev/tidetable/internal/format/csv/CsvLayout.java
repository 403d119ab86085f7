package dev.tidetable.internal.format.csv;

import dev.tidetable.internal.format.cells.NameMatch;
import dev.tidetable.internal.format.cells.Sample;
import dev.tidetable.internal.format.cells.TimeColumns;
import dev.tidetable.internal.format.cells.TimeSearch;
import dev.tidetable.internal.format.cells.TypeVotes;
import dev.tidetable.internal.format.cells.Words;
import dev.tidetable.internal.format.cells.ZoneSearch;
import dev.tidetable.internal.format.lines.TextRequest;
import dev.tidetable.internal.format.time.DayOrder;
import dev.tidetable.internal.format.time.LocalZone;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * How the rows of one CSV file are read. Threads share it, so what is learnt makes a new one.
 *
 * @param header the names as written, one for each cell that a row must have
 * @param names the names of the columns at the same positions
 * @param zone that of the times that name none
 * @param fields the columns that are read
 */
record CsvLayout(
    Dialect dialect,
    List<String> header,
    List<String> names,
    TimeColumns times,
    LocalZone zone,
    List<Field> fields,
    TextRequest request) {

  /** The layout for a file whose data starts with these rows. */
  static CsvLayout of(Dialect dialect, Header top, List<TextRow> data, TextRequest request) {
    List<String> written = top.names();
    List<TextRow> sample = sample(data, written);
    sample = sample.subList(0, Math.min(sample.size(), TypeVotes.SAMPLE_SIZE));
    List<String> header = header(written, sample);
    List<TextRow> rows = sample;
    Sample cells = new Sample(header, i -> rows.stream().map(r -> Words.trim(r.cell(i))).toList());
    TimeColumns times = TimeSearch.find(cells, request);
    LocalZone zone = ZoneSearch.find(cells, times, top.units(), top.zone(), request);
    List<String> names = NameMatch.of(header, request);
    for (String wanted : request.columns().names()) {
      if (!names.contains(wanted) && !wanted.equals(Timetable.TIMESTAMP)) {
        requireDecoded(String.join("", header), request);
        String complaint = Grid.printable(Spelling.unknown("column", wanted, header));
        request.remarks().lacks(wanted, new TidetableException(complaint));
      }
    }
    FieldSurvey survey = new FieldSurvey(rows, names, times.time(), dialect.delimiter(), request);
    List<Field> fields = new ArrayList<>();
    for (int position = 0; position < names.size(); position++) {
      String name = names.get(position);
      if (times.includes(position)
          ? name.equals(Timetable.KEY) || request.columns().declared().contains(name)
          : request.columns().reads(name)) {
        requireDecoded(name, request);
        fields.add(survey.field(position));
      }
    }
    int columns = names.size() - (times.clock() < 0 ? 1 : 2);
    if (columns > Schema.MAX_COLUMNS) {
      throw new TidetableException(columns + " columns are past the limit of 10,000");
    }
    return new CsvLayout(dialect, header, names, times, zone, fields, request);
  }

  CsvLayout with(Set<DayOrder> orders) {
    return new CsvLayout(dialect, header, names, times, zone, fields, request.with(orders));
  }

  /** This very layout, unless the fields differ. */
  CsvLayout withFields(List<Field> learnt) {
    return learnt.equals(fields)
        ? this
        : new CsvLayout(dialect, header, names, times, zone, learnt, request);
  }

  /** Gives types to the columns that have their first values in these rows. */
  CsvLayout typedBy(List<TextRow> rows) {
    FieldSurvey survey =
        new FieldSurvey(sample(rows, header), names, times.time(), dialect.delimiter(), request);
    List<Field> typed = new ArrayList<>(fields);
    typed.replaceAll(field -> field.type() == null ? survey.field(field.position()) : field);
    return withFields(typed);
  }

  /** Makes text, which loses nothing, of the columns that have had no value. */
  CsvLayout withTextForUntyped() {
    List<Field> typed = new ArrayList<>(fields);
    typed.replaceAll(f -> f.type() == null ? f.withType(ColumnType.TEXT) : f);
    return withFields(typed);
  }

  Schema schema() {
    List<String> read = new ArrayList<>();
    List<ColumnType> types = new ArrayList<>();
    for (Field field : fields) {
      read.add(field.name());
      types.add(field.type() == null ? ColumnType.TEXT : field.type());
    }
    return Schema.of(read, types);
  }

  /** Whether a row is the header once more, as where files were joined end to end. */
  static boolean repeats(List<String> header, TextRow row) {
    for (int i = 0; i < header.size(); i++) {
      String cell = row.cell(i).replace("\ufeff", "");
      if (!cell.equals(header.get(i)) && !(cell.isEmpty() && header.get(i).equals(unnamed(i)))) {
        return false;
      }
    }
    return true;
  }

  private static List<TextRow> sample(List<TextRow> rows, List<String> header) {
    List<TextRow> sample = new ArrayList<>(rows);
    sample.removeIf(row ->
        row.isBlank()
            || (row.isComment() && (row.width() != header.size() || row.isAnnotation()))
            || repeats(header, row));
    return sample;
  }

  /** Empty columns at the end are none. Any other column with no name gets one. */
  private static List<String> header(List<String> written, List<TextRow> sample) {
    int width = written.size();
    while (width > 1 && written.get(width - 1).isEmpty() && values(sample, width - 1).isEmpty()) {
      width--;
    }
    List<String> header = new ArrayList<>(written.subList(0, width));
    for (int i = 0; i < width; i++) {
      header.set(i, header.get(i).isEmpty() ? unnamed(i) : header.get(i));
    }
    return header;
  }

  private static String unnamed(int position) {
    return "column" + (position + 1);
  }

  private static List<String> values(List<TextRow> rows, int position) {
    List<String> values = new ArrayList<>();
    for (TextRow row : rows) {
      String cell = Words.trim(row.cell(position));
      if (!cell.isEmpty() && !Words.isMissing(cell)) {
        values.add(cell);
      }
    }
    return values;
  }

  private static void requireDecoded(String names, TextRequest request) {
    if (Words.isUndecodable(names)) {
      throw new TidetableException(
          "in the header, " + Words.undecodable(request.options().encoding()));
    }
  }
}
