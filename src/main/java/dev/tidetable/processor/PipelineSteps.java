package dev.tidetable.processor;

import dev.tidetable.function.StatelessFunction;
import dev.tidetable.table.Column;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.io.Serializable;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's lambdas that follow one another, as one function. Values pass between them as they
 * are.
 */
final class PipelineSteps implements StatelessFunction {
  private static final long serialVersionUID = 1;

  /** Takes a step's results. */
  interface Out {
    void accept(@Nullable Object key, @Nullable Object value);
  }

  /** One lambda, which gives any number of results for a key and a value. */
  interface Step<K extends @Nullable Object, V extends @Nullable Object> extends Serializable {
    void apply(K key, V value, Out out);
  }

  private final Step<?, ?>[] steps;

  PipelineSteps(List<Step<?, ?>> steps) {
    this.steps = steps.toArray(new Step<?, ?>[0]);
  }

  @Override
  public boolean rowWise() {
    return true;
  }

  @Override
  public Timetable apply(Window window) {
    PairTable results = new PairTable(window);
    run(window, results::at, results);
    return results.build();
  }

  /**
   * Passes each row through the steps. {@code before} hears which row the results that follow are
   * of.
   */
  void run(Timetable rows, IntConsumer before, Out last) {
    Out first = last;
    for (int i = steps.length - 1; i >= 0; i--) {
      first = link(steps[i], first);
    }
    Column keys = rows.schema().has(Timetable.KEY) ? rows.column(Timetable.KEY) : null;
    for (int row = 0; row < rows.rowCount(); row++) {
      before.accept(row);
      first.accept(keys == null ? null : keys.get(row), rows.row(row));
    }
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // The pipeline's types say what each step gets.
  private static <K extends @Nullable Object, V extends @Nullable Object> Out link(
      Step<K, V> step, Out next) {
    return (key, value) -> step.apply((K) key, (V) value, next);
  }
}
