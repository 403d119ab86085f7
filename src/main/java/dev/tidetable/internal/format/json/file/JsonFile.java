package dev.tidetable.internal.format.json.file;

import dev.tidetable.internal.format.cells.ClockForm;
import dev.tidetable.internal.format.cells.NameMatch;
import dev.tidetable.internal.format.cells.RowTimeReader;
import dev.tidetable.internal.format.cells.Words;
import dev.tidetable.internal.format.json.Envelope;
import dev.tidetable.internal.format.json.JsonDecoder;
import dev.tidetable.internal.format.json.TypeSurvey;
import dev.tidetable.internal.format.json.file.Events.Event;
import dev.tidetable.internal.format.lines.ChunkReader;
import dev.tidetable.internal.format.lines.Piece;
import dev.tidetable.internal.format.lines.PieceReader;
import dev.tidetable.internal.format.lines.TextRequest;
import dev.tidetable.internal.format.time.DayClues;
import dev.tidetable.internal.format.time.DayOrder;
import dev.tidetable.internal.format.time.LocalZone;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.spi.EventBytes;
import dev.tidetable.internal.spi.EventRows;
import dev.tidetable.internal.spi.EventRows.BadEvent;
import dev.tidetable.internal.spi.LocalTypes;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a file of JSON Lines, or of JSON whose rows are the objects of an array. */
public final class JsonFile implements PieceReader {
  private final Events source;
  private final TextRequest request;

  /** The columns that were asked for, or the key, which no row has had so far. */
  private final Set<String> unseen = new LinkedHashSet<>();

  private Set<DayOrder> dayOrders;
  private @Nullable JsonLayout layout;
  private JsonDecoder decoder;
  private List<String> named = List.of();
  private List<Event> events = List.of();
  private @Nullable EventRows decoded;
  private Schema schema = Schema.EMPTY;

  private JsonFile(Events source, TextRequest request) {
    this.source = source;
    this.request = request;
    this.dayOrders = request.dayOrders();
    // Until an event has a field, this one only says what is wrong with each.
    ReadOptions plain = ReadOptions.DEFAULTS;
    this.decoder =
        new JsonDecoder(
            plain, Columns.all(), Envelope.FILE, new TimeParser(plain), new LocalTypes());
  }

  /**
   * A reader of {@code text}.
   *
   * @param start the text up to the end of its first line that is not blank
   * @param namedLines whether the file's name says that it is JSON Lines
   */
  public static JsonFile open(
      Reader text, String start, boolean namedLines, boolean live, TextRequest request)
      throws IOException {
    String first = start.strip();
    boolean lines =
        namedLines || (first.startsWith("{") && !first.equals("{") && !first.endsWith(","));
    return new JsonFile(
        lines ? new LineEvents(new ChunkReader(text, live)) : new DocumentEvents(text, live),
        request);
  }

  @Override
  public @Nullable Piece next() throws IOException {
    events = List.of();
    events = source.next();
    if (events.isEmpty()) {
      for (String name : unseen) {
        if (layout != null && request.columns().names().contains(name)) {
          String complaint = Grid.printable(Spelling.unknown("column", name, layout.written()));
          request.remarks().lacks(name, new TidetableException(complaint));
        }
      }
      return null;
    }
    EventBytes bytes = new EventBytes(events.size());
    for (Event event : events) {
      byte[] text =
          isUndecodable(event) ? new byte[0] : event.text().getBytes(StandardCharsets.UTF_8);
      bytes.add(text, 0, text.length, 0);
    }
    if (layout == null) {
      findLayout(bytes);
    }
    decoded = decoder.decode(bytes, Long.MAX_VALUE);
    decoded.notices().forEach(request.remarks()::notice);
    return again(dayOrders);
  }

  @Override
  public Piece again(Set<DayOrder> orders) {
    dayOrders = orders;
    EventRows rows = Objects.requireNonNull(decoded);
    List<Piece.BadLine> badLines = new ArrayList<>();
    for (BadEvent event : rows.bad()) {
      boolean undecodable = isUndecodable(events.get(event.index()));
      String encoding = request.options().encoding();
      badLines.add(
          badLine(event.index(), undecodable ? Words.undecodable(encoding) : event.reason()));
    }
    DayClues clues = new DayClues(orders);
    RowTimeReader times =
        new RowTimeReader(
            request.forRowTimes(),
            layout == null ? LocalZone.UTC : layout.zone(),
            layout == null ? ClockForm.USUAL : layout.form(),
            clues,
            rows.events().length);
    int[] kept = readTimes(rows, times, badLines);
    badLines.sort(Comparator.comparingLong(Piece.BadLine::line));
    Timetable good = kept.length == rows.events().length ? rows.rows() : rows.rows().take(kept);
    Timetable table = layout == null ? Timetable.empty() : rename(good, times.build(), layout);
    schema = table.schema();
    return new Piece(table, badLines, repeats(times), clues, times.assumedZone());
  }

