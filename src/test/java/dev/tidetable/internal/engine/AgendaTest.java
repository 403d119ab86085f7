package dev.tidetable.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class AgendaTest {
  private record Entry(long time, String id) {}

  @Property(seed = "1", tries = 200)
  void groupsComeByTimeAndThenById(@ForAll long seed) {
    Random random = new Random(seed);
    Agenda agenda = new Agenda(/* breaksTies= */ true);
    Queue<Entry> expected =
        new PriorityQueue<>(Comparator.comparingLong(Entry::time).thenComparing(Entry::id));
    for (int adds = 300; adds > 0 || !expected.isEmpty(); ) {
      if (adds > 0 && (expected.isEmpty() || random.nextInt(3) > 0)) {
        Entry entry = new Entry(random.nextInt(40) - 20, "k" + random.nextInt(50));
        agenda.add(entry.time(), entry.id());
        expected.add(entry);
        adds--;
      } else {
        Entry first = expected.remove();
        assertThat(agenda.hasUpTo(first.time() - 1)).isFalse();
        assertThat(new Entry(agenda.firstTime(), agenda.take())).isEqualTo(first);
      }
    }
    assertThat(agenda.hasUpTo(Long.MAX_VALUE)).isFalse();
  }
}
