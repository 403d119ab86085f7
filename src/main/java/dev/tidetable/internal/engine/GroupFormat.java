package dev.tidetable.internal.engine;

import dev.tidetable.internal.rows.TableCodec;
import dev.tidetable.table.TidetableException;
import java.nio.ByteBuffer;
import java.util.List;

/** A whole group as bytes: each {@link GroupSection} that it has, after that section's tag. */
public final class GroupFormat {
  private static final List<GroupSection> SECTIONS = List.of(GroupSection.values());

  private GroupFormat() {}

  /** Changes nothing in the group, since it runs beside the job. */
  public static void write(Group group, TableCodec out) {
    for (GroupSection section : SECTIONS) {
      if (section.isIn(group)) {
        section.write(group, out.putInt(section.tag));
      }
    }
  }

  /** Reads what {@link #write} wrote, which must be all that is left in the buffer. */
  public static Group read(TableCodec codec, ByteBuffer in) {
    Group group = new Group();
    while (in.hasRemaining()) {
      tagged(in.getInt()).read(group, codec, in);
    }
    return group;
  }

  /**
   * Reads a group of format 1, whose sections come in a fixed order with no tags. It had no holds.
   */
  public static Group readFormatOne(TableCodec codec, ByteBuffer in) {
    Group group = new Group();
    GroupSection.CURSOR.read(group, codec, in);
    GroupSection.HEADER.read(group, codec, in);
    GroupSection.STATES.read(group, codec, in);

    if (in.hasRemaining()) {
      GroupSection.ROWS.read(group, codec, in);
    }
    return group;
  }

  /** To go on without a section would lose what it holds. */
  private static GroupSection tagged(int tag) {
    for (GroupSection section : SECTIONS) {
      if (section.tag == tag) {
        return section;
      }
    }
    throw new TidetableException(
        "a stored group has a section that this release does not know ("
            + tag
            + "); resume with the release that wrote it");
  }
}
