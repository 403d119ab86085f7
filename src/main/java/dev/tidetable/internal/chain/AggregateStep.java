package dev.tidetable.internal.chain;

import dev.tidetable.function.Aggregate;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls an {@link Aggregate} of a chain, and stores its partial results. */
public final class AggregateStep {
  private final Chain chain;
  private final int step;
  private final Aggregate<Object> aggregate;
  private volatile @Nullable StateCodec codec;

  @SuppressWarnings("unchecked") // Each partial result comes from the same step.
  public AggregateStep(Chain chain, int step) {
    this.chain = chain;
    this.step = step;
    this.aggregate = (Aggregate<Object>) chain.steps().get(step);
  }

  /** Its place in the chain. */
  public int position() {
    return step;
  }

  public boolean addsInAnyOrder() {
    return aggregate.addsInAnyOrder();
  }

  /** {@code partial} is null if there were no rows so far. */
  public Object add(@Nullable Object partial, Window window, Timetable rows) {
    return chain.call(
        step, window, () -> aggregate.add(partial == null ? aggregate.empty() : partial, rows));
  }

  /** Null stands for no rows here too. */
  public @Nullable Object merge(@Nullable Object earlier, @Nullable Object later, Window window) {
    if (earlier == null || later == null) {
      return earlier == null ? later : earlier;
    }
    return chain.call(step, window, () -> aggregate.merge(earlier, later));
  }

  public Timetable finish(Window window, Object partial) {
    return chain.call(
        step, window, () -> window.withGroupColumns(aggregate.finish(window, partial)));
  }

  /** Whether a partial result can be shared by copies of its group. */
  public boolean isImmutable() {
    return codec().isImmutable();
  }

  public byte[] encode(Object partial) {
    return codec().encode(new Object[] {partial});
  }

  public Object decode(byte[] json) {
    return codec().decode(json)[0];
  }

  void checkStorable() {
    decode(encode(aggregate.empty()));
  }

  // Made on first use, as the chain's own is.
  private StateCodec codec() {
    StateCodec known = codec;
    if (known == null) {
      known =
          new StateCodec(
              List.of(aggregate), Aggregate.class, () -> new Object[] {aggregate.empty()});
      codec = known;
    }
    return known;
  }
}
