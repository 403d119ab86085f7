package dev.tidetable.internal.loader;

import dev.tidetable.builtin.Alarm;
import dev.tidetable.builtin.Asof;
import dev.tidetable.builtin.Counter;
import dev.tidetable.builtin.Cummax;
import dev.tidetable.builtin.Cummin;
import dev.tidetable.builtin.Cumsum;
import dev.tidetable.builtin.Dedupe;
import dev.tidetable.builtin.Diff;
import dev.tidetable.builtin.Ewma;
import dev.tidetable.builtin.FillMissing;
import dev.tidetable.builtin.Filter;
import dev.tidetable.builtin.Highpass;
import dev.tidetable.builtin.Integrate;
import dev.tidetable.builtin.Lfilter;
import dev.tidetable.builtin.Lookup;
import dev.tidetable.builtin.Lowpass;
import dev.tidetable.builtin.MapColumns;
import dev.tidetable.builtin.Movmax;
import dev.tidetable.builtin.Movmean;
import dev.tidetable.builtin.Movmedian;
import dev.tidetable.builtin.Movmin;
import dev.tidetable.builtin.Movstd;
import dev.tidetable.builtin.Pivot;
import dev.tidetable.builtin.Rate;
import dev.tidetable.builtin.Retime;
import dev.tidetable.builtin.Select;
import dev.tidetable.builtin.Silence;
import dev.tidetable.builtin.Spectrum;
import dev.tidetable.builtin.Stats;
import dev.tidetable.builtin.Tee;
import dev.tidetable.builtin.Unpack;
import dev.tidetable.builtin.WindowStep;
import dev.tidetable.builtin.Zscore;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** The built-in functions by their names on the command line. */
final class Builtins {
  /** In the order of the reference. */
  static final Map<String, Class<?>> BY_NAME = byName();

  private Builtins() {}

  private static Map<String, Class<?>> byName() {
    Map<String, Class<?>> all = new LinkedHashMap<>();
    all.put("cumsum", Cumsum.class);
    all.put("cummin", Cummin.class);
    all.put("cummax", Cummax.class);
    all.put("movmean", Movmean.class);
    all.put("movstd", Movstd.class);
    all.put("movmin", Movmin.class);
    all.put("movmax", Movmax.class);
    all.put("movmedian", Movmedian.class);
    all.put("diff", Diff.class);
    all.put("rate", Rate.class);
    all.put("counter", Counter.class);
    all.put("integrate", Integrate.class);
    all.put("ewma", Ewma.class);
    all.put("lfilter", Lfilter.class);
    all.put("lowpass", Lowpass.class);
    all.put("highpass", Highpass.class);
    all.put("zscore", Zscore.class);
    all.put("fillmissing", FillMissing.class);
    all.put("dedupe", Dedupe.class);
    all.put("alarm", Alarm.class);
    all.put("silence", Silence.class);
    all.put("filter", Filter.class);
    all.put("map", MapColumns.class);
    all.put("select", Select.class);
    all.put("tee", Tee.class);
    all.put("asof", Asof.class);
    all.put("lookup", Lookup.class);
    all.put("retime", Retime.class);
    all.put("pivot", Pivot.class);
    all.put("unpack", Unpack.class);
    all.put("window", WindowStep.class);
    all.put("stats", Stats.class);
    all.put("spectrum", Spectrum.class);
    return Collections.unmodifiableMap(all);
  }
}
