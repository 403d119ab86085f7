package dev.tidetable.internal.window;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.format.Batch;
import dev.tidetable.internal.format.TableCodec;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * All that is kept for one group. Its waiting rows and the functions' states are stored together,
 * so a restore never applies a window twice.
 */
public final class Group {
  static final long NEVER = Long.MAX_VALUE;
  private static final byte[] NO_STATE = {};

  final PendingRows pending;

  /**
   * A row earlier than this is late. Flink does not store watermarks, so each group keeps its own.
   */
  long floor = Long.MIN_VALUE;

  /** By the clock, in milliseconds: when a row last came, and since when a short window waits. */
  long lastSeen;

  long waitingSince = NEVER;

  /** The times of this group's live entries in the engine's two agendas. */
  long dueAt = NEVER;

  long alarmAt = NEVER;

  private byte[] storedStates = NO_STATE;
  private Object @Nullable [] states;
  private @Nullable Chain chain;

  Group() {
    this(new PendingRows());
  }

  private Group(PendingRows pending) {
    this.pending = pending;
  }

  /** The live states, which stay JSON until a window needs them. */
  Object[] states(Chain steps) {
    if (states == null) {
      states = storedStates.length == 0 ? steps.init() : steps.decode(storedStates);
      storedStates = NO_STATE;
      chain = steps;
    }
    return states;
  }

  /** The functions' states as a JSON array; no bytes before the group's first window. */
  public byte[] statesAsJson() {
    return states == null || chain == null ? storedStates : chain.encode(states);
  }

  public int waitingRows() {
    return pending.size();
  }

  /** A deep copy. Users change state in place while a checkpoint is being written. */
  public Group copy() {
    Group copy = new Group(pending.copy());
    copy.floor = floor;
    copy.lastSeen = lastSeen;
    copy.waitingSince = waitingSince;
    copy.dueAt = dueAt;
    copy.alarmAt = alarmAt;
    if (states != null && chain != null && chain.hasImmutableStates()) {
      copy.states = states.clone();
      copy.chain = chain;
    } else {
      copy.storedStates = statesAsJson();
    }
    return copy;
  }

  /** Changes nothing here, since it runs beside the job. */
  public void write(TableCodec out) {
    out.putLong(floor)
        .putLong(lastSeen)
        .putLong(waitingSince)
        .putLong(dueAt)
        .putLong(alarmAt)
        .putBytes(statesAsJson());
    if (pending.size() > 0) {
      out.putInt(pending.isSorted() ? 1 : 0).putBatch(pending.first(pending.size()));
    }
  }

  /** Reads what {@link #write} wrote, which must be all that is left in the buffer. */
  public static Group read(TableCodec codec, ByteBuffer in) {
    Group group = new Group();
    group.floor = in.getLong();
    group.lastSeen = in.getLong();
    group.waitingSince = in.getLong();
    group.dueAt = in.getLong();
    group.alarmAt = in.getLong();
    group.storedStates = TableCodec.getBytes(in);
    if (in.hasRemaining()) {
      boolean sorted = in.getInt() == 1;
      Batch rows = codec.getBatch(in);
      group.pending.append(rows, 0, rows.size(), sorted);
    }
    return group;
  }
}
