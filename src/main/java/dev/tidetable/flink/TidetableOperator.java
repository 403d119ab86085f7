package dev.tidetable.flink;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.function.Windows;
import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.plan.Outputs;
import dev.tidetable.internal.plan.Stages;
import dev.tidetable.internal.plan.Steps;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.runtime.flink.WindowOperator;
import dev.tidetable.internal.runtime.flink.data.CodecType;
import dev.tidetable.internal.runtime.flink.data.Codecs;
import dev.tidetable.internal.runtime.flink.data.Outgoing;
import dev.tidetable.internal.runtime.flink.data.Parcel;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.spi.Option;
import dev.tidetable.internal.spi.Options;
import dev.tidetable.options.Late;
import dev.tidetable.table.Column;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Adds Tidetable's operator to a Flink job of your own. It goes by that job's watermarks and
 * checkpoints, and changes none of its settings.
 *
 * <pre>{@code
 * DataStream<Timetable> sums =
 *     TidetableOperator.of("sums", new Cumsum("R")).groupBy("site").applyTo(Tables.of(readings));
 * }</pre>
 */
public final class TidetableOperator {
  /** The side output of rows that came too late for their window. */
  public static final OutputTag<Timetable> LATE_ROWS =
      new OutputTag<>("tidetable-late-rows", Tables.TYPE);

  /**
   * The side output of rows that a function has {@linkplain dev.tidetable.table.Window#reject
   * rejected}, with the column {@code reason}.
   */
  public static final OutputTag<Timetable> REJECTED_ROWS = output(Outputs.REJECTED);

  private final String uid;
  private final List<StreamFunction<?>> steps = new ArrayList<>();
  private Options options = Options.NONE.with(FeedRequest.MAX_DELAY, Duration.ZERO);
  private int parallelism = ExecutionConfig.PARALLELISM_DEFAULT;

  private TidetableOperator(String uid) {
    this.uid = uid;
  }

  /**
   * An operator for {@code function}. Savepoints know its state by {@code uid}, so keep that the
   * same.
   */
  public static TidetableOperator of(String uid, StreamFunction<?> function) {
    return new TidetableOperator(uid).then(function);
  }

  /** The side output of the rows that a function writes to the output of this name. */
  public static OutputTag<Timetable> output(String name) {
    return new OutputTag<>("tidetable-output-" + name, Tables.TYPE);
  }

  /** Adds a function that gets the results of the one before. */
  public TidetableOperator then(StreamFunction<?> function) {
    steps.add(function);
    return this;
  }

  /** Windows of so many rows. The default is 50. */
  public TidetableOperator rows(int count) {
    return windows(Windows.ofRows(count));
  }

  /** Windows of this length, on the clock and calendar of UTC. */
  public TidetableOperator duration(Duration length) {
    return duration(length, ZoneOffset.UTC);
  }

  /** Windows of this length, on the clock and calendar of a zone. */
  public TidetableOperator duration(Duration length, ZoneId windowZone) {
    return windows(Windows.of(length)).zone(windowZone);
  }

  /** Windows of any kind: months, overlapping ones, sessions and so on. */
  public TidetableOperator windows(Windows windows) {
    return set(WindowSpec.WINDOWS, windows);
  }

  /** The zone of windows, grids and the expressions' time functions. The default is UTC. */
  public TidetableOperator zone(ZoneId zone) {
    return set(WindowSpec.ZONE, zone);
  }

  /**
   * Closes a time window or session with no later row of its group, once the job's watermark is
   * past its end and has moved on this far since the group's last row came. The default is 7 days.
   */
  public TidetableOperator closeAfter(Duration silence) {
    return set(WindowSpec.CLOSE_AFTER, silence);
  }

  /** Gives each combination of these columns' values its own windows and state. */
  public TidetableOperator groupBy(String... columns) {
    return set(WindowSpec.GROUP_BY, List.of(columns));
  }

  /** Runs a short row window after this long, and closes a time window after this much silence. */
  public TidetableOperator maxWait(Duration wait) {
    return set(WindowSpec.MAX_WAIT, wait);
  }

  /**
   * What becomes of late rows: by default they are kept if every function takes them. Those that
   * are rejected go to {@link #LATE_ROWS}.
   */
  public TidetableOperator late(Late choice) {
    return set(WindowSpec.LATE, choice);
  }

  /** Drops the state of a group that has been silent this long. */
  public TidetableOperator forgetGroupsAfter(Duration silence) {
    return set(WindowSpec.FORGET_AFTER, silence);
  }

  /** How many subtasks share the groups. The default is the job's parallelism. */
  public TidetableOperator parallelism(int subtasks) {
    parallelism = subtasks;
    return this;
  }

  /**
   * The results, a table for each call of the function. A table of the input may hold any rows of
   * any groups; the more it holds, the faster the job. The watermarks must be about those rows'
   * times.
   */
  public SingleOutputStreamOperator<Timetable> applyTo(DataStream<Timetable> tables) {
    List<String> groupBy = options.get(WindowSpec.GROUP_BY);
    Chain asked = new Chain(steps);
    WindowSpec spec = WindowSpec.of(options, asked.takesLateRows());
    Chain chain = Steps.prepare(asked, spec.context(Map.of(), Set.of(), Optional.empty()));
    Stages.of(spec, chain);
    chain.checkPortable();
    StreamExecutionEnvironment job = tables.getExecutionEnvironment();
    // Batch execution keeps the state of one key at a time, and a parcel has several groups.
    if (job.getConfiguration().get(ExecutionOptions.RUNTIME_MODE)
        != RuntimeExecutionMode.STREAMING) {
      throw new UsageException("the operator needs execution.runtime-mode STREAMING");
    }
    int subtasks =
        parallelism == ExecutionConfig.PARALLELISM_DEFAULT ? job.getParallelism() : parallelism;
    int given = job.getMaxParallelism();
    int keyGroups = given > 0 ? given : Parcel.KEY_GROUPS;
    return tables
        .transform(
            "route for " + uid, new CodecType<>(Codecs.PARCEL), new TableRouter(groupBy, keyGroups))
        .uid(uid + "-route")
        .setParallelism(tables.getParallelism())
        .keyBy(Parcel::key, Types.STRING)
        .transform(uid, new CodecType<>(Codecs.OUTGOING), WindowOperator.inUsersJob(spec, chain))
        .uid(uid)
        .setMaxParallelism(keyGroups)
        .setParallelism(subtasks)
        .process(new Unpacker(), Tables.TYPE)
        .name("results of " + uid)
        .uid(uid + "-results")
        .setParallelism(subtasks);
  }

  private <T> TidetableOperator set(Option<T> option, @Nullable T value) {
    options = options.with(option, value);
    return this;
  }

  private static final class Unpacker extends ProcessFunction<Outgoing, Timetable> {
    private static final long serialVersionUID = 1;

    @Override
    public void processElement(Outgoing value, Context context, Collector<Timetable> out) {
      if (value instanceof Outgoing.Results results) {
        if (results.output().equals(Outputs.MAIN)) {
          out.collect(results.rows());
        } else {
          context.output(output(results.output()), results.rows());
        }
      } else if (value instanceof Outgoing.RejectedByStep rejected) {
        Timetable rows = rejected.rows();
        context.output(
            REJECTED_ROWS,
            rows.with(
                "reason", Column.repeat(ColumnType.TEXT, rejected.reason(), rows.rowCount())));
      } else if (value instanceof Outgoing.Late rejected) {
        context.output(LATE_ROWS, rejected.rows().rows());
      }
    }
  }
}
