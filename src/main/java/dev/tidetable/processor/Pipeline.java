package dev.tidetable.processor;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.chain.Unchanged;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.internal.spi.StreamParts;
import dev.tidetable.stream.EventStream;
import dev.tidetable.table.Row;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Transforms a stream row by row, in the manner of Kafka Streams. Each step gives a new pipeline.
 * The lambdas keep no state, since between topics they are sent to Flink's tasks; for state, {@link
 * #apply} a function.
 *
 * <p>{@link #forEach} and {@link #to} run it. A file or an in-memory stream is run to its end
 * before they return. A Kafka or test stream is run until the processor that they give is closed.
 *
 * @param <K> the keys' type: at first that of the column {@code key}
 * @param <V> the values' type: at first the whole row
 */
public final class Pipeline<K extends @Nullable Object, V extends @Nullable Object> {
  /**
   * A function of a key and a value.
   *
   * @param <K> the key's type
   * @param <V> the value's type
   * @param <R> the result's type
   */
  @FunctionalInterface
  public interface Mapper<
          K extends @Nullable Object, V extends @Nullable Object, R extends @Nullable Object>
      extends Serializable {
    /** The result for one row. */
    R apply(K key, V value);
  }

  /**
   * A function of a value.
   *
   * @param <V> the value's type
   * @param <R> the result's type
   */
  @FunctionalInterface
  public interface ValueMapper<V extends @Nullable Object, R extends @Nullable Object>
      extends Serializable {
    /** The result for one row. */
    R apply(V value);
  }

  private final EventStream input;
  private final List<StreamFunction<?>> functions;
  private final List<PipelineSteps.Step<?, ?>> steps;
  private final Consumer<ProcessorBuilder> options;
  private final boolean untilEnd;

  private Pipeline(
      EventStream input,
      List<StreamFunction<?>> functions,
      List<PipelineSteps.Step<?, ?>> steps,
      Consumer<ProcessorBuilder> options,
      boolean untilEnd) {
    this.input = input;
    this.functions = functions;
    this.steps = steps;
    this.options = options;
    this.untilEnd = untilEnd;
  }

  /** The rows of a stream, each with its key. */
  public static Pipeline<@Nullable Object, Row> from(EventStream input) {
    return new Pipeline<>(input, List.of(), List.of(), builder -> {}, false);
  }

  /** Gives each row a new key and value. */
  public <K2 extends @Nullable Object, V2 extends @Nullable Object> Pipeline<K2, V2> map(
      Mapper<? super K, ? super V, KeyValue<K2, V2>> mapper) {
    return step((K key, V value, PipelineSteps.Out out) -> {
      KeyValue<K2, V2> pair = mapper.apply(key, value);
      out.accept(pair.key(), pair.value());
    });
  }

  /** Turns each row into any number of keys and values, with its time. */
  public <K2 extends @Nullable Object, V2 extends @Nullable Object> Pipeline<K2, V2> flatMap(
      Mapper<? super K, ? super V, ? extends Iterable<KeyValue<K2, V2>>> mapper) {
    return step((K key, V value, PipelineSteps.Out out) ->
        mapper.apply(key, value).forEach(pair -> out.accept(pair.key(), pair.value())));
  }

  /** Gives each row a new value, and keeps its key. */
  public <V2 extends @Nullable Object> Pipeline<K, V2> mapValues(
      ValueMapper<? super V, ? extends V2> mapper) {
    return step((K key, V value, PipelineSteps.Out out) -> out.accept(key, mapper.apply(value)));
  }

  /** Turns each row into any number of values, with its time and key. */
  public <V2 extends @Nullable Object> Pipeline<K, V2> flatMapValues(
      ValueMapper<? super V, ? extends Iterable<? extends V2>> mapper) {
    return step((K key, V value, PipelineSteps.Out out) ->
        mapper.apply(value).forEach(each -> out.accept(key, each)));
  }

  /** Keeps the rows that pass a test. */
  public Pipeline<K, V> filter(Mapper<? super K, ? super V, Boolean> test) {
    return step((K key, V value, PipelineSteps.Out out) -> {
      if (test.apply(key, value)) {
        out.accept(key, value);
      }
    });
  }

  /** Runs a function on the rows so far. */
  public Pipeline<@Nullable Object, Row> apply(StreamFunction<?> function) {
    return new Pipeline<>(input, plus(allFunctions(), function), List.of(), options, untilEnd);
  }

  /**
   * Sets any of a processor's options, such as {@code options(run ->
   * run.groupBy("key").state(folder))}.
   */
  public Pipeline<K, V> options(Consumer<ProcessorBuilder> more) {
    return new Pipeline<>(input, functions, steps, options.andThen(more), untilEnd);
  }

  /**
   * Runs a Kafka or test stream only to where it ends now, before {@link #forEach} or {@link #to}
   * returns.
   */
  public Pipeline<K, V> untilEnd() {
    return new Pipeline<>(input, functions, steps, options, true);
  }

  /**
   * Runs the pipeline, and passes each result to {@code action} in this JVM. Nothing is stored, so
   * a new run starts anew.
   */
  @SuppressWarnings("unchecked") // The steps so far give a K and a V.
  public EventStreamProcessor forEach(BiConsumer<? super K, ? super V> action) {
    ActionSink sink =
        new ActionSink(new PipelineSteps(steps), (key, value) -> action.accept((K) key, (V) value));
    return run(builder -> builder.output(sink), functions);
  }

  /** Runs the pipeline into a stream. Between two topics, each result is written exactly once. */
  public EventStreamProcessor to(EventStream output) {
    return run(builder -> builder.output(output), allFunctions());
  }

  private EventStreamProcessor run(
      Consumer<ProcessorBuilder> ending, List<StreamFunction<?>> chain) {
    ProcessorBuilder builder = new ProcessorBuilder(input);
    if (functions.isEmpty()) {
      // No step looks beyond its row, so none need wait for a window to fill.
      builder.rows(1);
    }
    (chain.isEmpty() ? List.of(Unchanged.ROWS) : chain).forEach(builder::then);
    options.andThen(ending).accept(builder);
    EventStreamProcessor processor = builder.build();
    Source source = StreamParts.of(input).source();
    if (!untilEnd && source.isEndless()) {
      try {
        return processor.start();
      } catch (RuntimeException e) {
        processor.close();
        throw e;
      }
    }
    try (processor) {
      processor.runToEnd();
    }
    return processor;
  }

  private <K2 extends @Nullable Object, V2 extends @Nullable Object> Pipeline<K2, V2> step(
      PipelineSteps.Step<K, V> step) {
    return new Pipeline<>(input, functions, plus(steps, step), options, untilEnd);
  }

  private List<StreamFunction<?>> allFunctions() {
    return steps.isEmpty() ? functions : plus(functions, new PipelineSteps(steps));
  }

  private static <T> List<T> plus(List<? extends T> items, T last) {
    List<T> all = new ArrayList<>(items);
    all.add(last);
    return all;
  }
}
