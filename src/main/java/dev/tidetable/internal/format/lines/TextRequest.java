package dev.tidetable.internal.format.lines;

import dev.tidetable.internal.format.time.DayOrder;
import dev.tidetable.internal.spi.Remarks;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.options.RepeatedHour;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Columns;
import java.util.Map;
import java.util.Set;

/**
 * What is asked of the reader of one file.
 *
 * @param earlier the types that columns had in the files before this one
 * @param dayOrders those that are still open after those files
 * @param live whether rows are passed on as they come
 * @param midnightEnds whether an earlier reading has shown that 00:00 ends its date
 */
public record TextRequest(
    ReadOptions options,
    Columns columns,
    Map<String, ColumnType> earlier,
    Set<DayOrder> dayOrders,
    boolean live,
    boolean midnightEnds,
    Remarks remarks) {
  public TextRequest with(Set<DayOrder> orders) {
    return new TextRequest(options, columns, earlier, orders, live, midnightEnds, remarks);
  }

  /** The options for the rows' times, where a repeated hour is left to their order if it can be. */
  public ReadOptions forRowTimes() {
    return live ? options : options.withRepeatedHour(RepeatedHour.INFER);
  }
}
