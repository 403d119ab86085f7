package dev.tidetable.internal.cli;

import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.runtime.local.SetAside;
import dev.tidetable.internal.runtime.local.WindowReader;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.StreamParts;
import dev.tidetable.options.StartAt;
import dev.tidetable.stream.EventStream;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.time.Duration;

/** The start of a stream, for the commands that only look at it. */
final class FirstRows {
  private static final int COUNT = 8;

  private FirstRows() {}

  static Timetable of(StreamOptions options, String location) {
    EventStream stream = options.input(location);
    if (options.rejected != null) {
      throw new UsageException(
          "--rejected is for read, write and run; --on-error reject passes over bad rows here");
    }
    try (ProgressLine progress = new ProgressLine(stream, null);
        SetAside setAside = new SetAside(null, Stderr::say, progress);
        WindowReader reader =
            new WindowReader(
                StreamParts.of(stream).source(),
                WindowSpec.forReading(COUNT, null, options.zone, options.order),
                FeedRequest.everything(StartAt.BEGINNING, options.onError),
                setAside)) {
      return reader.next(Duration.ZERO);
    }
  }
}
