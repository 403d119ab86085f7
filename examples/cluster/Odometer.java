import dev.tidetable.function.Result;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.table.LongColumn;
import dev.tidetable.table.Window;
import java.util.stream.LongStream;

/** The number of trips so far, and their total length. */
public record Odometer(String column) implements StreamFunction<Odometer.Reading> {
  record Reading(long trips, long total) {}

  @Override
  public Reading init() {
    return new Reading(0, 0);
  }

  @Override
  public Result<Reading> apply(Window window, Reading before) {
    long count = before.trips() + window.rowCount();
    LongColumn trips = LongColumn.of(LongStream.rangeClosed(before.trips() + 1, count).toArray());
    LongColumn total = window.longs(column).cumsum(before.total());
    return Result.of(
        window.withOnly("trips", trips).with("total", total),
        new Reading(count, total.lastOr(before.total())));
  }

  @Override
  public boolean rowWise() {
    return true;
  }
}
