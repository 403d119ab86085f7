package dev.tidetable.internal.spi;

import dev.tidetable.internal.progress.Control;
import dev.tidetable.internal.progress.InputProgress;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.table.Schema;
import java.util.List;

/** Rows as they come from a stream, with how far in time that stream has got. */
public interface Feed extends AutoCloseable {
  /**
   * Some rows, or none.
   *
   * @param watermark holds once the rows are taken; {@link Watermarks#END} at the stream's end
   */
  record Chunk(List<Batch> batches, List<Control> controls, long watermark) {
    public Chunk(List<Batch> batches, long watermark) {
      this(batches, List.of(), watermark);
    }
  }

  /** The next rows. It waits for them only briefly. */
  Chunk poll();

  /** Sees to it that the rows that are there now will not be late against each other. */
  default void lookAhead() {}

  /** Ends the feed after the rows that are there now, or with false lets it go on. */
  void stopAtPresentEnd(boolean stop);

  /** How far this feed has got, for those that it is merged with. */
  default InputProgress.Report progress() {
    return InputProgress.Report.NOBODY;
  }

  /**
   * Takes in how far those have got, so that a live feed neither runs far ahead nor holds them up.
   */
  default void hearOtherInputs(InputProgress.Report others) {}

  /**
   * Settles the types of late columns with the feeds that it is merged with, from its first poll.
   */
  default void share(RunTypes types) {}

  /** What else the rows so far have shown of the columns. */
  default ColumnSurvey survey() {
    return new ColumnSurvey(schema().size() > 0, List.of(), List.of());
  }

  /** Whether rows come as they happen, so that the clock has a say and results should not wait. */
  boolean isLive();

  /** The columns known so far. */
  Schema schema();

  @Override
  void close();
}
