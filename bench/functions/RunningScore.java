import dev.tidetable.function.Result;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.BooleanColumn;
import dev.tidetable.table.DoubleColumn;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.Window;

/** A user's function: the running sum of a score that takes all seven columns. */
public record RunningScore() implements StreamFunction<Double> {
  @Override
  public Double init() {
    return 0.0;
  }

  @Override
  public Result<Double> apply(Window window, Double total) {
    LongColumn r = window.longs("R");
    DoubleColumn temp = window.doubles("temp");
    DoubleColumn hum = window.doubles("hum");
    DoubleColumn volt = window.doubles("volt");
    LongColumn rpm = window.longs("rpm");
    BooleanColumn ok = window.booleans("ok");
    TextColumn site = window.text("site");
    double[] scores = new double[window.rowCount()];
    for (int i = 0; i < scores.length; i++) {
      scores[i] =
          r.getLong(i) * volt.getDouble(i)
              + temp.getDouble(i)
              + hum.getDouble(i)
              + (ok.isTrue(i) ? rpm.getLong(i) : 0)
              + site.get(i).length();
    }
    DoubleColumn sum = DoubleColumn.of(scores).cumsum(total);
    return Result.of(window.withOnly("sum", sum), sum.lastOr(total));
  }
}
