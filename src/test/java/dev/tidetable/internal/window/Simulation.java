package dev.tidetable.internal.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.format.Batch;
import dev.tidetable.internal.format.TableCodec;
import dev.tidetable.table.Timetable;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * The core with all that surrounds it left to chance: a topic that fills as a clock moves, readers
 * that fetch any amount at any moment and hear of each other late, checkpoints, and crashes.
 */
final class Simulation implements InstantSource, EngineOutput {
  /** A row that reaches the broker at the moment {@code arrives}. Times are milliseconds. */
  record Event(long time, long arrives, String group, long value) {}

  private record Checkpoint(
      Map<String, byte[]> groups, int[] positions, long newest, int results) {}

  private final Random random;
  private final List<List<Event>> partitions;
  private final WindowSpec spec;
  private final Chain chain;
  private final List<Timetable> results = new ArrayList<>();
  private final List<InputProgress> readers = new ArrayList<>();
  private final List<Runnable> inFlight = new ArrayList<>();
  private long now;
  private long[] watermarks;
  private int[] positions;
  private GroupStore groups;
  private WindowEngine engine;
  private Checkpoint checkpoint;

  Simulation(
      Random random, List<List<Event>> partitions, WindowSpec spec, Chain chain, long startsAt) {
    this.random = random;
    this.partitions = partitions;
    this.spec = spec;
    this.chain = chain;
    this.now = startsAt;
    this.checkpoint = new Checkpoint(Map.of(), new int[partitions.size()], Watermarks.NONE, 0);
    restart();
  }

  /** Runs until the topic is quiet and no row waits for earlier ones, then ends the input. */
  Timetable run() {
    long lastTime =
        partitions.stream().flatMap(List::stream).mapToLong(Event::time).max().orElseThrow();
    for (int step = 0; engine.watermark() < lastTime * 1_000_000; step++) {
      assertThat(step).as("steps until a quiet topic gives up its rows").isLessThan(200_000);
      int dice = random.nextInt(1000);
      if (dice < 3 && step < 3000) {
        restart();
      } else if (dice < 30) {
        checkpoint();
      } else if (dice < 250) {
        now += random.nextInt(20);
        engine.tick();
      } else if (dice < 550 && !inFlight.isEmpty()) {
        inFlight.remove(0).run();
      } else {
        fetch(random.nextInt(partitions.size()));
      }
    }
    engine.advance(Watermarks.FINAL);
    assertThat(engine.counts().get(Counts.Figure.WAITING)).isZero();
    return Timetable.concat(results);
  }

  private void fetch(int partition) {
    int index = partition % readers.size();
    InputProgress reader = readers.get(index);
    if (!reader.paused().contains(partition)) {
      int from = positions[partition];
      int to = Math.min(end(partition), from + 1 + random.nextInt(40));
      List<Event> events = partitions.get(partition).subList(from, to);
      Timetable rows =
          Timetable.builder()
              .times(events.stream().map(event -> Instant.ofEpochMilli(event.time())).toList())
              .longs("value", events.stream().mapToLong(Event::value).toArray())
              .text("group", events.stream().map(Event::group).toArray(String[]::new))
              .build();
      positions[partition] = to;
      engine.add(
          GroupedBatch.of(Batch.numbered(rows, ((long) partition << 32) + from), spec.groupBy()));
      reader.fetched(partition, rows.times(), to);
    }
    InputProgress.Probe probe = reader.probe(false);
    if (probe != null) {
      Map<Integer, Long> ends = new HashMap<>();
      for (int own = index; own < partitions.size(); own += readers.size()) {
        ends.put(own, (long) end(own));
      }
      later(() -> reader.ends(probe, ends));
    }
    InputProgress.Report others =
        readers.stream()
            .filter(other -> other != reader)
            .map(InputProgress::report)
            .reduce(InputProgress.Report.NOBODY, InputProgress.Report::and);
    later(() -> reader.hear(others));
    watermarks[index] = Math.max(watermarks[index], reader.watermark());
    engine.advance(Arrays.stream(watermarks).min().orElseThrow());
  }

  private void later(Runnable message) {
    inFlight.add(message);
    if (inFlight.size() > 8) {
      inFlight.remove(0).run();
    }
  }

  private int end(int partition) {
    return (int)
        partitions.get(partition).stream().takeWhile(event -> event.arrives() <= now).count();
  }

  private void checkpoint() {
    Map<String, byte[]> stored = new HashMap<>();
    TableCodec codec = new TableCodec();
    for (String id : groups.ids()) {
      // As Flink does it: the copy goes on, and the original is written.
      Group original = groups.get(id);
      groups.put(id, original.copy());
      original.write(codec.start());
      ByteBuffer bytes = codec.finish();
      stored.put(id, Arrays.copyOf(bytes.array(), bytes.limit()));
    }
    checkpoint =
        new Checkpoint(
            stored,
            positions.clone(),
            readers.stream().mapToLong(reader -> reader.report().newest()).max().orElseThrow(),
            results.size());
  }

  private void restart() {
    results.subList(checkpoint.results(), results.size()).clear();
    positions = checkpoint.positions().clone();
    groups = GroupStore.inMemory();
    checkpoint
        .groups()
        .forEach((id, bytes) ->
            groups.put(id, Group.read(new TableCodec(), TableCodec.wrap(bytes, 0, bytes.length))));
    engine = new WindowEngine(spec, chain, groups, this, this);
    engine.restore();
    inFlight.clear();
    readers.clear();
    watermarks = new long[1 + random.nextInt(partitions.size())];
    Arrays.fill(watermarks, Watermarks.NONE);
    for (int reader = 0; reader < watermarks.length; reader++) {
      readers.add(
          new InputProgress(
              spec.maxDelay(), true, 1 + random.nextInt(60), 1 + random.nextInt(400), this));
      readers.get(reader).hear(InputProgress.Report.UNHEARD);
    }
    readers.get(random.nextInt(readers.size())).recall(checkpoint.newest());
    for (int partition = 0; partition < partitions.size(); partition++) {
      readers
          .get(partition % readers.size())
          .assign(partition, positions[partition], end(partition));
    }
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(now);
  }

  @Override
  public void results(String groupId, Timetable rows, long[] places) {
    results.add(rows);
  }

  @Override
  public void rejected(String groupId, Batch rows, String reason) {
    throw new AssertionError(reason);
  }

  @Override
  public void notice(String message) {
    throw new AssertionError(message);
  }
}
