package dev.tidetable.internal.cli;

import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.runtime.local.SetAside;
import dev.tidetable.internal.runtime.local.WindowReader;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.time.Duration;

/** The start of a stream, for the commands that only look at it. */
final class FirstRows {
  private static final int COUNT = 8;

  private FirstRows() {}

  static Timetable of(Streams streams) {
    Source source = streams.source(streams.input());
    if (streams.rejected().isPresent()) {
      throw new UsageException(
          "--rejected is for read, write and run; --on-error reject passes over bad rows here");
    }
    try (ProgressLine progress = new ProgressLine(source, null);
        SetAside setAside = new SetAside(null, Stderr::say, progress);
        WindowReader reader =
            new WindowReader(
                source,
                WindowSpec.forReading(COUNT, null, streams.zone(), source.readOptions().order()),
                FeedRequest.everything(StartAt.BEGINNING, streams.onError()),
                setAside)) {
      return reader.next(Duration.ZERO);
    }
  }
}