  /** The parts of an object between its commas do as cells, since they are only compared. */
  private List<Piece.Repeat> repeats(RowTimeReader times) {
    Map<Long, String> texts = new HashMap<>();
    if (times.hasRepeats()) {
      events.forEach(event -> texts.merge(event.line() - line(), event.text(), (a, b) -> ""));
    }
    return times.repeats(at -> List.of(texts.getOrDefault(at, "").split(",", -1)));
  }

  @Override
  public long line() {
    return events.isEmpty() ? source.line() : events.get(0).line();
  }

  @Override
  public Schema schema() {
    if (layout != null) {
      return schema;
    }
    // With no rows, there is nothing to show that a column is not there.
    Schema asked = Schema.EMPTY;
    for (String name : request.options().schema().names()) {
      asked = request.columns().reads(name) ? asked.with(name, ColumnType.TEXT) : asked;
    }
    for (String name : request.columns().names()) {
      asked = name.equals(Timetable.TIMESTAMP) ? asked : asked.with(name, ColumnType.TEXT);
    }
    return asked;
  }

  @Override
  public List<String> fields() {
    return named;
  }

  @Override
  public void close() {
    events = List.of();
  }

  private void findLayout(EventBytes sample) {
    List<String> fields = JsonLayout.fieldsOf(sample, request);
    if (fields.isEmpty()) {
      return;
    }
    JsonLayout found = new JsonLayout(sample, fields, request);
    unseen.addAll(request.columns().declared());
    unseen.add(Timetable.KEY);
    unseen.removeIf(name -> found.has(name) || name.equals(Timetable.TIMESTAMP));
    decoder = found.decoder(sample);
    layout = found;
    named =
        TypeSurvey.names(sample).stream()
            .filter(field -> !field.equals(found.timeField()) && !field.equals(found.clockField()))
            .map(found::nameOf)
            .filter(Objects::nonNull)
            .toList();
  }

  /** The rows whose times can be read. The rows of one event stand or fall together. */
  private int[] readTimes(EventRows rows, RowTimeReader times, List<Piece.BadLine> badLines) {
    int[] eventOf = rows.events();
    String field = layout == null ? Timetable.TIMESTAMP : layout.timeField();
    if (field == null) {
      Arrays.stream(eventOf).forEach(event -> times.keep(events.get(event).line() - line()));
      return IntStream.range(0, eventOf.length).toArray();
    }
    TextColumn dates = layout == null ? null : rows.rows().text(field);
    String clockField = layout == null ? null : layout.clockField();
    TextColumn clocks = clockField == null ? null : rows.rows().text(clockField);
    int[] kept = new int[eventOf.length];
    int count = 0;
    for (int from = 0, to; from < eventOf.length; from = to) {
      to = from + 1;
      while (to < eventOf.length && eventOf[to] == eventOf[from]) {
        to++;
      }
      try {
        for (int row = from + 1; row < to; row++) {
          times.read(cell(dates, row), clocks == null ? null : cell(clocks, row));
        }
        for (int row = from; row < to; row++) {
          times.read(cell(dates, row), clocks == null ? null : cell(clocks, row));
          times.keep(events.get(eventOf[row]).line() - line());
          kept[count++] = row;
        }
      } catch (UsageException e) {
        throw e;
      } catch (TidetableException e) {
        String name = field.equals(NameMatch.OTHER_TIMESTAMP) ? Timetable.TIMESTAMP : field;
        badLines.add(badLine(eventOf[from], "column " + Grid.quoted(name) + ": " + e.getMessage()));
      }
    }
    return Arrays.copyOf(kept, count);
  }

  private Timetable rename(Timetable rows, TimeColumn times, JsonLayout by) {
    List<String> names = new ArrayList<>();
    List<ColumnType> types = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (int i = 0; i < rows.columnCount(); i++) {
      String field = rows.schema().name(i);
      String name = by.nameOf(field);
      if (name == null) {
        continue;
      }
      Column column =
          field.equals(by.timeField()) && !field.equals(Timetable.KEY) ? times : rows.column(i);
      if (unseen.contains(name) && column.toList().stream().anyMatch(Objects::nonNull)) {
        unseen.remove(name);
      }
      // The decoder has a key and each column asked for, whether or not this file does.
      boolean absent =
          unseen.contains(name)
              && !request.options().schema().has(name)
              && !(request.live()
                  && !Timetable.KEY.equals(name)
                  && request.columns().names().contains(name));
      if (!absent) {
        names.add(name);
        types.add(column.type());
        columns.add(column);
      }
    }
    return Timetable.of(times, Schema.of(names, types), columns);
  }

  private Piece.BadLine badLine(int event, String reason) {
    return new Piece.BadLine(events.get(event).line() - line(), events.get(event).text(), reason);
  }

  private static String cell(@Nullable TextColumn column, int row) {
    String text = column == null ? null : column.get(row);
    return text == null ? "" : text.strip();
  }

  private static boolean isUndecodable(Event event) {
    return Words.isUndecodable(event.text());
  }
}
