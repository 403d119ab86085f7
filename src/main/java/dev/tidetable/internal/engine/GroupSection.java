package dev.tidetable.internal.engine;

import dev.tidetable.internal.progress.Hold;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.TableCodec;
import java.nio.ByteBuffer;

/**
 * A part of a stored group. Each is written and read by itself, so a store can keep them apart. One
 * that is absent leaves its part as in a new group, so a new section needs no new format version.
 */
enum GroupSection {
  /** The group's moments by the clock, and when it is due. */
  HEADER(1) {
    @Override
    boolean isIn(Group group) {
      return true;
    }

    @Override
    void write(Group group, TableCodec out) {
      out.putLong(group.lastSeen)
          .putLong(group.waitingSince)
          .putLong(group.dueAt)
          .putLong(group.alarmAt);
    }

    @Override
    void read(Group group, TableCodec codec, ByteBuffer in) {
      group.lastSeen = in.getLong();
      group.waitingSince = in.getLong();
      group.dueAt = in.getLong();
      group.alarmAt = in.getLong();
    }
  },

  /** The functions' states, as JSON. */
  STATES(2) {
    @Override
    boolean isIn(Group group) {
      return group.hasStates();
    }

    @Override
    void write(Group group, TableCodec out) {
      out.putBytes(group.statesAsJson());
    }

    @Override
    void read(Group group, TableCodec codec, ByteBuffer in) {
      group.restoreStates(TableCodec.getBytes(in));
    }
  },

  /** How far the window policy has got. */
  CURSOR(3) {
    @Override
    boolean isIn(Group group) {
      return group.cursor != Group.NO_CURSOR;
    }

    @Override
    void write(Group group, TableCodec out) {
      out.putLong(group.cursor);
    }

    @Override
    void read(Group group, TableCodec codec, ByteBuffer in) {
      group.cursor = in.getLong();
    }
  },

  /** The stragglers that a look-ahead has found. */
  HOLDS(4) {
    @Override
    boolean isIn(Group group) {
      return group.isHeld();
    }

    @Override
    void write(Group group, TableCodec out) {
      out.putInt(group.holds().size());
      group.holds().forEach(hold -> hold.write(out));
    }

    @Override
    void read(Group group, TableCodec codec, ByteBuffer in) {
      for (int left = in.getInt(); left > 0; left--) {
        group.hold(Hold.read(in));
      }
    }
  },

  /** The rows that wait. Reading appends them, so they may come in several sections. */
  ROWS(5) {
    @Override
    boolean isIn(Group group) {
      return group.pending.size() > 0;
    }

    @Override
    void write(Group group, TableCodec out) {
      PendingRows rows = group.pending;
      out.putInt(rows.isSorted() ? 1 : 0).putBatch(rows.first(rows.size()));
    }

    @Override
    void read(Group group, TableCodec codec, ByteBuffer in) {
      boolean sorted = in.getInt() == 1;
      Batch rows = codec.getBatch(in);
      group.pending.append(rows, 0, rows.size(), sorted);
    }
  };

  /** What stored state knows it by. */
  final int tag;

  GroupSection(int tag) {
    this.tag = tag;
  }

  abstract boolean isIn(Group group);

  abstract void write(Group group, TableCodec out);

  abstract void read(Group group, TableCodec codec, ByteBuffer in);
}
