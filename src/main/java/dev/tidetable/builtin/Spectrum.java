package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.internal.builtin.Memo;
import dev.tidetable.internal.builtin.Numbers;
import dev.tidetable.internal.builtin.SampleTimes;
import dev.tidetable.internal.table.WholeNumbers;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.jtransforms.fft.DoubleFFT_1D;

/** The one-sided amplitude spectrum of each window. */
@Description(
    value = "The one-sided amplitude spectrum of each window.",
    result =
        "A row for each `frequency` from 0 to half the rate, with its `amplitude`. Rows are taken"
            + " to be evenly spaced. With `taper=hann`, a wave between two frequencies leaks far"
            + " less into distant ones. Amplitudes are corrected for the taper, so a wave at one of"
            + " the frequencies keeps its amplitude, and shows half of it at each neighbor; a"
            + " constant offset shows at the first two. A window with no rows gives none. The"
            + " amplitudes are missing if a value is, so put `fillmissing` first if one can be."
            + " They are also missing if the times keep to the rate on both sides of a gap that"
            + " rounding and jitter cannot explain. A notice names the first window that has no"
            + " amplitudes.",
    example = "column=volt rate=100 --rows 1024")
public record Spectrum(
    @Parameter(ColumnFunction.COLUMN) String column,
    @Parameter(Checks.RATE) double rate,
    @Parameter(value = "hann, the periodic Hann window, or none; by default none", optional = true)
        @Nullable Taper taper)
    implements StatelessFunction, Builtin<StatelessFunction.NoState> {
  private static final double LARGE = 0x1p32;
  private static final int LARGEST_KEPT_PLAN = 4096;
  private static final Memo<Integer, DoubleFFT_1D> PLANS =
      new Memo<>(size -> new DoubleFFT_1D(size));

  /** What a window's samples are multiplied by before the transform. */
  public enum Taper {
    /** Nothing. */
    NONE,
    /** The periodic Hann window, as SciPy's {@code get_window("hann", n)}. */
    HANN
  }

  /** Checks the columns and the rate. */
  public Spectrum {
    ColumnList.names(column);
    Checks.positive("rate", rate);
    // To name the default does not make it another run.
    taper = taper == Taper.NONE ? null : taper;
  }

  /** With no taper. */
  public Spectrum(String column, double rate) {
    this(column, rate, null);
  }

  @Override
  public Timetable apply(Window window) {
    List<String> names = ColumnList.names(column);
    int n = window.rowCount();
    double[] frequencies = new double[n == 0 ? 0 : n / 2 + 1];
    Arrays.setAll(frequencies, bin -> bin * rate / n);
    Timetable result =
        window.summary(frequencies.length).with("frequency", DoubleColumn.of(frequencies));
    OptionalInt gap = SampleTimes.firstAfterGap(window.times(), rate);
    for (String name : names) {
      // A window with no rows may have no columns either.
      PrimitiveColumn numbers = n == 0 ? DoubleColumn.of() : Numbers.column(window, name);
      Column amplitudes =
          n > 0 && isComplete(window, name, numbers, gap)
              ? amplitudes(transform(numbers))
              : Column.repeat(ColumnType.DOUBLE, null, frequencies.length);
      result = result.with(ColumnList.resultName(names, name, "amplitude"), amplitudes);
    }
    Checks.keepsGroup(window, result.columnNames());
    return result;
  }

  @Override
  public Columns columns() {
    return Output.DEFAULT.reading(column);
  }

  @Override
  public Optional<Schema> resultSchema(Schema input) {
    columns().names().forEach(input::require);
    return Builtin.super.resultSchema(input);
  }

  /** Whether no sample is lacking. If one is, a notice says which. */
  private static boolean isComplete(
      Window window, String name, PrimitiveColumn numbers, OptionalInt gap) {
    TimeColumn times = window.times();
    for (int row = 0; row < numbers.size(); row++) {
      if (!Double.isFinite(Numbers.at(numbers, row))) {
        window.notice(
            "spectrum gives missing amplitudes for a window that lacks a value, as \"%s\" does at %s; put fillmissing first"
                .formatted(name, times.instant(row)));
        return false;
      }
    }

    gap.ifPresent(row ->
        window.notice(
            "spectrum gives missing amplitudes for a window that lacks samples, as between %s and %s; a shorter window loses less"
                .formatted(times.instant(row - 1), times.instant(row))));
    return gap.isEmpty();
  }

  /** The discrete Fourier transform of one or more values, packed as {@link #real} reads it. */
  private static double[] transform(PrimitiveColumn numbers) {
    int n = numbers.size();
    double[] samples = new double[n];
    // Measured from the first, large values keep the digits in which they differ.
    double origin = Math.abs(Numbers.at(numbers, 0)) > LARGE ? Numbers.at(numbers, 0) : 0;
    for (int row = 0; row < n; row++) {
      samples[row] = (Numbers.at(numbers, row) - origin) + WholeNumbers.rest(numbers, row);
    }
    if (n > 1) {
      plan(n).realForward(samples);
    }
    samples[0] += origin * n;
    return samples;
  }

  private Column amplitudes(double[] packed) {
    int n = packed.length;
    ColumnBuilder amplitudes = new ColumnBuilder(ColumnType.DOUBLE, n / 2 + 1);
    for (int bin = 0; bin <= n / 2; bin++) {
      double re = real(packed, bin);
      double im = imaginary(packed, bin);
      // To multiply the samples by 1 - cos, which is the Hann window over its mean, is to take
      // half of each neighbor from every bin.
      if (taper == Taper.HANN && n > 1) {
        int below = bin == 0 ? n - 1 : bin - 1;
        int above = (bin + 1) % n;
        re -= (real(packed, below) + real(packed, above)) / 2;
        im -= (imaginary(packed, below) + imaginary(packed, above)) / 2;
      }
      boolean isOwnMirror = bin == 0 || 2 * bin == n;
      Numbers.addOrMissing(
          amplitudes, (isOwnMirror ? Math.abs(re) : 2 * Math.sqrt(re * re + im * im)) / n);
    }
    return amplitudes.build();
  }

  private static DoubleFFT_1D plan(int size) {
    return size <= LARGEST_KEPT_PLAN ? PLANS.get(size) : new DoubleFFT_1D(size);
  }

  // The transform packs pairs of parts up to the middle bin, with what does not fit at the end
  // moved
  // to index 1. The bins past the middle mirror those before it.
  private static double real(double[] packed, int bin) {
    int index = 2 * Math.min(bin, packed.length - bin);
    return packed[index == packed.length ? 1 : index];
  }

  private static double imaginary(double[] packed, int bin) {
    if (bin == 0 || 2 * bin == packed.length) {
      return 0;
    }
    int index = 2 * Math.min(bin, packed.length - bin) + 1;
    double part = packed[index == packed.length ? 1 : index];
    return 2 * bin < packed.length ? part : -part;
  }

  @Override
  public boolean wantsWholeWindows() {
    return true;
  }
}
