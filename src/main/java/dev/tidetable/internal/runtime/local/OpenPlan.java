package dev.tidetable.internal.runtime.local;

import dev.tidetable.internal.format.json.RowEvents;
import dev.tidetable.internal.plan.Input;
import dev.tidetable.internal.plan.InputColumns;
import dev.tidetable.internal.plan.Merge;
import dev.tidetable.internal.plan.Plan;
import dev.tidetable.internal.plan.RunSpec;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.spi.Feed;
import dev.tidetable.internal.spi.FeedListener;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Progress;
import dev.tidetable.internal.spi.Rejected;
import dev.tidetable.options.OnError;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.TidetableException;
import java.util.ArrayList;
import java.util.List;

/** A plan with its inputs open, since only they can tell their columns. */
record OpenPlan(Plan plan, Feed feed) {
  static OpenPlan of(RunSpec spec, FeedListener listener) {
    List<Feed> feeds = new ArrayList<>();
    try {
      List<InputColumns> columns = new ArrayList<>();
      SummedProgress progress = new SummedProgress(listener, spec.inputs().size());
      for (Input input : spec.inputs()) {
        Feed feed = input.source().read(input.request(), progress.of(feeds.size()));
        feeds.add(feed);
        columns.add(new InputColumns(feed.schema(), feed.survey(), () -> allNames(input, feed)));
      }
      progress.opened();
      Plan plan = Plan.compile(spec, columns);
      Merge merge = plan.merge();
      return new OpenPlan(
          plan,
          merge == null
              ? feeds.getFirst()
              : new MergedFeed(feeds, merge, (row, reason) -> reject(spec, row, reason, listener)));
    } catch (RuntimeException e) {
      feeds.forEach(Feed::close);
      throw e;
    }
  }

  private static void reject(RunSpec spec, Batch row, String reason, FeedListener listener) {
    Rejected event = RowEvents.rejected(spec.origin(row.places()[0]), row.rows(), 0, null, reason);
    if (!spec.windows().rejectsOverflow()) {
      throw new TidetableException(event.describe() + "; give the column one type with --schema");
    }
    listener.rejected(event);
  }

  private static List<String> allNames(Input input, Feed open) {
    if (input.request().columns().readsOthers()) {
      return open.schema().names();
    }
    try (Feed again =
        input
            .source()
            .read(
                FeedRequest.everything(StartAt.BEGINNING, OnError.REJECT),
                new SetAside(null, message -> {}, Progress.NONE))) {
      return again.schema().names();
    } catch (TidetableException asForAPipe) {
      return open.schema().names();
    }
  }
}
