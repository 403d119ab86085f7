package dev.tidetable.internal.format.cells;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.format.cells.NumberScanner.Kind;
import java.math.BigDecimal;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NumberScannerTest {
  private final NumberScanner scanner = new NumberScanner();

  @Property(seed = "1", tries = 3000)
  void aDecimalGivesTheDoubleThatTheJdkGives(
      @ForAll long digits, @ForAll @IntRange(min = 1, max = 25) int decimals) {
    BigDecimal number = BigDecimal.valueOf(digits, decimals);
    for (Locale locale : new Locale[] {Locale.US, Locale.GERMANY, Locale.FRANCE}) {
      for (String style : new String[] {"%." + decimals + "f", "%,." + decimals + "f", "%.19e"}) {
        DecimalMark mark = locale == Locale.US ? DecimalMark.POINT : DecimalMark.COMMA;
        assertThat(scanner.scan(String.format(locale, style, number), mark)).isEqualTo(Kind.DOUBLE);
        assertThat(scanner.value()).isEqualTo(Double.parseDouble(number.toString()));
      }
    }
  }

  @Property(seed = "1")
  void aWholeNumberIsExact(@ForAll long number) {
    for (String style : new String[] {"%d", "%,d", "%+d"}) {
      String text = String.format(Locale.US, style, number);
      assertThat(scanner.scan(text, DecimalMark.POINT)).isEqualTo(Kind.WHOLE);
      assertThat(scanner.whole()).isEqualTo(number);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-",
        ".",
        "1e",
        "e5",
        "1e999",
        "0x1F",
        "1f",
        "1.2.3",
        "1,23,4",
        "1 2",
        "5%",
        "1,234.5.6",
        "nano",
        "infinity1",
        "--1",
        "5-",
        "1,234 567"
      })
  void nothingElseIsANumber(String text) {
    for (DecimalMark mark : DecimalMark.values()) {
      assertThat(scanner.scan(text, mark)).isEqualTo(Kind.NONE);
    }
  }
}
