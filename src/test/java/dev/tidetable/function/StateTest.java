package dev.tidetable.function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.example.Samples.START;
import static org.example.Samples.numbered;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.processor.Pipeline;
import dev.tidetable.table.Column;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import dev.tidetable.testing.StreamKind;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class StateTest {
  /** A function that only has a state, of the type that its subclass names. */
  private abstract static class Holding<S> implements StreamFunction<S> {
    private final transient S initial;

    Holding(S initial) {
      this.initial = initial;
    }

    @Override
    public S init() {
      return initial;
    }

    @Override
    public Result<S> apply(Window window, S state) {
      return Result.of(window, state);
    }

    byte[] stored() {
      Chain chain = new Chain(List.of(this));
      return chain.encode(chain.init());
    }

    Object read(byte[] stored) {
      return new Chain(List.of(this)).decode(stored)[0];
    }
  }

  private enum Mode {
    ON
  }

  private record Pair<T>(T first, T second) {
    public boolean isEmpty() {
      return false;
    }
  }

  private record Mixed(
      Mode mode,
      Instant since,
      Duration length,
      LocalDate day,
      String absent,
      Pair<Long> pair,
      Map<Integer, List<Double>> history,
      Timetable tail) {}

  private static final Timetable TABLE =
      Timetable.builder()
          .times(START, START.plusNanos(1))
          .column("long", Column.of(Arrays.asList(1L, null)))
          .doubles("double", Double.NaN, 2)
          .booleans("boolean", true, false)
          .text("text", "NaN", null)
          .column("time", TimeColumn.of(START, START))
          .build();

  static Stream<Holding<?>> kinds() {
    return Stream.of(
        new Holding<Double>(Double.NEGATIVE_INFINITY) {},
        new Holding<Double>(-0.0) {},
        new Holding<Float>(0.1f) {},
        new Holding<Long>(Long.MIN_VALUE) {},
        new Holding<Integer>(3) {},
        new Holding<Character>('c') {},
        new Holding<Boolean>(true) {},
        new Holding<String>("é\n\"") {},
        new Holding<double[]>(new double[] {Double.NaN, 1e-320}) {},
        new Holding<long[][]>(new long[][] {{1}, {}}) {},
        new Holding<byte[]>(new byte[] {-1, 0}) {},
        new Holding<List<Long>>(List.of(1L, 2L)) {},
        new Holding<Set<String>>(Set.of("a", "b")) {},
        new Holding<SortedMap<Long, Pair<Double>>>(
            new TreeMap<>(Map.of(1L, new Pair<>(1.0, 2.0)))) {},
        new Holding<Timetable>(TABLE) {},
        new Holding<Timetable>(Timetable.empty()) {},
        new Holding<Mixed>(
            new Mixed(
                Mode.ON,
                START.plusNanos(1),
                Duration.ofNanos(1),
                LocalDate.EPOCH,
                null,
                new Pair<>(1L, 2L),
                Map.of(1, List.of(Double.NaN)),
                Window.of(TABLE))) {});
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void everyKindComesBackEqual(Holding<?> function) {
    assertThat(function.read(function.stored())).isEqualTo(function.init());
  }

  private record Before(long count, double mean, String name, BigDecimal total, Pair<Long> pair) {}

  private record After(
      long count, double mean, String name, BigDecimal total, Pair<Long> pair, double peak) {}

  @Property(seed = "1")
  void aNewFieldComesFromInitAndTheOthersStayExact(
      @ForAll long count, @ForAll long bits, @ForAll String name) {
    double mean = Double.longBitsToDouble(bits);
    BigDecimal total = BigDecimal.valueOf(count, 10);
    Pair<Long> pair = new Pair<>(count, bits);
    byte[] stored = new Holding<Before>(new Before(count, mean, name, total, pair)) {}.stored();
    assertThat(new Holding<After>(new After(0, 0, "", BigDecimal.ZERO, pair, -1)) {}.read(stored))
        .isEqualTo(new After(count, mean, name, total, pair, -1));
  }

  private record Count(long count) {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[{\"count\":1,\"old\":2}] | the field \"old\" is gone",
        "[{\"count\":1.5}] | at \"count\"",
        "[{\"count\":null}] | at \"count\"",
        "[[1]] | no longer fits",
        "[{\"count\":1},{}] | of 2 functions, not 1"
      })
  void stateThatNoLongerFitsIsRefused(String stored, String reason) {
    assertThatThrownBy(() -> new Holding<Count>(new Count(0)) {}.read(stored.getBytes(UTF_8)))
        .isInstanceOf(TidetableException.class)
        .hasMessageContainingAll(reason, "--fresh");
  }

  @Test
  void aTypeThatJsonCannotBringBackIsRefused() {
    assertThatThrownBy(new Holding<List<Object>>(List.of()) {}::stored)
        .hasMessageContaining("holds a java.lang.Object, which cannot be stored");
    assertThatThrownBy(new Holding<Pair<Random>>(new Pair<>(null, null)) {}::stored)
        .hasMessageContaining("java.util.Random");
  }

  @Test
  void aCollectionThatWouldComeBackInAnotherOrderIsRefused() {
    assertThatThrownBy(new Holding<Map<Long, Long>>(new TreeMap<>()) {}::stored)
        .hasMessageContaining("declare it as a SortedMap");
    assertThatThrownBy(
            new Holding<SortedMap<Long, Long>>(new TreeMap<>(Comparator.reverseOrder())) {}::stored)
        .hasMessageContaining("comparator");
  }

  private record LastThree() implements StreamFunction<Deque<Long>> {
    @Override
    public Deque<Long> init() {
      return new ArrayDeque<>();
    }

    @Override
    public Result<Deque<Long>> apply(Window window, Deque<Long> last) {
      last.add(window.longs("x").getLong(0));
      if (last.size() > 3) {
        last.remove();
      }
      return Result.of(window.withOnly("last", TextColumn.of(last.toString())), last);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MEMORY", "TEST"})
  void stateMayBeChangedInPlace(StreamKind kind, @TempDir Path dir) {
    List<String> seen = new ArrayList<>();
    Pipeline.from(kind.of(numbered(0, 15), dir).rows(1))
        .apply(new LastThree())
        .options(run -> run.groupBy("key"))
        .untilEnd()
        .forEach((key, row) -> seen.add(row.getText("last")));
    assertThat(seen).startsWith("[0]", "[1]").endsWith("[7, 10, 13]", "[8, 11, 14]");
  }
}
