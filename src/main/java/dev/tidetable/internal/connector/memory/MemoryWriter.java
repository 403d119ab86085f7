package dev.tidetable.internal.connector.memory;

import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Holds the tables of a write to memory until it is committed. */
public final class MemoryWriter implements SinkWriter {
  private final boolean hasKeys;
  private final Consumer<List<Timetable>> target;
  private final List<Timetable> written = new ArrayList<>();

  public MemoryWriter(boolean hasKeys, Consumer<List<Timetable>> target) {
    this.hasKeys = hasKeys;
    this.target = target;
  }

  @Override
  public void write(Timetable rows) {
    written.add(rows);
  }

  @Override
  public boolean hasKeys() {
    return hasKeys;
  }

  @Override
  public void flush() {
    commit();
  }

  @Override
  public void commit() {
    List<Timetable> tables = List.copyOf(written);
    written.clear();
    if (!tables.isEmpty()) {
      target.accept(tables);
    }
  }

  @Override
  public void close() {}
}
