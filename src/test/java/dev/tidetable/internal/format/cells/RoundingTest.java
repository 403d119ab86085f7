package dev.tidetable.internal.format.cells;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoundingTest {
  private static boolean changes(String number) {
    boolean changes = Rounding.changes(number, Double.parseDouble(number));
    NumberScanner scanner = new NumberScanner();
    if (scanner.scan(number, DecimalMark.POINT) == NumberScanner.Kind.DOUBLE && changes) {
      assertThat(scanner.mayBeRounded()).as(number).isTrue();
    }
    return changes;
  }

  @ParameterizedTest
  @CsvSource({
    "923456789.12345678, true",
    "-923456789.12345678, true",
    "9007199254740993, true",
    "0.100000000000000000, true",
    "9.2345678912345678e8, false",
    "0.30000000000000004, false",
    "0.10000000000000001, false",
    "0.00000000000005684341886080802, false",
    "1234567890123456800000, false",
    "100000000000000000000000.0, false"
  })
  void aNumberChangesUnlessSomeDoubleIsPrintedSo(String number, boolean expected) {
    assertThat(changes(number)).isEqualTo(expected);
  }

  @Property(seed = "31", tries = 3000)
  void aDoubleStaysOneHoweverItIsPrinted(@ForAll Random random) {
    double value = random.nextGaussian() * Math.pow(10, random.nextInt(-12, 15));
    MathContext digits = new MathContext(random.nextInt(15, 26), RoundingMode.HALF_EVEN);

    assertThat(changes(BigDecimal.valueOf(value).toPlainString())).isFalse();
    assertThat(changes(new BigDecimal(value).round(digits).toPlainString())).isFalse();
  }

  @Property(seed = "32", tries = 3000)
  void anyOtherNumberChanges(@ForAll Random random) {
    BigDecimal number =
        new BigDecimal(new BigInteger(random.nextInt(48, 75), random), random.nextInt(1, 26));
    BigDecimal nearest = new BigDecimal(number.doubleValue());
    boolean printed =
        nearest.setScale(number.scale(), RoundingMode.HALF_UP).equals(number)
            || nearest.setScale(number.scale(), RoundingMode.HALF_DOWN).equals(number)
            || new BigDecimal(Double.toString(number.doubleValue())).equals(number);

    assertThat(changes(number.toPlainString())).as(number.toPlainString()).isEqualTo(!printed);
  }
}
