package dev.tidetable.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.rows.Batch;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class GathererTest {
  private final Gatherer gatherer = new Gatherer(List.of("key"), 2, id -> id.hashCode() & 1);

  /** Rows of so many groups in turn, whose x is their place. */
  private static Batch rows(int from, int to, int groups) {
    return Batch.numbered(
        Timetable.builder()
            .every(Duration.ofSeconds(1), Instant.ofEpochSecond(from))
            .longs("x", LongStream.range(from, to).toArray())
            .longs("key", LongStream.range(from, to).map(i -> i % groups).toArray())
            .build(),
        from);
  }

  private List<List<Long>> placesByGroup() {
    List<List<Long>> groups = new ArrayList<>();
    for (GroupedBatch part : gatherer.take()) {
      int from = 0;
      for (int to : part.ends()) {
        groups.add(Arrays.stream(part.batch().places(), from, to).boxed().toList());
        from = to;
      }
    }
    return groups;
  }

  @Test
  void joinsBatchesAndKeepsEachGroupsRowsInOrder() {
    gatherer.add(rows(0, 4, 3));
    gatherer.add(rows(4, 8, 3));

    assertThat(placesByGroup())
        .containsExactlyInAnyOrder(List.of(0L, 3L, 6L), List.of(1L, 4L, 7L), List.of(2L, 5L));
    assertThat(gatherer.take()).isEmpty();
  }

  @Test
  void waitsForADozenRowsForEachGroupThatItLastSaw() {
    gatherer.add(rows(0, 10, 10));
    assertThat(gatherer.hasEnough()).isTrue();
    gatherer.take();

    gatherer.add(rows(10, 129, 10));
    assertThat(gatherer.hasEnough()).isFalse();
    gatherer.add(rows(129, 130, 10));
    assertThat(gatherer.hasEnough()).isTrue();
  }

  @Test
  void stopsWaitingOnceItHoldsItsShareOfTheHeap() {
    Gatherer ofMany = new Gatherer(List.of("key"), 1 << 16, id -> 0);
    ofMany.add(rows(0, 10_000, 10_000));
    ofMany.take();

    ofMany.add(rows(10_000, 10_001, 10_000));
    assertThat(ofMany.hasEnough()).isFalse();
    ofMany.add(rows(10_001, 20_000, 10_000));
    assertThat(ofMany.hasEnough()).isTrue();
  }

  @Test
  void keepsBatchesWithOtherColumnsApart() {
    Batch numbers = rows(0, 2, 1);
    gatherer.add(numbers);
    gatherer.add(Batch.numbered(numbers.rows().with("x", TextColumn.of("a", "b")), 2));

    assertThat(gatherer.hasEnough()).isTrue();
    assertThat(placesByGroup()).containsExactly(List.of(0L, 1L), List.of(2L, 3L));
  }
}
