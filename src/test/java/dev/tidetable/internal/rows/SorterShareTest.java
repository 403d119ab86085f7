package dev.tidetable.internal.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.io.HeapShare;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SorterShareTest {
  @Test
  void sortersThatAreOpenTogetherShareOnePartOfTheHeap() {
    List<SorterShare> open = Stream.generate(SorterShare::new).limit(20).toList();
    long together = open.stream().mapToLong(SorterShare::bytes).sum();
    open.forEach(SorterShare::close);
    open.forEach(SorterShare::close);

    // Once all is given out, each still gets a sixty-fourth.
    assertThat(together).isLessThan(HeapShare.SORTING.bytes() * (64 + 20) / 64);
    try (SorterShare next = new SorterShare()) {
      assertThat(next.bytes()).isEqualTo(open.getFirst().bytes());
    }
  }
}
