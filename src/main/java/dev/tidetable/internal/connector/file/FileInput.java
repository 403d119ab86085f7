package dev.tidetable.internal.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidetable.internal.format.FileFormats;
import dev.tidetable.internal.format.lines.Piece;
import dev.tidetable.internal.format.lines.TextFormat;
import dev.tidetable.internal.format.time.DayClues;
import dev.tidetable.internal.format.time.DayOrder;
import dev.tidetable.internal.format.time.DaySurvey;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.TimeSorter;
import dev.tidetable.internal.spi.ColumnSurvey;
import dev.tidetable.internal.spi.Origin;
import dev.tidetable.internal.spi.Progress;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.options.Order;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.CommonSchema;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a file, of the files that match a glob, or of standard input. All of it is read and
 * checked before the first row is given. The exception is a pipe with {@link Order#ARRIVAL}, whose
 * rows are given as they come.
 */
public final class FileInput implements AutoCloseable {
  private final List<InputFile> inputs;
  private final ReadOptions options;
  private final Columns columns;
  private final @Nullable Consumer<Rejected> rejected;
  private final Progress progress;
  private final long totalBytes;
  private final Set<InputFile> midnightEnds;
  private final Set<InputFile> dayEarly = new LinkedHashSet<>();
  private final Pieces pieces;
  private final TimeSorter held;
  private final DaySurvey days = new DaySurvey();
  private final Queue<Timetable> settled = new ArrayDeque<>();
  private final CommonSchema liveColumns = new CommonSchema();
  private boolean ended;
  private Schema schema = Schema.EMPTY;
  private long rowCount;
  private @Nullable Batch waiting;
  private @Nullable InputFile current;
  private @Nullable RepeatedHours hours;
  private @Nullable ClockWatch clock;

  private FileInput(
      List<InputFile> inputs,
      ReadOptions options,
      Columns columns,
      @Nullable Consumer<Rejected> rejected,
      Progress progress,
      Set<InputFile> midnightEnds) {
    this.midnightEnds = midnightEnds;
    this.inputs = inputs;
    this.options = options;
    this.columns = columns;
    this.rejected = rejected;
    this.progress = progress;
    long total = 0;
    for (InputFile file : inputs) {
      total += file.size();
    }
    this.totalBytes = total;
    this.pieces = new Pieces(inputs, options, columns, midnightEnds);
    this.held = options.order() == Order.TIME ? new TimeSorter() : TimeSorter.keepingOrder();
  }

  /**
   * Reads the whole input, or the first rows of one that is given as it comes.
   *
   * @param location a path, a glob, or "-" for {@code stdin}, which is left open
   * @param columns only those that it reads are parsed; one that it names must be there
   * @param rejected takes the rows that cannot be read; if it is null, the first is an error
   */
  public static FileInput open(
      String location,
      InputStream stdin,
      ReadOptions options,
      Columns columns,
      @Nullable Consumer<Rejected> rejected,
      Progress progress) {
    // A wrong name is refused before any file is opened.
    options.charset();
    List<InputFile> inputs =
        InputFiles.find(location, stdin, options.order() == Order.ARRIVAL, progress);
    FileInput input = new FileInput(inputs, options, columns, rejected, progress, Set.of());
    boolean started = false;
    try {
      input.start();
      if (!input.dayEarly.isEmpty()) {
        FileInput first = input;
        first.held.close();
        first.pieces.close();
        // The bad rows have been handed over once.
        input = new FileInput(inputs, options, columns, row -> {}, progress, first.dayEarly);
        input.start();
        if (input.rowCount != first.rowCount || !input.dayEarly.isEmpty()) {
          throw Midnights.unplaced(first.dayEarly.iterator().next().name(), "");
        }
      }
      started = true;
      return input;
    } finally {
      if (!started) {
        input.close();
      }
    }
  }

  /** The columns of every batch. Where rows are given as they come, those of the latest. */
  public Schema schema() {
    return schema;
  }

  public ColumnSurvey survey() {
    return pieces.survey(rowCount > 0 || schema.size() > 0);
  }

  /** What a person should know about how the input is read. */
  public List<String> notices() {
    return pieces.notices();
  }

  /** Whether rows are given as they come, so that {@link #next} may wait. */
  public boolean isLive() {
    return inputs.get(0).isLive();
  }

  /** How many rows there are. Where they are given as they come, how many there were so far. */
  public long rowCount() {
    return rowCount;
  }

  /** The next rows, at least one, or null at the end. Their places count rows in file order. */
  public @Nullable Batch next() {
    Batch batch = !isLive() ? held.next() : waiting != null ? waiting : readLive();
    waiting = null;
    return batch == null ? null : new Batch(batch.rows().conform(schema), batch.places());
  }

  @Override
  public void close() {
    try (held;
        pieces) {
      inputs.forEach(file -> file.release().run());
    }
  }

  private void start() {
    if (isLive()) {
      waiting = readLive();
    } else {
      for (Batch batch = read(); batch != null; batch = read()) {
        held.add(batch);
      }
      pieces.requireColumns();
      List<String> names = new ArrayList<>(pieces.names());
      List<ColumnType> types = new ArrayList<>();
      for (String name : names) {
        types.add(held.schema().has(name) ? held.schema().type(name) : untyped(name));
      }
      schema = Schema.of(names, types);
    }

    String name = inputs.get(0).name();
    if (!pieces.anyText()
        && !(FileFormats.ofFileName(name) instanceof TextFormat text && text.mayBeBlank())) {
      throw new TidetableException(name + " is empty");
    }
  }

  private ColumnType untyped(String name) {
    return options.schema().has(name) ? options.schema().type(name) : ColumnType.TEXT;
  }

  private @Nullable Batch readLive() {
    for (Batch batch = read(); batch != null; batch = read()) {
      schema = liveColumns.add(batch.rows()).schema();
      if (batch.size() > 0) {
        return batch;
      }
    }
    return null;
  }

  /** The next rows in file order, perhaps none. */
  private @Nullable Batch read() {
    while (settled.isEmpty() && !ended) {
      readPiece();
    }
    Timetable rows = settled.poll();
    if (rows == null) {
      return null;
    }
    rowCount += rows.rowCount();
    return Batch.numbered(rows, rowCount - rows.rowCount());
  }

  @SuppressWarnings("ReferenceEquality") // Each file has one InputFile.
  private void readPiece() {
    Piece piece = pieces.next();
    progress.at(pieces.bytesRead(), totalBytes);
    if (hours != null && (piece == null || pieces.input() != current)) {
      settled.addAll(hours.finish());
      hours = null;
    }
    if (clock != null && current != null && (piece == null || pieces.input() != current)) {
      if (clock.finish()) {
        dayEarly.add(current);
      }
      clock = null;
    }
    if (piece == null) {
      ended = true;
      return;
    }
    current = pieces.input();
    hours = hours == null ? new RepeatedHours(current.name(), options.repeatedHour()) : hours;
    piece = withDayOrder(piece);
    for (Piece.BadLine bad : piece.badLines()) {
      Origin origin = Origin.line(current.name(), pieces.line() + bad.line());
      Rejected row =
          new Rejected(origin, -1, null, bad.text().getBytes(UTF_8), List.of(), bad.reason());
      if (rejected == null) {
        throw new TidetableException(row.describe());
      }
      rejected.accept(row);
    }
    clock = clock == null ? new ClockWatch(current, options) : clock;
    clock.add(piece);
    settled.addAll(hours.settle(piece, pieces.line()));
  }

  /** All the dates of an input have day, month and year in one order. */
  private Piece withDayOrder(Piece piece) {
    DayClues clues = piece.clues();
    days.add(clues);
    Set<DayOrder> orders = days.possible();
    if (clues.doubt() != null) {
      orders = isLive() ? days.best() : days.sure();
      orders = orders.isEmpty() && !isLive() ? scout(clues) : orders;
    }
    if (orders.isEmpty()) {
      throw new TidetableException(pieces.input().name() + ": " + clues.doubt());
    }
    return orders.equals(clues.open()) ? piece : pieces.again(orders);
  }

  private Set<DayOrder> scout(DayClues first) {
    DaySurvey all = new DaySurvey();
    // It is quicker without the other columns, if they have no such dates.
    Columns read = first.cells().isEmpty() ? Columns.only() : columns;
    try (Pieces ahead = new Pieces(inputs, options, read, midnightEnds)) {
      for (Piece piece = ahead.next(); piece != null; piece = ahead.next()) {
        all.add(piece.clues());
        Set<DayOrder> sure = all.sure();
        if (!sure.isEmpty() && all.hasSeenDoubt()) {
          return sure;
        }
      }
    }
    return all.best();
  }
}
