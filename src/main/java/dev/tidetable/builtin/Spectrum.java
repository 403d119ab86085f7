package dev.tidetable.builtin;

import dev.tidetable.function.Description;
import dev.tidetable.function.Parameter;
import dev.tidetable.function.StatelessFunction;
import dev.tidetable.internal.builtin.Memo;
import dev.tidetable.internal.builtin.Numbers;
import dev.tidetable.internal.builtin.SampleTimes;
import dev.tidetable.internal.table.WholeNumbers;
import dev.tidetable.table.ColumnBuilder;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import java.util.List;
import java.util.OptionalInt;
import org.jtransforms.fft.DoubleFFT_1D;

/** The one-sided amplitude spectrum of each window. */
@Description(
    value = "The one-sided amplitude spectrum of each window.",
    result =
        "A row for each `frequency` from 0 to half the rate, with its `amplitude`. Rows are taken"
            + " to be evenly spaced, and are not tapered. The amplitudes are missing if a value is,"
            + " so put `fillmissing` first if one can be. They are also missing if the times keep"
            + " to the rate on both sides of a gap that rounding and jitter cannot explain. A"
            + " notice names the first window that has no amplitudes.",
    example = "column=volt rate=100 --rows 1024")
public record Spectrum(
    @Parameter(ColumnFunction.COLUMN) String column, @Parameter(Checks.RATE) double rate)
    implements StatelessFunction, Builtin<StatelessFunction.NoState> {
  private static final double LARGE = 0x1p32;
  private static final int LARGEST_KEPT_PLAN = 4096;
  private static final Memo<Integer, DoubleFFT_1D> PLANS =
      new Memo<>(size -> new DoubleFFT_1D(size));

  /** Checks the rate. */
  public Spectrum {
    Checks.positive("rate", rate);
  }

  @Override
  public Timetable apply(Window window) {
    Checks.keepsGroup(window, List.of("frequency", "amplitude"));
    PrimitiveColumn numbers = Numbers.column(window, column);
    int n = numbers.size();
    double[] samples = new double[n];
    boolean complete = isComplete(window, numbers);
    // Measured from the first, large values keep the digits in which they differ.
    double origin = n > 0 && Math.abs(Numbers.at(numbers, 0)) > LARGE ? Numbers.at(numbers, 0) : 0;
    for (int row = 0; row < n; row++) {
      samples[row] = (Numbers.at(numbers, row) - origin) + WholeNumbers.rest(numbers, row);
    }
    if (complete && n > 1) {
      plan(n).realForward(samples);
    }
    if (origin != 0) {
      samples[0] += origin * n;
    }
    int bins = n == 0 ? 0 : n / 2 + 1;
    ColumnBuilder frequencies = new ColumnBuilder(ColumnType.DOUBLE, bins);
    ColumnBuilder amplitudes = new ColumnBuilder(ColumnType.DOUBLE, bins);
    for (int bin = 0; bin < bins; bin++) {
      frequencies.addDouble(bin * rate / n);
      Numbers.addOrMissing(amplitudes, complete ? oneSided(samples, bin) / n : Double.NaN);
    }
    return window
        .summary(bins)
        .with("frequency", frequencies.build())
        .with("amplitude", amplitudes.build());
  }

  @Override
  public Columns columns() {
    return Columns.only().number(column);
  }

  /** Whether no sample is lacking. If one is, a notice says which. */
  private boolean isComplete(Window window, PrimitiveColumn numbers) {
    TimeColumn times = window.times();
    for (int row = 0; row < numbers.size(); row++) {
      if (!Double.isFinite(Numbers.at(numbers, row))) {
        window.notice(
            "spectrum gives missing amplitudes for a window that lacks a value, as \"%s\" does at %s; put fillmissing first"
                .formatted(column, times.instant(row)));
        return false;
      }
    }
    OptionalInt gap = SampleTimes.firstAfterGap(times, rate);
    gap.ifPresent(row ->
        window.notice(
            "spectrum gives missing amplitudes for a window that lacks samples, as between %s and %s; a shorter window loses less"
                .formatted(times.instant(row - 1), times.instant(row))));
    return gap.isEmpty();
  }

  private static DoubleFFT_1D plan(int size) {
    return size <= LARGEST_KEPT_PLAN ? PLANS.get(size) : new DoubleFFT_1D(size);
  }

  // The transform packs pairs of parts, with what does not fit at the end moved to index 1.
  private static double oneSided(double[] packed, int bin) {
    if (bin == 0 || 2 * bin == packed.length) {
      return Math.abs(packed[bin == 0 ? 0 : 1]);
    }
    double imaginary = packed[2 * bin + 1 == packed.length ? 1 : 2 * bin + 1];
    return 2 * Math.sqrt(packed[2 * bin] * packed[2 * bin] + imaginary * imaginary);
  }

  @Override
  public boolean wantsWholeWindows() {
    return true;
  }
}
