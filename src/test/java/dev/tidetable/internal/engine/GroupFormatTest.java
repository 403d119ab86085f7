package dev.tidetable.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.internal.progress.Hold;
import dev.tidetable.internal.rows.TableCodec;
import dev.tidetable.table.TidetableException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class GroupFormatTest {
  /** As release 0.1.0 wrote a group with a state, and two rows that are out of order. */
  private static final byte[] FORMAT_ONE =
      Base64.getMimeDecoder()
          .decode(
              """
              CwAAAAAAAAAMAAAAAAAAAA0AAAAAAAAADgAAAAAAAAAPAAAAAAAAAAUAAABbMS41XQAAAAACAAAA
              AQAAAAIAAAB4TAAAlDV3AAAAAADKmjsAAAAAABQAAAAAAAAACgAAAAAAAAACAAAAAAAAAAEAAAAA
              AAAA
              """);

  private final TableCodec codec = new TableCodec();

  private Group ofFormatOne() {
    return GroupFormat.readFormatOne(codec, TableCodec.wrap(FORMAT_ONE, 0, FORMAT_ONE.length));
  }

  private static void assertWhole(Group group) {
    assertThat(
            List.of(group.cursor, group.lastSeen, group.waitingSince, group.dueAt, group.alarmAt))
        .containsExactly(11L, 12L, 13L, 14L, 15L);
    assertThat(group.statesAsJson()).asString(UTF_8).isEqualTo("[1.5]");

    assertThat(group.pending.isSorted()).isFalse();
    group.pending.sort();
    assertThat(group.pending.first(group.waitingRows()).rows().column("x").toList())
        .isEqualTo(List.of(10L, 20L));
  }

  @Test
  void readsEverySectionOfFormatOne() {
    assertWhole(ofFormatOne());
  }

  @Test
  void readsBackEverySectionThatItWrote() {
    List<Hold> holds =
        List.of(new Hold(1, 2, 3, 400, new long[] {2, 300}), new Hold(5, 6, 7, 800, new long[0]));
    Group group = ofFormatOne();
    holds.forEach(group::hold);
    GroupFormat.write(group, codec.start());
    Group back = GroupFormat.read(codec, codec.finish());

    assertWhole(back);
    assertThat(back.holds()).usingRecursiveComparison().isEqualTo(holds);
  }

  @Test
  void refusesASectionOfALaterRelease() {
    GroupFormat.write(new Group(), codec.start());
    ByteBuffer stored = codec.putInt(99).putLong(0).finish();
    assertThatThrownBy(() -> GroupFormat.read(codec, stored))
        .isInstanceOf(TidetableException.class)
        .hasMessageContaining("resume with the release that wrote it");
  }
}
