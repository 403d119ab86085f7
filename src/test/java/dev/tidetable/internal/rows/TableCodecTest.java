package dev.tidetable.internal.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.table.Schema;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TableCodecTest {
  private static Timetable rows(int count) {
    return Timetable.of(TimeColumn.ofNanos(new long[count]), Schema.EMPTY, List.of());
  }

  private static TextColumn texts(Random random, int count) {
    int kinds = 1 << random.nextInt(14);
    String[] cells = new String[count];
    Arrays.setAll(cells, row -> random.nextInt(9) == 0 ? null : "t" + random.nextInt(kinds));
    return TextColumn.of(cells);
  }

  /** One codec serves all the tables, and remembers the texts of those before. */
  @Property(seed = "1", tries = 50)
  void repeatedTextComesBackInItsOwnRows(@ForAll long seed) {
    Random random = new Random(seed);
    TableCodec codec = new TableCodec();
    for (int i = 0; i < 5; i++) {
      int count = random.nextInt(2000);
      Timetable table =
          rows(count)
              .with("a", texts(random, count))
              .with("b", texts(random, count))
              .slice(random.nextInt(count + 1), count);
      assertThat(new TableCodec().getTable(codec.start().putTable(table).finish()))
          .isEqualTo(table);
    }
  }

  /** Savepoints hold these bytes. */
  @Test
  void theStoredFormOfRepeatedTextIsRead() {
    String hex =
        "04000000 01000000 02000000 73 53" // four rows, and one text column, "s"
            + "00"
            + "00".repeat(4 * Long.BYTES) // the times
            + "02000000 61 02000000 62 fdffffff feffffff"; // "a", "b", as row 0, as above
    byte[] bytes = HexFormat.of().parseHex(hex.replace(" ", ""));
    assertThat(new TableCodec().getTable(TableCodec.wrap(bytes, 0, bytes.length)))
        .isEqualTo(rows(4).with("s", TextColumn.of("a", "b", "a", "a")));
  }

  @Test
  void aTextThatRepeatsIsReadAsOneString() {
    TableCodec codec = new TableCodec();
    Timetable table = rows(3).with("site", TextColumn.of("oslo", "lima", "oslo"));
    TextColumn read = codec.getTable(codec.start().putTable(table).finish()).text("site");
    assertThat(read.get(2)).isSameAs(read.get(0));
  }
}
