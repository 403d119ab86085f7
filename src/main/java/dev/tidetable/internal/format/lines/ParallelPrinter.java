package dev.tidetable.internal.format.lines;

import dev.tidetable.internal.io.Background;
import dev.tidetable.internal.io.ByteSink;
import dev.tidetable.internal.rows.Batches;
import dev.tidetable.table.Timetable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;

/** Prints rows on every core, and sends their text in order. */
public final class ParallelPrinter implements AutoCloseable {
  private static final int TASK_WEIGHT = 1 << 19;

  /** What a format adds to the printing. */
  public interface Tasks {
    /**
     * Is called in the writer's thread, in order, and may put what comes before the rows. The
     * result puts the rows, in any thread.
     */
    Runnable prepare(List<Timetable> tables, ByteSink text);
  }

  private final OutputStream out;
  private final Tasks tasks;
  private final Background<ByteSink> printing = new Background<>();
  private final ArrayDeque<ByteSink> spare = new ArrayDeque<>();
  private List<Timetable> waiting = new ArrayList<>();
  private long waitingWeight;

  public ParallelPrinter(OutputStream out, Tasks tasks) {
    this.out = out;
    this.tasks = tasks;
  }

  /** Halves a table until its parts are light, so that little text waits to be sent. */
  public void add(Timetable table) {
    if (table.isEmpty()) {
      return;
    }
    long weight = Batches.weight(table);
    int half = table.rowCount() / 2;
    if (weight > 2 * TASK_WEIGHT && half > 0) {
      add(table.slice(0, half));
      add(table.slice(half, table.rowCount()));
      return;
    }
    waiting.add(table);
    waitingWeight += weight;
    if (waitingWeight >= TASK_WEIGHT / 2) {
      print();
    }
  }

  /** Starts on the rows that wait, even if there are none. */
  public void print() {
    ByteSink text = spare.isEmpty() ? new ByteSink(1 << 12) : spare.pop().clear();
    Runnable task = tasks.prepare(waiting, text);
    waiting = new ArrayList<>();
    waitingWeight = 0;
    printing.add(Executors.callable(task, text));
    while (printing.isFull()) {
      send(printing.take());
    }
  }

  /** Adds text after the rows that have been started on. */
  public void put(byte[] text) {
    ByteSink ready = new ByteSink().put(text);
    printing.add(() -> ready);
  }

  /** Sends all the rows so far. */
  public void flush() {
    if (!waiting.isEmpty()) {
      print();
    }
    while (!printing.isEmpty()) {
      send(printing.take());
    }
    try {
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    printing.close();
  }

  private void send(ByteSink text) {
    try {
      text.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    spare.push(text);
  }
}
