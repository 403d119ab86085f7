package dev.tidetable.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.internal.chain.Chain;
import dev.tidetable.internal.engine.SimulatedTopic.Event;
import dev.tidetable.internal.plan.WindowSpec;
import dev.tidetable.internal.progress.Control;
import dev.tidetable.internal.progress.InputProgress;
import dev.tidetable.internal.progress.LookAhead;
import dev.tidetable.internal.progress.Newest;
import dev.tidetable.internal.progress.PresentEnd;
import dev.tidetable.internal.progress.Watermarks;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.rows.TableCodec;
import dev.tidetable.internal.spi.StateStore;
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
import java.util.stream.IntStream;

/**
 * The core with all that surrounds it left to chance: live and scheduled starts, readers that fetch
 * any amount at any moment and hear of each other late, checkpoints, and crashes.
 */
final class Simulation implements InstantSource, EngineOutput {
  private static final int STEPS_WITH_STOPS = 3000;

  private record Checkpoint(
      Map<String, byte[]> groups,
      int[] positions,
      LookAhead.Mark[] looked,
      Newest newest,
      long[] streamTime,
      int results,
      int rejected) {}

  final List<Event> rejected = new ArrayList<>();

  private final Random random;
  private final SimulatedTopic topic;
  private final int partitions;
  private final WindowSpec spec;
  private final Chain chain;
  private final List<Timetable> results = new ArrayList<>();
  private final List<InputProgress> readers = new ArrayList<>();
  private final List<Runnable> inFlight = new ArrayList<>();
  private final Map<Integer, LookAhead> looks = new HashMap<>();
  private int step;
  private long now;
  private long[] watermarks;
  private int[] positions;
  private int[] backlogEnds;
  private int[] ends;
  private LookAhead.Mark[] looked;
  private StateStore<Group> groups;
  private WindowEngine engine;
  private Checkpoint checkpoint;

  Simulation(Random random, SimulatedTopic topic, WindowSpec spec, Chain chain, long startsAt) {
    this.random = random;
    this.topic = topic;
    this.partitions = topic.partitions().size();
    this.spec = spec;
    this.chain = chain;
    this.now = startsAt;
    LookAhead.Mark[] none = new LookAhead.Mark[partitions];
    Arrays.fill(none, LookAhead.Mark.NONE);
    this.checkpoint =
        new Checkpoint(
            Map.of(),
            new int[partitions],
            none,
            Newest.NONE,
            new long[] {Watermarks.NONE, Watermarks.NONE, 0},
            0,
            0);
    restart();
  }

  /** Runs until the topic is quiet and no row waits for earlier ones, then ends the input. */
  Timetable run() {
    long lastTime = topic.events().stream().mapToLong(Event::time).max().orElseThrow();
    for (; !isAllRead() || engine.watermark() < lastTime * 1_000_000; step++) {
      assertThat(step).as("steps until a quiet topic gives up its rows").isLessThan(400_000);
      int dice = random.nextInt(1000);
      if (engine.watermark() == Watermarks.END) {
        assertThat(engine.isBehind()).isFalse();
        checkpoint();
        now += random.nextInt(300);
        restart();
      } else if (dice < 3 && step < STEPS_WITH_STOPS) {
        restart();
      } else if (dice < 30) {
        checkpoint();
      } else if (dice < 250) {
        now += random.nextInt(20);
        engine.tick();
      } else if (dice < 550 && !inFlight.isEmpty()) {
        inFlight.removeFirst().run();
      } else {
        fetch(random.nextInt(partitions));
      }
    }
    assertThat(groups.ids()).as("groups held back").noneMatch(id -> groups.get(id).isHeld());
    engine.hear(new Control.ReadUpTo(lastTime * 1_000_000));
    engine.advance(Watermarks.FINAL);
    assertThat(engine.counts().get(Counts.Figure.WAITING)).isZero();
    assertThat(engine.counts().get(Counts.Figure.OPEN_WINDOWS)).isZero();
    return Timetable.concat(results);
  }

  private boolean isAllRead() {
    return IntStream.range(0, partitions)
        .allMatch(partition -> positions[partition] == topic.partitions().get(partition).size());
  }

  private void fetch(int partition) {
    int index = partition % readers.size();
    InputProgress reader = readers.get(index);
    if (looks.containsKey(partition)) {
      look(partition);
    } else if (!reader.paused().contains(partition)) {
      read(partition, reader);
    }
    InputProgress.Probe probe = reader.probe(random.nextBoolean());
    if (probe != null) {
      Map<Integer, Long> written = new HashMap<>();
      for (int own = index; own < partitions; own += readers.size()) {
        written.put(own, (long) topic.writtenEnd(own, now));
      }
      later(() -> reader.ends(probe, written));
    }
    InputProgress.Report others =
        readers.stream()
            .filter(other -> other != reader)
            .map(InputProgress::report)
            .reduce(InputProgress.Report.NOBODY, InputProgress.Report::and);
    later(() -> reader.hear(others));
    engine.hear(new Control.CaughtUp(index, readers.size(), reader.caughtUpAt()));
    PresentEnd end = reader.takePresentEnd();
    if (end != null) {
      engine.hear(end);
    }
    watermarks[index] = Math.max(watermarks[index], reader.watermark());
    engine.advance(Arrays.stream(watermarks).min().orElseThrow());
  }

