package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.format.lines.Piece;
import dev.tidetable.internal.format.lines.PieceReader;
import dev.tidetable.internal.format.lines.TextRequest;
import dev.tidetable.internal.format.time.DayClues;
import dev.tidetable.internal.format.time.DayOrder;
import dev.tidetable.internal.spi.TableReader;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A binary file's tables, as pieces that leave nothing to guess about days, hours or zones. */
final class TypedPieces implements PieceReader {
  private final TableReader reader;
  private final TextRequest request;
  private Set<DayOrder> dayOrders;
  private Timetable rows = Timetable.empty();
  private List<Piece.BadLine> badRows = List.of();
  private boolean started;
  private boolean ended;

  TypedPieces(TableReader reader, TextRequest request) {
    this.reader = reader;
    this.request = request;
    this.dayOrders = request.dayOrders();
  }

  @Override
  public @Nullable Piece next() throws IOException {
    if (!started) {
      started = true;
      reportLacking();
      // Even a file with no rows has its columns' types.
      rows = Timetable.empty().conform(schema());
      return again(dayOrders);
    }
    List<Piece.BadLine> bad = new ArrayList<>();
    Timetable next =
        ended
            ? null
            : reader.next((row, text, reason) -> bad.add(new Piece.BadLine(row, text, reason)));
    ended = next == null;
    rows = next == null ? rows.first(0) : next;
    badRows = bad;
    return ended && bad.isEmpty() ? null : again(dayOrders);
  }

  /** Text files of the same glob may narrow the orders, which changes no row here. */
  @Override
  public Piece again(Set<DayOrder> orders) {
    dayOrders = orders;
    return new Piece(rows, badRows, List.of(), new DayClues(orders), null);
  }

  /** The reader counts rows from the file's start. */
  @Override
  public long line() {
    return 0;
  }

  @Override
  public Schema schema() {
    Schema all = reader.schema();
    List<String> names = all.names().stream().filter(request.columns()::reads).toList();
    return Schema.of(names, names.stream().map(all::type).toList());
  }

  @Override
  public void close() {
    reader.close();
  }

  private void reportLacking() {
    Schema all = reader.schema();
    for (String name : request.columns().names()) {
      if (!all.has(name)) {
        String complaint = Grid.printable(Spelling.unknown("column", name, all.names()));
        request.remarks().lacks(name, new TidetableException(complaint));
      }
    }
  }
}
