package dev.tidetable.internal.engine;

import dev.tidetable.internal.chain.AggregateStep;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.TableCodec;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The partial result of a run of rows that no window's start or end divides. */
final class Pane {
  /** In the policy's own measure: a time, or a number of rows. */
  long end;

  long firstTime = Long.MAX_VALUE;
  long lastTime = Long.MIN_VALUE;
  long firstPlace;
  long rows;

  /** One of these two is enough, and neither is there if a step has dropped all the rows. */
  private @Nullable Object partial;

  private volatile byte @Nullable [] json;
  private @Nullable AggregateStep aggregate;

  Pane(long end) {
    this.end = end;
  }

  /** Adds what the steps before the aggregate have made of {@code input}. */
  void add(AggregateStep step, Window window, Batch input, Timetable made) {
    TimeColumn times = input.rows().times();
    firstPlace = times.bits(0) < firstTime ? input.places()[0] : firstPlace;
    firstTime = Math.min(firstTime, times.bits(0));
    lastTime = Math.max(lastTime, times.bits(times.size() - 1));
    rows += input.size();
    if (!made.isEmpty()) {
      partial = step.add(partial(step), window, made);
      json = null;
    }
  }

  /** It stays JSON until it is needed. */
  @Nullable Object partial(AggregateStep step) {
    byte[] stored = json;
    aggregate = step;
    if (partial == null && stored != null) {
      partial = step.decode(stored);
    }
    return partial;
  }

  /** A deep copy: an aggregate may change its partial result while a checkpoint is written. */
  Pane copy() {
    Pane copy = new Pane(end);
    copy.firstTime = firstTime;
    copy.lastTime = lastTime;
    copy.firstPlace = firstPlace;
    copy.rows = rows;
    copy.aggregate = aggregate;
    boolean isShared = aggregate != null && aggregate.isImmutable();
    copy.partial = isShared ? partial : null;
    copy.json = isShared ? json : asJson();
    return copy;
  }

  void write(TableCodec out) {
    out.putLong(end).putLong(firstTime).putLong(lastTime).putLong(firstPlace).putLong(rows);
    out.putBytes(Objects.requireNonNullElse(asJson(), new byte[0]));
  }

  static Pane read(ByteBuffer in) {
    Pane pane = new Pane(in.getLong());
    pane.firstTime = in.getLong();
    pane.lastTime = in.getLong();
    pane.firstPlace = in.getLong();
    pane.rows = in.getLong();
    byte[] stored = TableCodec.getBytes(in);
    pane.json = stored.length == 0 ? null : stored;
    return pane;
  }

  /** It is kept, since most panes are the same at the next checkpoint. */
  private byte @Nullable [] asJson() {
    if (json == null && partial != null && aggregate != null) {
      json = aggregate.encode(partial);
    }
    return json;
  }
}
