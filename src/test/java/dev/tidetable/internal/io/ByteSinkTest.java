package dev.tidetable.internal.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ByteSinkTest {
  private static String print(double value) {
    return new ByteSink(0).putDouble(value).toString();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "36.0",
        "0.0",
        "-0.0",
        "0.001",
        "-21.37",
        "0.30000000000000004",
        "12500000.0",
        "123456789.12345679",
        "9007199254740992.0",
        "1000000000000000.0",
        "1.0E16",
        "2.0E23",
        "1.0E-7",
        "NaN",
        "Infinity",
        "-Infinity"
      })
  void aDoublePrintsAsItWasWritten(String text) {
    assertThat(print(Double.parseDouble(text))).isEqualTo(text);
  }

  @Test
  void aDoubleReadsBackAndNoShorterNumberWould() {
    Random random = new Random(1);
    for (int i = 0; i < 50_000; i++) {
      long digits = random.nextLong() >> random.nextInt(64);
      double value = Double.parseDouble(digits + "e" + (random.nextInt(30) - 24));
      String text = print(value);
      assertThat(Double.parseDouble(text)).isEqualTo(value);
      int shorter = new BigDecimal(text).stripTrailingZeros().precision() - 1;
      if (shorter > 0) {
        String rounded = new BigDecimal(value).round(new MathContext(shorter)).toString();
        assertThat(Double.parseDouble(rounded)).as(text).isNotEqualTo(value);
      }
    }
  }

  @Test
  void textAndWholeNumbersFollowOneAnother() {
    assertThat(new ByteSink(1).putUtf8("aé😀").putLong(Long.MIN_VALUE).putDigits(7, 3).toString())
        .isEqualTo("aé😀-9223372036854775808007");
  }
}
