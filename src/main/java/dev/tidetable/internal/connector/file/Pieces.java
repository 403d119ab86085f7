package dev.tidetable.internal.connector.file;

import dev.tidetable.internal.format.lines.LineTooLong;
import dev.tidetable.internal.format.lines.Piece;
import dev.tidetable.internal.format.lines.PieceReader;
import dev.tidetable.internal.format.lines.TextRequest;
import dev.tidetable.internal.format.time.DayOrder;
import dev.tidetable.internal.spi.ColumnSurvey;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The pieces of several files, one file after another. Errors name the file. */
final class Pieces implements AutoCloseable {
  private final List<InputFile> inputs;
  private final ReadOptions options;
  private final Columns columns;
  private final Set<InputFile> midnightEnds;
  private final Set<String> names = new LinkedHashSet<>();
  private final Set<String> fields = new LinkedHashSet<>();
  private final Map<String, ColumnType> types = new HashMap<>();
  private final FileRemarks remarks;
  private Set<DayOrder> dayOrders = DayOrder.ANY;

  private int position = -1;
  private long bytesBefore;
  private int filesWithText;
  private @Nullable OpenFile file;
  private @Nullable PieceReader reader;

  /** {@code midnightEnds} has the files in which 00:00 is known to end its date. */
  Pieces(
      List<InputFile> inputs, ReadOptions options, Columns columns, Set<InputFile> midnightEnds) {
    this.midnightEnds = midnightEnds;
    this.inputs = inputs;
    this.options = options;
    this.columns = columns;
    this.remarks = new FileRemarks(inputs.size());
  }

  /** The next piece, or null after the last of the last file. */
  @Nullable Piece next() {
    try {
      while (true) {
        Piece piece = reader == null ? null : reader.next();
        if (piece != null) {
          noteTypes(piece.rows());
          return piece;
        }
        if (!openNext()) {
          return null;
        }
      }
    } catch (IOException e) {
      throw InputFiles.cannotRead(input().name(), e);
    } catch (UsageException e) {
      throw e;
    } catch (TidetableException e) {
      String line = e instanceof LineTooLong && reader != null ? ", line " + line() : "";
      throw new TidetableException(input().name() + line + ": " + e.getMessage(), e);
    }
  }

  /** See {@link PieceReader#again}. */
  Piece again(Set<DayOrder> orders) {
    dayOrders = orders;
    return Objects.requireNonNull(reader).again(orders);
  }

  /** The file of the last piece. */
  InputFile input() {
    return inputs.get(position);
  }

  /** The line at which the last piece starts. */
  long line() {
    return Objects.requireNonNull(reader).line();
  }

  long bytesRead() {
    return bytesBefore + (file == null ? 0 : file.bytesRead());
  }

  /** The names of the columns of the files that have been read to their end, in order. */
  Set<String> names() {
    return names;
  }

  /** Of the same files. */
  ColumnSurvey survey(boolean hadRows) {
    return ColumnSurvey.of(hadRows, fields, types.keySet(), options.schema());
  }

  /** Refuses a column that was asked for and is in no file. All of them must have been read. */
  void requireColumns() {
    remarks.requireColumns(filesWithText);
  }

  List<String> notices() {
    return remarks.notices();
  }

  /** Whether any file so far had more than white space. */
  boolean anyText() {
    return filesWithText > 0;
  }

  @Override
  public void close() {
    if (reader != null) {
      reader.close();
      reader = null;
    }
    try (OpenFile open = file) {
      bytesBefore += open == null ? 0 : open.bytesRead();
      file = null;
    } catch (IOException e) {
      throw InputFiles.cannotRead(input().name(), e);
    }
  }

  /** The type of a column with no value may be a guess, which later files need not follow. */
  private void noteTypes(Timetable rows) {
    for (int i = 0; i < rows.columnCount(); i++) {
      if (!rows.column(i).isAllMissing()) {
        types.put(rows.schema().name(i), rows.schema().type(i));
      }
    }
  }

  private boolean openNext() throws IOException {
    if (reader != null) {
      names.addAll(reader.schema().names());
      fields.addAll(reader.fields());
    }
    close();
    if (position + 1 == inputs.size()) {
      return false;
    }
    file = new OpenFile(inputs.get(++position));
    reader =
        file.reader(
            new TextRequest(
                options,
                columns,
                Map.copyOf(types),
                dayOrders,
                input().isLive(),
                midnightEnds.contains(input()),
                remarks));
    filesWithText += reader == null ? 0 : 1;
    return true;
  }
}
