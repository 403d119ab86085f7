package dev.tidetable.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class TextCacheTest {
  /** "Aa" and "BB" have one hash. */
  private static final String[] SYLLABLES = {"Aa", "BB", "k", "7", "\u00f8", "x".repeat(30)};

  @Property(seed = "1", tries = 30)
  void textComesBackAsItWasWhileTheCacheGrowsAndOverflows(
      @ForAll long seed, @ForAll @IntRange(min = 2, max = 14) int bits) {
    Random random = new Random(seed);
    TextCache cache = new TextCache(bits);
    for (int i = 0; i < 5000; i++) {
      StringBuilder built = new StringBuilder();
      random.ints(random.nextInt(7), 0, SYLLABLES.length).forEach(n -> built.append(SYLLABLES[n]));
      String text = built.toString();
      String given =
          random.nextBoolean()
              ? cache.of(text.getBytes(UTF_8))
              : cache.of(("<" + text + ">").toCharArray(), 1, text.length());
      assertThat(given).isEqualTo(text);
    }
  }

  @Test
  void aShortTextThatRepeatsIsOneString() {
    TextCache cache = new TextCache(8);
    assertThat(cache.of("oslo".getBytes(UTF_8))).isSameAs(cache.of("oslo".toCharArray(), 0, 4));
  }
}
