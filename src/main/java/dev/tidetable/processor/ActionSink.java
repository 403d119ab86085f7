package dev.tidetable.processor;

import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.SinkWriter;
import dev.tidetable.table.Timetable;

/**
 * The end of a pipeline that passes its results to a lambda. As an output, it gets them in time
 * order.
 */
record ActionSink(PipelineSteps steps, PipelineSteps.Out action) implements Sink, SinkWriter {
  @Override
  public String name() {
    return "forEach";
  }

  @Override
  public SinkWriter write() {
    return this;
  }

  @Override
  public void write(Timetable rows) {
    steps.run(rows, row -> {}, action);
  }

  @Override
  public void flush() {}

  @Override
  public void commit() {}

  @Override
  public void close() {}
}
