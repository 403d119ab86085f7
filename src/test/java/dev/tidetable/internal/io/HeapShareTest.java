package dev.tidetable.internal.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HeapShareTest {
  @Test
  void theSharesTogetherFitTheHeap() {
    assertThat(Stream.of(HeapShare.values()).mapToLong(HeapShare::bytes).sum())
        .isLessThan(Runtime.getRuntime().maxMemory());
  }
}
