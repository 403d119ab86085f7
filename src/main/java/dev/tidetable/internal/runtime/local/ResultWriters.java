package dev.tidetable.internal.runtime.local;

import dev.tidetable.internal.plan.RunSpec;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.table.Timetable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One call's writes to all the outputs that take results. */
final class ResultWriters implements AutoCloseable {
  private final Map<String, ResultWriter> byName = new LinkedHashMap<>();

  ResultWriters(RunSpec spec, SetAside setAside) {
    List<SinkWriter> open = new ArrayList<>();
    try {
      spec.outputs()
          .ofResults()
          .forEach((name, sink) -> {
            open.add(sink.writeWith(List.copyOf(open)));
            byName.put(name, new ResultWriter(open.getLast(), spec.chain().rowWise(), setAside));
          });
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  void forEach(Consumer<ResultWriter> action) {
    byName.values().forEach(action);
  }

  /** With no such output, the results are only counted. */
  void write(String output, String groupId, Timetable results, Batch window) {
    ResultWriter writer = byName.get(output);
    if (writer != null) {
      writer.write(groupId, results, window);
    }
  }

  /** Whether results so far can be kept: there are outputs, and none has failed. */
  boolean areSound() {
    return !byName.isEmpty() && byName.values().stream().noneMatch(ResultWriter::hasFailed);
  }

  Optional<Instant> newestTime() {
    return byName.values().stream()
        .flatMap(writer -> writer.newestTime().stream())
        .max(Comparator.naturalOrder());
  }

  /** No output is committed until all have taken their rows. */
  void commit() {
    forEach(ResultWriter::writeHeldRows);
    forEach(ResultWriter::commit);
  }

  @Override
  public void close() {
    close(byName.values().iterator());
  }

  @SuppressWarnings("try")
  private static void close(Iterator<ResultWriter> writers) {
    if (writers.hasNext()) {
      try (ResultWriter unused = writers.next()) {
        close(writers);
      }
    }
  }
}
