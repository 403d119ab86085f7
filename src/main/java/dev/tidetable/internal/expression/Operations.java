package dev.tidetable.internal.expression;

import static dev.tidetable.internal.expression.Kind.ANY;
import static dev.tidetable.internal.expression.Kind.BOOLEAN;
import static dev.tidetable.internal.expression.Kind.EACH;
import static dev.tidetable.internal.expression.Kind.NUMBER;
import static dev.tidetable.internal.expression.Kind.TEXT;
import static dev.tidetable.internal.expression.Kind.TIME;

import dev.tidetable.internal.table.Arithmetic;
import dev.tidetable.internal.table.Comparisons;
import dev.tidetable.internal.table.Comparisons.Outcomes;
import dev.tidetable.internal.table.Kernels;
import dev.tidetable.internal.table.Operands.Decimals;
import dev.tidetable.table.Column;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Everything that an expression can do. */
final class Operations {
  /** These take two values here, and any greater number in an expression. */
  static final Set<String> FOLDING = Set.of("min", "max", "coalesce", "concat");

  static final List<Operation> ALL = new Operations().list();

  private final List<Operation> all = new ArrayList<>();

  private Operations() {}

  private List<Operation> list() {
    operators();
    mathematics();
    tests();
    times();
    add("concat", List.of(EACH, EACH), TEXT, Decimals.UNREAD, in -> Texts.concat(in[0], in[1]));
    add(
        "if",
        List.of(BOOLEAN, ANY, ANY),
        ANY,
        Decimals.EXACT,
        in -> Kernels.choose(in[0], in[1], in[2]));
    add(
        "coalesce",
        List.of(ANY, ANY),
        ANY,
        Decimals.EXACT,
        in -> Kernels.choose(Kernels.isMissing(in[0]), in[1], in[0]));
    return List.copyOf(all);
  }

  private void operators() {
    exact("+", 2, in -> Arithmetic.add(in[0], in[1]));
    exact("-", 2, in -> Arithmetic.subtract(in[0], in[1]));
    exact("*", 2, in -> Arithmetic.multiply(in[0], in[1]));
    add("/", List.of(NUMBER, NUMBER), NUMBER, in -> Kernels.divide(in[0], in[1]));
    binary("^", null, Math::pow);
    exact("%", 2, in -> Arithmetic.modulo(in[0], in[1]));
    exact("-", 1, in -> Arithmetic.negate(in[0]));
    exact("+", 1, in -> in[0]);
    compare("==", Outcomes.EQUAL);
    compare("=", Outcomes.EQUAL);
    compare("!=", Outcomes.UNEQUAL);
    compare("<>", Outcomes.UNEQUAL);
    compare("<", Outcomes.LESS);
    compare("<=", Outcomes.AT_MOST);
    compare(">", Outcomes.GREATER);
    compare(">=", Outcomes.AT_LEAST);
    List<Kind> two = List.of(BOOLEAN, BOOLEAN);
    add("&&", two, BOOLEAN, in -> Kernels.logic(in[0], in[1], false));
    add("||", two, BOOLEAN, in -> Kernels.logic(in[0], in[1], true));
    add("!", List.of(BOOLEAN), BOOLEAN, in -> Kernels.not(in[0]));
  }

  private void mathematics() {
    add("abs", List.of(NUMBER), NUMBER, in -> Arithmetic.abs(in[0]));
    unary("sign", Long::signum, Math::signum);
    unary("floor", a -> a, Math::floor);
    unary("ceil", a -> a, Math::ceil);
    unary("round", a -> a, Operations::round);
    binary("round", Operations::roundWhole, Operations::roundToDigits);
    binary("min", Math::min, Math::min);
    binary("max", Math::max, Math::max);
    unary("sqrt", null, Math::sqrt);
    unary("cbrt", null, Math::cbrt);
    binary("pow", null, Math::pow);
    binary("hypot", null, Math::hypot);
    unary("exp", null, Math::exp);
    unary("log", null, Math::log);
    unary("log2", null, Operations::log2);
    unary("log10", null, Math::log10);
    unary("sin", null, Math::sin);
    unary("cos", null, Math::cos);
    unary("tan", null, Math::tan);
    unary("asin", null, Math::asin);
    unary("acos", null, Math::acos);
    unary("atan", null, Math::atan);
    binary("atan2", null, Math::atan2);
    unary("sinh", null, Math::sinh);
    unary("cosh", null, Math::cosh);
    unary("tanh", null, Math::tanh);
  }

