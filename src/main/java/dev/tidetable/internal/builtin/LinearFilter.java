package dev.tidetable.internal.builtin;

import dev.tidetable.table.Column;
import dev.tidetable.table.PrimitiveColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import uk.me.berndporr.iirj.Biquad;
import uk.me.berndporr.iirj.Butterworth;

/** Filter sections in series, each in transposed direct form II. The state is their delays. */
public final class LinearFilter {
  /** Both arrays are equally long, and scaled so that {@code a[0]} is 1. */
  private record Section(double[] b, double[] a) {}

  private record Design(boolean highPass, int order, double cutoff, double rate) {}

  private static final Memo<Design, LinearFilter> DESIGNS = new Memo<>(LinearFilter::design);

  private final Section[] sections;
  private final int delayCount;

  private LinearFilter(List<Section> sections) {
    this.sections = sections.toArray(new Section[0]);
    int count = 0;
    for (Section section : sections) {
      count += section.b.length;
    }
    delayCount = count;
  }

  /** The filter with this numerator and denominator. */
  public static LinearFilter of(List<Double> b, List<Double> a) {
    return new LinearFilter(List.of(section(b, a)));
  }

  /** A Butterworth filter, in second-order sections: one long one is unstable at a low cutoff. */
  public static LinearFilter butterworth(boolean highPass, int order, double cutoff, double rate) {
    return DESIGNS.get(new Design(highPass, order, cutoff, rate));
  }

  /**
   * A copy of these delays, which a failure leaves whole; or new ones, at rest, if they do not fit.
   */
  public double[] fitted(double[] delays) {
    return delays.length == delayCount ? delays.clone() : new double[delayCount];
  }

  /**
   * As {@link #fitted}, but new delays are those that the column's first finite value would leave
   * if it had always been there. There are none until it comes.
   */
  public double[] settled(double[] delays, Timetable table, String column) {
    if (delays.length == delayCount) {
      return delays.clone();
    }
    PrimitiveColumn numbers = Numbers.column(table, column);
    for (int row = 0; row < numbers.size(); row++) {
      if (Double.isFinite(Numbers.at(numbers, row))) {
        return steady(Numbers.at(numbers, row));
      }
    }
    return new double[0];
  }

  private double[] steady(double value) {
    double[] delays = new double[delayCount];
    double signal = value;
    int start = 0;
    for (Section section : sections) {
      double[] b = section.b;
      double[] a = section.a;
      double out = signal * (Arrays.stream(b).sum() / Arrays.stream(a).sum());
      for (int i = b.length - 1; i > 0; i--) {
        delays[start + i - 1] = b[i] * signal - a[i] * out + delays[start + i];
      }
      signal = out;
      start += b.length;
    }
    return delays;
  }

  /** Filters the finite values of a column, changing {@code delays}. */
  public Column over(Timetable table, String column, double[] delays) {
    return Numbers.eachFinite(
        table,
        column,
        (row, value, rest) -> {
          // A filter can cancel all the digits that the double has kept.
          if (rest != 0) {
            throw new TidetableException(
                "column \""
                    + column
                    + "\": the whole number "
                    + table.column(column).get(row)
                    + " would change in a filter, which computes in doubles; use map first, to"
                    + " subtract an offset or to multiply by 1.0",
                new ArithmeticException("inexact"));
          }
          return step(value, delays);
        });
  }

  // Each section has one delay more than its order, which stays 0 and spares a special case.
  private double step(double value, double[] delays) {
    double signal = value;
    int start = 0;
    for (Section section : sections) {
      double[] b = section.b;
      double[] a = section.a;
      double out = b[0] * signal + delays[start];
      for (int i = 1; i < b.length; i++) {
        delays[start + i - 1] = b[i] * signal - a[i] * out + delays[start + i];
      }
      signal = out;
      start += b.length;
    }
    return signal;
  }

  private static Section section(List<Double> b, List<Double> a) {
    int length = Math.max(b.size(), a.size());
    Section section = new Section(new double[length], new double[length]);
    for (int i = 0; i < length; i++) {
      section.b[i] = i < b.size() ? b.get(i) / a.get(0) : 0;
      section.a[i] = i < a.size() ? a.get(i) / a.get(0) : 0;
    }
    return section;
  }

  private static LinearFilter design(Design design) {
    Butterworth cascade = new Butterworth();
    if (design.highPass) {
      cascade.highPass(design.order, design.rate, design.cutoff);
    } else {
      cascade.lowPass(design.order, design.rate, design.cutoff);
    }
    List<Section> sections = new ArrayList<>();
    for (int i = 0; i < cascade.getNumBiquads(); i++) {
      Biquad stage = cascade.getBiquad(i);
      sections.add(
          section(
              List.of(stage.getB0(), stage.getB1(), stage.getB2()),
              List.of(stage.getA0(), stage.getA1(), stage.getA2())));
    }
    return new LinearFilter(sections);
  }
}
