package dev.tidetable.internal.chain;

import dev.tidetable.function.Aggregate;
import dev.tidetable.function.Result;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.Columns;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import dev.tidetable.table.Window;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Functions that run in turn, with one state each. */
public final class Chain implements Serializable {
  /** Stands in for {@link #applyStep}. */
  public interface StepCaller {
    Timetable call(int step, Window window, Timetable rows, Object[] states);
  }

  private static final long serialVersionUID = 1;

  private transient StreamFunction<?>[] steps;

  /** The same in the copies that Flink makes for its tasks. */
  private final long id = ThreadLocalRandom.current().nextLong();

  private transient volatile @Nullable StateCodec codec;
  private transient @Nullable CallWatch watch;

  public Chain(List<? extends StreamFunction<?>> steps) {
    if (steps.isEmpty()) {
      throw new UsageException("name a function to run");
    }
    this.steps = steps.toArray(new StreamFunction<?>[0]);
  }

  public List<StreamFunction<?>> steps() {
    return List.of(steps);
  }

  public boolean rowWise() {
    return steps().stream().allMatch(StreamFunction::rowWise);
  }

  public boolean takesLateRows() {
    return steps().stream().allMatch(StreamFunction::takesLateRows);
  }

  public boolean wantsWholeWindows() {
    return steps().stream().anyMatch(StreamFunction::wantsWholeWindows);
  }

  /** Whether a row's result can depend on other rows of its group. */
  public boolean combinesRows() {
    return !steps().stream().allMatch(step -> step instanceof StatelessFunction && step.rowWise());
  }

  /** The outputs that the steps write to besides the last one's results. */
  public Set<String> namedOutputs() {
    return ofAll(StreamFunction::namedOutputs);
  }

  public Set<String> filesRead() {
    return ofAll(StreamFunction::filesRead);
  }

  public Set<String> leadingInputs() {
    return ofAll(StreamFunction::leadingInputs);
  }

  /** The name of the step that this thread is calling. */
  public String currentStep() {
    return StepName.shown(steps[watch().step()]);
  }

  /** What a reader has to deliver for this chain when rows are grouped by {@code groupBy}. */
  public Columns columns(List<String> groupBy) {
    Columns columns = steps[0].columns();
    for (String name : groupBy) {
      columns = columns.any(name);
    }
    return columns;
  }

  /** The states of a new group, one for each step. */
  public Object[] init() {
    Object[] states = new Object[steps.length];
    CallWatch calls = watch();
    for (int i = 0; i < steps.length; i++) {
      calls.enter(i, states);
      try {
        states[i] = Objects.requireNonNull(steps[i].init(), "the initial state is null");
      } catch (RuntimeException e) {
        throw FunctionFailure.of(steps[i], "in init()", e);
      } finally {
        calls.leave();
      }
    }
    return states;
  }

  /** The results for one window. Each step's next state replaces its element of {@code states}. */
  public Timetable apply(Window window, Object[] states) {
    return apply(window, states, this::applyStep);
  }

  /** As above, with a caller that can step in where one step fails. */
  public Timetable apply(Window window, Object[] states, StepCaller caller) {
    Timetable rows = window;
    for (int i = 0; i < steps.length; i++) {
      rows = caller.call(i, window, rows, states);
      if (rows.isEmpty() && i + 1 < steps.length) {
        return Timetable.empty();
      }
    }
    return rows;
  }

  /** One step's results for {@code rows}, which are the window itself or what was made of it. */
  @SuppressWarnings("ReferenceEquality") // An equal table may be no window.
  public Timetable applyStep(int step, Window window, Timetable rows, Object[] states) {
    Window input = rows == window ? window : window.withRows(rows);
    return call(
        step, window, () -> keep(step, apply(steps[step], input, states[step]), window, states));
  }

  /** Takes a step's next state, and gives its results with the group's columns. */
  static Timetable keep(int step, Result<?> result, Window window, Object[] states) {
    states[step] = result.state();
    return window.withGroupColumns(result.table());
  }

  /** Calls a step, so that a slow call is watched and a failure names the window. */
  <T> T call(int step, Window window, Supplier<T> work) {
    CallWatch calls = watch();
    calls.enter(step, window);
    try {
      return Objects.requireNonNull(work.get(), "it returned null");
    } catch (RuntimeException | AssertionError | StackOverflowError | LinkageError e) {
      throw FunctionFailure.of(steps[step], window, e);
    } finally {
      calls.leave();
    }
  }

  /** Whether a step has no use for a late row, which is the window's only one. */
  @SuppressWarnings("unchecked") // The state came from the same step.
  public boolean dropsLateRow(int step, Window row, Object[] states) {
    return call(
        step,
        row,
        () -> ((StreamFunction<Object>) steps[step]).dropsLateRow(row.row(0), states[step]));
  }

  /** Whether no state can be changed in place. */
  public boolean hasImmutableStates() {
    return codec().isImmutable();
  }

  /** States for a copy of their group. */
  public Object[] copy(Object[] states) {
    return codec().copy(states);
  }

  /** The states as a JSON array. */
  public byte[] encode(Object[] states) {
    return codec().encode(states);
  }

  /** The states back from JSON. A new field takes its value from {@code init()}. */
  public Object[] decode(byte[] json) {
    return codec().decode(json);
  }

  /**
   * Refuses, before any row is read, a function or state that could not be sent to Flink's tasks or
   * stored.
   */
  public Shipment checkPortable() {
    decode(encode(init()));
    for (int step = 0; step < steps.length; step++) {
      if (steps[step] instanceof Aggregate) {
        new AggregateStep(this, step).checkStorable();
      }
    }
    return new Shipment(this);
  }

  /** Flink's own streams would refuse a function that holds a Path. */
  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    out.writeObject(new Shipment(steps));
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    steps = (StreamFunction<?>[]) ((Shipment) in.readObject()).content();
  }

  boolean isCopyOf(Chain other) {
    return id == other.id;
  }

  private Set<String> ofAll(Function<StreamFunction<?>, Set<String>> names) {
    Set<String> all = new TreeSet<>();
    steps().forEach(step -> all.addAll(names.apply(step)));
    return all;
  }

  private CallWatch watch() {
    if (watch == null) {
      watch = CallWatch.of(this);
    }
    return watch;
  }

  // Made on first use: a run on a file stores no state, and need not load Jackson's data binding.
  private StateCodec codec() {
    StateCodec known = codec;
    if (known == null) {
      known = new StateCodec(steps(), StreamFunction.class, this::init);
      codec = known;
    }
    return known;
  }

  @SuppressWarnings("unchecked") // Each state came from the same step's init() or apply().
  private static <S> Result<S> apply(StreamFunction<S> step, Window window, Object state) {
    return Objects.requireNonNull(step.apply(window, (S) state), "apply returned null");
  }
}
