package dev.tidetable.internal.format.json.file;

import dev.tidetable.internal.format.cells.ClockForm;
import dev.tidetable.internal.format.cells.NameMatch;
import dev.tidetable.internal.format.cells.Sample;
import dev.tidetable.internal.format.cells.TimeColumns;
import dev.tidetable.internal.format.cells.TimeSearch;
import dev.tidetable.internal.format.cells.ZoneSearch;
import dev.tidetable.internal.format.json.Envelope;
import dev.tidetable.internal.format.json.JsonDecoder;
import dev.tidetable.internal.format.json.TypeSurvey;
import dev.tidetable.internal.format.lines.TextRequest;
import dev.tidetable.internal.format.time.LocalZone;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.spi.EventBytes;
import dev.tidetable.internal.spi.LocalTypes;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the first events show about a JSON file. The decoder gives the times as text, so that they
 * are found and read just as in a CSV file.
 */
final class JsonLayout {
  private final TextRequest request;
  private final List<String> fields;
  private final List<String> written;
  private final Map<String, String> nameOfField = new HashMap<>();
  private final Map<String, String> fieldOfName = new HashMap<>();
  private final ClockForm form;
  private final LocalZone zone;
  private final @Nullable String timeField;
  private final @Nullable String clockField;

  /** {@code fields} are those of the sample, and at least one. */
  JsonLayout(EventBytes sample, List<String> fields, TextRequest request) {
    this.request = request;
    this.fields = fields;
    written = new ArrayList<>(fields);
    written.replaceAll(f -> f.equals(NameMatch.OTHER_TIMESTAMP) ? Timetable.TIMESTAMP : f);
    Schema texts = Schema.of(fields, Collections.nCopies(fields.size(), ColumnType.TEXT));
    Timetable cells =
        decoder(texts, Columns.all(), LocalZone.UTC).decode(sample, Long.MAX_VALUE).rows();
    Sample first = new Sample(written, i -> cells(cells.text(fields.get(i))));
    TimeColumns times = TimeSearch.find(first, request);
    form = times.form();
    zone = ZoneSearch.find(first, times, List.of(), "", request);
    timeField = times.time() < 0 ? null : fields.get(times.time());
    clockField = times.clock() < 0 ? null : fields.get(times.clock());
    List<String> names = NameMatch.of(written, request);
    for (int i = 0; i < fields.size(); i++) {
      nameOfField.put(fields.get(i), names.get(i));
      fieldOfName.put(names.get(i), fields.get(i));
    }
  }

  /** The fields of some events, in the order of first sight, with those that are only ever null. */
  static List<String> fieldsOf(EventBytes sample, TextRequest request) {
    Columns named = Columns.all();
    List<String> known = new ArrayList<>(request.columns().declared());
    known.addAll(request.options().schema().names());
    for (String name : known) {
      named = named.any(name);
    }
    return TypeSurvey.infer(ReadOptions.DEFAULTS, named, Envelope.FILE, sample).names();
  }

  /** The fields of the first events, as they are written. */
  List<String> written() {
    return written;
  }

  /** Whether the first events have this column. */
  boolean has(String name) {
    return fieldOfName.containsKey(name);
  }

  ClockForm form() {
    return form;
  }

  LocalZone zone() {
    return zone;
  }

  @Nullable String timeField() {
    return timeField;
  }

  @Nullable String clockField() {
    return clockField;
  }

  /** The name under which a field is delivered, or null if it is only there for the rows' times. */
  @Nullable String nameOf(String field) {
    String name = nameOfField.getOrDefault(field, field);
    boolean asked = name.equals(Timetable.KEY) || request.columns().declared().contains(name);
    return isTime(field) && !asked ? null : name;
  }

  /** The decoder for the whole file. */
  JsonDecoder decoder(EventBytes sample) {
    Columns wanted = request.columns().readsOthers() ? Columns.all() : Columns.only();
    for (String name : request.columns().declared()) {
      Set<ColumnType> allowed = request.columns().types(name);
      String field = fieldOfName.getOrDefault(name, name);
      if (allowed.size() == 1) {
        wanted = wanted.typed(field, allowed.iterator().next());
      } else {
        wanted = allowed.contains(ColumnType.TEXT) ? wanted.any(field) : wanted.number(field);
      }
    }
    boolean roomForKey = has(Timetable.KEY) || fields.size() < Schema.MAX_COLUMNS;
    if (roomForKey && request.columns().types(Timetable.KEY).contains(ColumnType.TEXT)) {
      wanted = wanted.text(fieldOfName.getOrDefault(Timetable.KEY, Timetable.KEY));
    }
    wanted = timeField == null ? wanted : wanted.text(timeField);
    wanted = clockField == null ? wanted : wanted.text(clockField);
    Schema given = request.options().schema();
    List<String> typed = new ArrayList<>();
    List<ColumnType> types = new ArrayList<>();
    for (String field : fields) {
      String name = nameOfField.getOrDefault(field, field);
      if (!given.has(name) && request.earlier().containsKey(name)) {
        typed.add(field);
        types.add(request.earlier().get(name));
      }
    }
    for (int i = 0; i < given.size(); i++) {
      typed.add(fieldOfName.getOrDefault(given.name(i), given.name(i)));
      types.add(given.type(i));
    }
    ReadOptions known = options(Schema.of(typed, types));
    // A column that has only been null so far waits for its first value.
    Schema surveyed = TypeSurvey.infer(known, wanted.whereFound(), Envelope.FILE, sample);
    return decoder(surveyed, wanted, zone);
  }

  private JsonDecoder decoder(Schema types, Columns wanted, LocalZone in) {
    ReadOptions options = options(types);
    return new JsonDecoder(
        options, wanted, Envelope.FILE, new TimeParser(options, in, null), new LocalTypes());
  }

  private ReadOptions options(Schema types) {
    return request.options().withTime(null).withSchema(types);
  }

  private boolean isTime(String field) {
    return field.equals(timeField) || field.equals(clockField);
  }

  private static List<String> cells(TextColumn column) {
    List<String> cells = new ArrayList<>();
    for (int row = 0; row < column.size(); row++) {
      String cell = column.get(row);
      cells.add(cell == null ? "" : cell.strip());
    }
    return cells;
  }
}