  private void tests() {
    add("ismissing", List.of(ANY), BOOLEAN, Decimals.UNREAD, in -> Kernels.isMissing(in[0]));
    testNumber("isnan", Double::isNaN);
    testNumber("isfinite", Double::isFinite);
    testText("contains", String::contains);
    testText("startswith", String::startsWith);
    testText("endswith", String::endsWith);
  }

  private void times() {
    field("year", LocalDateTime::getYear);
    field("month", LocalDateTime::getMonthValue);
    field("day", LocalDateTime::getDayOfMonth);
    field("hour", LocalDateTime::getHour);
    field("minute", LocalDateTime::getMinute);
    field("weekday", time -> time.getDayOfWeek().getValue());
    add("seconds", List.of(TIME, TIME), NUMBER, in -> Times.seconds(in[0], in[1]));
  }

  private void field(String name, ToIntFunction<LocalDateTime> field) {
    all.add(
        new Operation(
            name,
            List.of(TIME),
            NUMBER,
            Decimals.UNREAD,
            (in, zone) -> Times.field(in[0], zone, field)));
  }

  private void unary(String name, @Nullable LongUnaryOperator whole, DoubleUnaryOperator real) {
    LongBinaryOperator ofFirst = whole == null ? null : (a, unused) -> whole.applyAsLong(a);
    add(
        name,
        List.of(NUMBER),
        NUMBER,
        in -> Kernels.arithmetic(in[0], in[0], ofFirst, (a, unused) -> real.applyAsDouble(a)));
  }

  private void binary(String name, @Nullable LongBinaryOperator whole, DoubleBinaryOperator real) {
    add(name, List.of(NUMBER, NUMBER), NUMBER, in -> Kernels.arithmetic(in[0], in[1], whole, real));
  }

  /** An operator that is exact on decimals. */
  private void exact(String name, int count, Function<Column[], Column> kernel) {
    add(name, Collections.nCopies(count, NUMBER), NUMBER, Decimals.EXACT, kernel);
  }

  private void compare(String name, Outcomes outcomes) {
    add(
        name,
        List.of(ANY, ANY),
        BOOLEAN,
        Decimals.COMPARED,
        in -> Comparisons.compare(in[0], in[1], outcomes));
  }

  private void testNumber(String name, DoublePredicate test) {
    add(
        name,
        List.of(NUMBER),
        BOOLEAN,
        in -> Kernels.test(in[0], in[0], row -> test.test(Kernels.real(in[0], row))));
  }

  private void testText(String name, BiPredicate<String, String> test) {
    add(
        name,
        List.of(TEXT, TEXT),
        BOOLEAN,
        in ->
            Kernels.test(
                in[0],
                in[1],
                row -> test.test(Kernels.text(in[0], row), Kernels.text(in[1], row))));
  }

  private void add(String name, List<Kind> takes, Kind gives, Function<Column[], Column> kernel) {
    add(name, takes, gives, Decimals.ROUNDED, kernel);
  }

  private void add(
      String name,
      List<Kind> takes,
      Kind gives,
      Decimals decimals,
      Function<Column[], Column> kernel) {
    all.add(new Operation(name, takes, gives, decimals, (in, zone) -> kernel.apply(in)));
  }

  /** Halves go away from zero. */
  private static double round(double value) {
    return Math.abs(value) < 0x1p52
        ? Math.signum(value) * (double) Math.round(Math.abs(value))
        : value;
  }

  private static long roundWhole(long value, long digits) {
    return digits >= 0
        ? value
        : BigDecimal.valueOf(value)
            .setScale((int) Math.max(digits, -20), RoundingMode.HALF_UP)
            .longValueExact();
  }

  private static double roundToDigits(double value, double digits) {
    double scale = Math.pow(10, Math.min(308, Math.abs(round(digits))));
    if (digits < 0) {
      return round(value / scale) * scale;
    }
    return Math.abs(value * scale) >= 0x1p52 ? value : round(value * scale) / scale;
  }

  /** Exact for powers of two. */
  private static double log2(double value) {
    int exponent = Math.getExponent(value);
    return value == Math.scalb(1.0, exponent) && Double.isFinite(value)
        ? exponent
        : Math.log(value) / Math.log(2);
  }
}
