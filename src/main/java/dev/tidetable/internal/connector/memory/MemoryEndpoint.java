package dev.tidetable.internal.connector.memory;

import dev.tidetable.internal.io.Pause;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.sort.StableOrder;
import dev.tidetable.internal.spi.Feed;
import dev.tidetable.internal.spi.FeedListener;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.CommonSchema;
import dev.tidetable.table.Schema;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Tables kept as they were given. Any thread may read and write. */
public final class MemoryEndpoint implements Source, Sink {
  private final String name;
  private final List<Timetable> tables = new ArrayList<>();
  private CommonSchema columns = new CommonSchema();
  private volatile ReadOptions options = ReadOptions.DEFAULTS;

  public MemoryEndpoint(String name) {
    this.name = name;
  }

  public void configure(ReadOptions newOptions) {
    options = newOptions;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public ReadOptions readOptions() {
    return options;
  }

  @Override
  public Feed read(FeedRequest request, FeedListener listener) {
    return new Reader(request);
  }

  @Override
  public SinkWriter write() {
    return new MemoryWriter(false, this::append);
  }

  private synchronized void append(List<Timetable> written) {
    CommonSchema all = new CommonSchema(columns);
    written.forEach(all::add);
    columns = all;
    tables.addAll(written);
  }

  private synchronized List<Timetable> tablesFrom(int first) {
    return List.copyOf(tables.subList(first, tables.size()));
  }

  private synchronized Schema columns() {
    return columns.schema();
  }

  private final class Reader implements Feed {
    private final FeedRequest request;
    private int tablesRead;
    private long rowsRead;
    private boolean stops;
    private Batch backlog;

    Reader(FeedRequest request) {
      this.request = request;
      this.backlog = unread();
      if (request.from() instanceof StartAt.Last last) {
        long[] times = new long[backlog.size()];
        Arrays.setAll(times, backlog.rows().times()::bits);
        backlog =
            backlog.take(
                Arrays.stream(StableOrder.of(times, backlog.places()))
                    .skip(Math.max(0, times.length - last.rows()))
                    .toArray());
      }
    }

    @Override
    public Chunk poll() {
      Batch batch = backlog.size() > 0 ? backlog : unread();
      backlog = Batch.EMPTY;
      if (batch.size() > 0) {
        // As one batch, so that the engine sorts all that is there before it cuts a window.
        return new Chunk(
            Stream.of(request.deliver(batch)).filter(rows -> rows.size() > 0).toList(),
            Watermarks.ALL);
      }
      if (!stops) {
        Pause.of(Duration.ofMillis(5));
      }
      return new Chunk(List.of(), stops ? Watermarks.END : Watermarks.ALL);
    }

    @Override
    public void stopAtPresentEnd(boolean stop) {
      stops = stop;
    }

    @Override
    public boolean isLive() {
      return !stops;
    }

    @Override
    public Schema schema() {
      return columns();
    }

    @Override
    public void close() {}

    /** The type that the function declares, else the one in the options, else the column's own. */
    private ColumnType typeToRead(String column, Schema own) {
      ColumnType type = (options.schema().has(column) ? options.schema() : own).type(column);
      Set<ColumnType> allowed = request.columns().types(column);
      // Quoted numbers stay text, and whatever computes with them reads them as numbers.
      boolean quoted = type == ColumnType.TEXT && own.type(column) == type && allowed.size() > 1;
      if (allowed.contains(type) || quoted) {
        return type;
      }
      return allowed.size() == 1 ? allowed.iterator().next() : ColumnType.DOUBLE;
    }

    private Batch unread() {
      List<Timetable> unread = tablesFrom(tablesRead);
      tablesRead += unread.size();
      Timetable rows = Timetable.concat(unread);
      if (rows.isEmpty()) {
        return Batch.EMPTY;
      }
      Schema all = columns();
      request.columns().names().forEach(all::require);
      List<String> read = all.names().stream().filter(request.columns()::reads).toList();
      Batch batch =
          Batch.numbered(
              rows.conform(
                  Schema.of(read, read.stream().map(name -> typeToRead(name, all)).toList())),
              rowsRead);
      rowsRead += batch.size();
      return batch;
    }
  }
}
