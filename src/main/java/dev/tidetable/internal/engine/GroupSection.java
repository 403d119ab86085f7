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
      return group.cursor != Group.NONE;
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
      writeRows(group.pending, out);
    }

    @Override
    void read(Group group, TableCodec codec, ByteBuffer in) {
      readRows(group.pending, codec, in);
    }
  },

  /** Where the group stands in stream time. */
  ARRIVAL(6) {
    @Override
    boolean isIn(Group group) {
      return group.newest != Group.NONE;
    }

    @Override
    void write(Group group, TableCodec out) {
      out.putLong(group.newest)
          .putLong(group.arrivedAt)
          .putLong(group.firstPlace)
          .putLong(group.wakeAt)
          .putLong(group.wokenSteps)
          .putInt(group.finishedSteps);
    }

    @Override
    void read(Group group, TableCodec codec, ByteBuffer in) {
      group.newest = in.getLong();
      group.arrivedAt = in.getLong();
      group.firstPlace = in.getLong();
      group.wakeAt = in.getLong();
      group.wokenSteps = in.getLong();
      group.finishedSteps = in.getInt();
    }
  },

  /** The first stage's panes, its next start and its columns. */
  WINDOWS(7) {
    @Override
    boolean isIn(Group group) {
      return group.blank != null;
    }

    @Override
    void write(Group group, TableCodec out) {
      group.writeWindows(out);
    }

    @Override
    void read(Group group, TableCodec codec, ByteBuffer in) {
      group.readWindows(codec, in);
    }
  },

  /** All of the later stages. One with no columns has only its cursor. */
  LATER_STAGES(8) {
    @Override
    boolean isIn(Group group) {
      return group.stageCount() > 1;
    }

    @Override
    void write(Group group, TableCodec out) {
      out.putInt(group.stageCount());
      for (int index = 1; index < group.stageCount(); index++) {
        StageState stage = group.stage(index);
        out.putLong(stage.cursor).putInt(stage.blank == null ? 0 : 1);
        if (stage.blank != null) {
          stage.writeWindows(out);
          writeRows(stage.pending, out);
        }
      }
    }

    @Override
    void read(Group group, TableCodec codec, ByteBuffer in) {
      for (int index = 1, count = in.getInt(); index < count; index++) {
        StageState stage = group.stage(index);
        stage.cursor = in.getLong();
        if (in.getInt() == 1) {
          stage.readWindows(codec, in);
          readRows(stage.pending, codec, in);
        }
      }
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

  private static void writeRows(PendingRows rows, TableCodec out) {
    out.putInt(rows.isSorted() ? 1 : 0).putBatch(rows.first(rows.size()));
  }

  private static void readRows(PendingRows pending, TableCodec codec, ByteBuffer in) {
    boolean sorted = in.getInt() == 1;
    Batch rows = codec.getBatch(in);
    if (rows.size() > 0) {
      pending.append(rows, 0, rows.size(), sorted);
    }
  }
}