  private int someOf(int partition, long from, long end) {
    long visible = Math.min(end, topic.committedEnd(partition, now));
    return (int) Math.max(from, Math.min(visible, from + 1 + random.nextInt(40)));
  }

  private void look(int partition) {
    LookAhead look = looks.get(partition);
    int to = someOf(partition, look.offset(), ends[partition]);
    look.see(topic.read(partition, (int) look.offset(), to), to);
    if (to == ends[partition] || random.nextInt(5) == 0) {
      look.take().forEach(engine::hear);
      looked[partition] = look.mark();
    }
    if (to == ends[partition]) {
      looks.remove(partition);
    }
  }

  private void read(int partition, InputProgress reader) {
    int from = positions[partition];
    int to = someOf(partition, from, reader.stopOffset(partition));
    Batch rows = topic.read(partition, from, to);
    positions[partition] = to;
    engine.add(GroupedBatch.of(rows, spec.groupBy()));
    reader.fetched(partition, rows.rows().times(), to);
  }

  private void later(Runnable message) {
    inFlight.add(message);
    if (inFlight.size() > 8) {
      inFlight.removeFirst().run();
    }
  }

  private void checkpoint() {
    Map<String, byte[]> stored = new HashMap<>();
    TableCodec codec = new TableCodec();
    for (String id : groups.ids()) {
      // As Flink does it: the copy goes on, and the original is written.
      Group original = groups.get(id);
      groups.put(id, original.copy());
      GroupFormat.write(original, codec.start());
      ByteBuffer bytes = codec.finish();
      stored.put(id, Arrays.copyOf(bytes.array(), bytes.limit()));
    }
    checkpoint =
        new Checkpoint(
            stored,
            positions.clone(),
            looked.clone(),
            readers.stream().map(InputProgress::newest).reduce(Newest.NONE, Newest::and),
            engine.streamTime().stored(),
            results.size(),
            rejected.size());
  }

  private void restart() {
    results.subList(checkpoint.results(), results.size()).clear();
    rejected.subList(checkpoint.rejected(), rejected.size()).clear();
    positions = checkpoint.positions().clone();
    looked = checkpoint.looked().clone();
    groups = new HeapStore();
    checkpoint
        .groups()
        .forEach((id, bytes) ->
            groups.put(
                id, GroupFormat.read(new TableCodec(), TableCodec.wrap(bytes, 0, bytes.length))));
    boolean scheduled = step < STEPS_WITH_STOPS && random.nextInt(3) > 0;
    long askedAt = now;
    backlogEnds = IntStream.range(0, partitions).map(p -> topic.committedEnd(p, now)).toArray();
    now += scheduled && PresentEnd.waitsOut(spec.maxDelay()) ? spec.maxDelay().toMillis() : 0;
    ends =
        IntStream.range(0, partitions)
            .map(p -> scheduled ? topic.committedEnd(p, now) : topic.writtenEnd(p, now))
            .toArray();
    engine = new WindowEngine(spec, chain, groups, this, this);
    engine.streamTime().restore(checkpoint.streamTime());
    engine.setLive(!scheduled);
    engine.restore();
    startReaders();
    engine.hear(new Control.CaughtUp(0, readers.size(), Control.CaughtUp.NEVER));
    if (scheduled) {
      stopAtEnd(askedAt);
    }
  }

  private void startReaders() {
    inFlight.clear();
    readers.clear();
    looks.clear();
    watermarks = new long[1 + random.nextInt(partitions)];
    Arrays.fill(watermarks, Watermarks.NONE);
    for (int reader = 0; reader < watermarks.length; reader++) {
      readers.add(
          new InputProgress(
              spec.maxDelay(), true, 1 + random.nextInt(60), 1 + random.nextInt(400), this));
      readers.get(reader).hear(InputProgress.Report.UNHEARD);
    }
    readers.get(random.nextInt(readers.size())).recall(checkpoint.newest());
    for (int partition = 0; partition < partitions; partition++) {
      readerOf(partition).assign(partition, positions[partition], backlogEnds[partition]);
      LookAhead look =
          new LookAhead(
              looked[partition],
              positions[partition],
              SimulatedTopic.place(partition, 0),
              spec.groupBy(),
              spec.maxDelay(),
              1 + random.nextInt(30));
      if (look.offset() < ends[partition]) {
        looks.put(partition, look);
      }
    }
  }

  private void stopAtEnd(long askedAt) {
    readers.forEach(reader -> reader.stopsAsOf(askedAt, /* holdsMerge= */ false));
    for (int partition = 0; partition < partitions; partition++) {
      readerOf(partition).stopAt(partition, (long) ends[partition]);
      for (Event hidden :
          topic
              .partitions()
              .get(partition)
              .subList(ends[partition], topic.writtenEnd(partition, now))) {
        for (InputProgress reader : readers) {
          reader.hide(partition, hidden.time() * 1_000_000 - 1);
        }
      }
    }
  }

  private InputProgress readerOf(int partition) {
    return readers.get(partition % readers.size());
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(now);
  }

  @Override
  public void rejectedByStep(String step, String groupId, Timetable rows, String reason) {
    throw new AssertionError(reason);
  }

  @Override
  public void results(String output, String groupId, Timetable rows, Batch window) {
    results.add(rows);
  }

  @Override
  public void rejected(String groupId, Batch rows, String reason) {
    Arrays.stream(rows.places()).mapToObj(topic::at).forEach(rejected::add);
  }

  @Override
  public void notice(String message) {}
}
