package dev.tidetable.internal.resume;

import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.connector.kafka.KafkaErrors;
import dev.tidetable.internal.connector.kafka.RecordFormat;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.connector.kafka.TopicIds;
import dev.tidetable.internal.connector.kafka.TopicRules;
import dev.tidetable.internal.connector.kafka.TopicSurvey;
import dev.tidetable.internal.connector.kafka.Transactions;
import dev.tidetable.internal.spi.FeedRequest;
import dev.tidetable.internal.text.Durations;
import dev.tidetable.options.MissingTopic;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.ColumnType;
import dev.tidetable.table.Schema;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.UsageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.TopicDescription;
import org.jspecify.annotations.Nullable;

/**
 * One start of a run: it decides whether the run may go on and from where, and holds the state
 * folder until it is closed. Nothing is created on Kafka until every check has passed.
 *
 * <p>Whether a snapshot matches what was committed is checked here, and again by the job itself
 * after every failure.
 */
public final class Start implements AutoCloseable {
  private final RunRequest request;
  private final StateFolder folder;
  private final Cluster inputCluster;
  private final Cluster outputCluster;
  private final Topic ledger;
  private @Nullable Fence fence;

  /**
   * What the job is built from.
   *
   * @param format with the run's column types
   * @param snapshot what to restore, or null for a first start
   * @param ends the input's committed end, now
   */
  public record Plan(
      Manifest manifest,
      RunLock.Claim claim,
      RecordFormat format,
      FeedRequest feed,
      @Nullable String snapshot,
      Map<Integer, Long> starts,
      Map<Integer, Long> ends,
      TopicRules outputRules,
      Duration transactionLimit) {}

  /** Refuses a snapshot that does not match what a run has committed. */
  @FunctionalInterface
  public interface SnapshotCheck {
    void require(String snapshot, Manifest run, Ledger ledger);
  }

  public Start(RunRequest request) {
    this.request = request;
    this.folder = new StateFolder(request.state());
    this.ledger = Ledger.topicOf(request.identity().name(), request.output());
    this.inputCluster = Cluster.of(request.input());
    try {
      this.outputCluster = Cluster.of(request.output());
    } catch (RuntimeException e) {
      inputCluster.close();
      throw e;
    }
  }

  public StateFolder folder() {
    return folder;
  }

  /**
   * Checks everything, then makes the topics and the manifest.
   *
   * @param embedded whether the job will live and die with this process
   * @param givenSnapshot what {@code flink run -s} named
   */
  public Plan plan(
      boolean embedded,
      @Nullable String givenSnapshot,
      SnapshotCheck check,
      Consumer<String> notices) {
    Identity identity = request.identity();
    TopicDescription input = inputCluster.require(request.input().name());
    TopicDescription output =
        request.missingOutput() == MissingTopic.FAIL
            ? outputCluster.require(identity.output())
            : outputCluster.find(identity.output());
    requireTwoTopics(input, output);
    Duration transactionLimit = transactionLimit();
    TopicSurvey survey = new TopicSurvey(inputCluster, request.input());
    // The columns are checked before the lock makes the folder, so that a mistake leaves nothing.
    // A start that left no snapshot has settled nothing.
    boolean resumes =
        !request.fresh()
            && (request.restore() != null
                || givenSnapshot != null
                || folder.newestSnapshot() != null);
    Manifest seen = resumes ? intactManifest() : null;
    Map<Integer, Long> askedStarts =
        survey.starts(resumes ? StartAt.BEGINNING : request.feed().from(), request.format());
    RecordFormat format = typed(seen, survey, askedStarts);

    boolean locked = embedded && folder.lockLocally();
    String holder = locked ? folder.lockId() : UUID.randomUUID().toString();
    String snapshot;
    Manifest manifest;
    Ownership owner;
    boolean repeats;
    try (Takeover takeover = new Takeover(outputCluster, ledger, identity)) {
      RunLock.requireFree(inputCluster, identity.name(), holder);
      Ledger committed = takeover.settle();
      repeats = request.fresh() && committed.hasResultsIn(TopicIds.of(output));

      snapshot = request.fresh() ? null : snapshot(givenSnapshot);
      Manifest stored = request.fresh() ? null : earlierRun(snapshot, output, committed, notices);
      if (stored != null) {
        requireResumable(stored, committed, input, output);
        // The job's own check comes too late to spare the manifest, or to reach a detached client.
        if (snapshot != null) {
          requireUsable(snapshot, each -> check.require(each, stored, committed));
        }
        format = seen == null && snapshot != null ? typed(stored, survey, askedStarts) : format;
      }

      createTopics(input);
      manifest =
          (stored == null ? firstManifest(input, askedStarts) : stored)
              .with(identity, format.read().schema());
      owner =
          ownership(
              manifest, holder, takeover.complete(writer(transactionLimit), manifest, committed));
    }
    fence = new Fence(owner);
    if (snapshot == null || snapshot.equals(folder.newestSnapshot())) {
      folder.keepOnly(snapshot, fence::requireOwner);
    }
    if (snapshot == null || !manifest.equals(seen)) {
      folder.store(manifest);
    }
    if (snapshot != null) {
      boolean named = request.restore() != null || givenSnapshot != null;
      notices.accept("resuming " + identity.name() + " from " + (named ? snapshot : folder));
    } else if (repeats) {
      notices.accept(repeatsNotice());
    }
    FeedRequest feed = request.feed().withFrom(manifest.firstTime());
    Map<Integer, Long> starts =
        manifest.starts().isEmpty() ? survey.starts(StartAt.BEGINNING, format) : manifest.starts();
    return new Plan(
        manifest,
        new RunLock.Claim(owner),
        format,
        feed,
        snapshot,
        starts,
        survey.ends(),
        outputCluster.rules(identity.output()),
        transactionLimit);
  }

  /**
   * After a clean stop: keeps only its savepoint, and waits until readers can see the last results.
   */
  public void stopped(Plan plan, String savepoint, boolean drained) {
    Runnable requireOwner = Objects.requireNonNull(fence)::requireOwner;
    folder.keepOnly(savepoint, requireOwner);
    if (drained) {
      // In the ledger too, or a copy of the savepoint could go on elsewhere.
      writer(plan.transactionLimit()).store(plan.manifest().asFinished(), requireOwner);
      folder.store(plan.manifest().asFinished());
    }
    Transactions.awaitEnded(outputCluster, request.identity().transactionPrefix());
  }

  /**
   * What to report of a job's failure. A deleted topic or a lost lock may first show as some other
   * trouble, such as rows that seem to have expired.
   */
  public TidetableException explain(TidetableException failure) {
    try {
      Objects.requireNonNull(fence).check();
      return failure;
    } catch (TidetableException refusal) {
      return KafkaErrors.isPassing(refusal) ? failure : refusal;
    }
  }

  @Override
  public void close() {
    if (fence != null) {
      fence.close();
    }
    inputCluster.close();
    outputCluster.close();
    folder.close();
  }

  private void requireTwoTopics(TopicDescription input, @Nullable TopicDescription output) {
    // A broker that has no ids gives every topic the same one.
    if (request.output().name().equals(input.name())
        && isSame(output, input.topicId().toString())) {
      throw new UsageException(
          "--in and --out are the same topic, so the run would read its own results");
    }
  }

  private String repeatsNotice() {
    return "starting over: the earlier results stay in "
        + request.output().name()
        + ", so those of rows that are read again will be there twice";
  }

  private ManifestWriter writer(Duration transactionLimit) {
    return new ManifestWriter(ledger, request.identity(), transactionLimit);
  }

  private Duration transactionLimit() {
    Duration limit = outputCluster.transactionLimit();
    if (request.checkpointEvery().compareTo(limit.multipliedBy(3).dividedBy(4)) > 0) {
      throw new TidetableException(
          "--checkpoint-every "
              + Durations.format(request.checkpointEvery())
              + " is too long: the broker ends a transaction after "
              + Durations.format(limit)
              + " (transaction.max.timeout.ms)");
    }
    return limit;
  }

  private @Nullable String snapshot(@Nullable String givenSnapshot) {
    String restore = request.restore();
    String named = restore == null || restore.equals(RunRequest.LATEST) ? givenSnapshot : restore;
    String snapshot = named == null ? folder.newestSnapshot() : StateFolder.requireSnapshot(named);
    if (snapshot == null && restore != null) {
      throw new TidetableException(
          "there is no savepoint or checkpoint in " + folder + " to restore");
    }
    return snapshot;
  }

  /** The run to go on with; null if starting anew would neither repeat nor skip a result. */
  private @Nullable Manifest earlierRun(
      @Nullable String snapshot,
      @Nullable TopicDescription output,
      Ledger committed,
      Consumer<String> notices) {
    Manifest recorded = committed.manifest();
    Manifest own;
    try {
      own = folder.manifest();
    } catch (DamagedState damage) {
      if (recorded == null) {
        throw damage.beyondRepair();
      }
      notices.accept(damage.finding() + "; using the copy of it in " + ledger.name());
      own = recorded;
    }
    if (own != null && snapshot != null) {
      // After a --fresh elsewhere, a savepoint from there may be named here.
      boolean replaced =
          recorded != null
              && !recorded.runId().equals(own.runId())
              && recorded.identity().name().equals(own.identity().name())
              && !folder.snapshots().contains(snapshot);
      return replaced ? recorded : own;
    }
    if (snapshot != null) {
      if (recorded == null) {
        throw new TidetableException(
            "the run "
                + request.identity().name()
                + " is unknown both in "
                + folder
                + " and at "
                + request.output().bootstrap()
                + ", so "
                + snapshot
                + " cannot be checked against its results; give the --name and --state that it"
                + " had");
      }
      return recorded;
    }
    if (committed.hasResultsIn(TopicIds.of(output))) {
      throw new TidetableException(
          "the run "
              + request.identity().name()
              + " has written results to "
              + request.identity().output()
              + ", but its state is not in "
              + folder
              + ", so starting would write them again. Name its folder with --state or a savepoint"
              + " with --restore, or start over with --fresh");
    }
    // A run that has committed nothing is free to change. But "the end" stays where it first was,
    // or the rows that came after a crash would be skipped.
    Manifest last = recorded == null ? own : recorded;
    boolean sameRun =
        last != null
            && !last.finished()
            && request.feed().from().equals(StartAt.END)
            && !last.starts().isEmpty()
            && last.identity().equals(request.identity())
            && isSame(output, last.outputTopicId())
            && isSame(inputCluster.find(request.input().name()), last.inputTopicId());
    return sameRun ? last : null;
  }

  /** A damaged one is dealt with once the ledger has been read. */
  private @Nullable Manifest intactManifest() {
    try {
      return folder.manifest();
    } catch (DamagedState damage) {
      return null;
    }
  }

  private void requireResumable(
      Manifest stored,
      Ledger committed,
      TopicDescription input,
      @Nullable TopicDescription output) {
    Identity identity = request.identity();
    identity.requireSameAs(stored.identity(), folder.toString(), request.restore() != null);
    if (stored.finished() || committed.isFinished(stored.runId())) {
      throw new TidetableException(
          "the run "
              + identity.name()
              + " was finished for good with --drain; start over with --fresh");
    }
    Refusals.requireSameInput(identity, stored.inputTopicId(), TopicIds.of(input));
    Refusals.requireSameOutput(identity, stored.outputTopicId(), TopicIds.of(output));
  }

  /** For a damaged snapshot, it names another in the folder only if that passes the same check. */
  private void requireUsable(String snapshot, Consumer<String> check) {
    try {
      check.accept(snapshot);
    } catch (DamagedState damage) {
      for (String other : folder.snapshots()) {
        try {
          check.accept(other);
        } catch (TidetableException unusable) {
          continue;
        }
        throw new TidetableException(
            damage.finding()
                + ". Go on with --restore "
                + other
                + ", which is intact and repeats no result",
            damage);
      }
      throw damage.beyondRepair();
    }
  }

  private void createTopics(TopicDescription input) {
    String output = request.identity().output();
    outputCluster.create(output, input.partitions().size());
    RunTopics.createRejected(outputCluster, request.rejected().name(), output);
    RunTopics.createLedger(outputCluster, ledger.name(), output);
  }

  private Ownership ownership(Manifest manifest, String holder, long offset) {
    return new Ownership(
        request.identity(),
        request.input(),
        request.output(),
        request.rejected().name(),
        manifest.inputTopicId(),
        manifest.outputTopicId(),
        outputCluster.require(ledger.name()).topicId().toString(),
        holder,
        offset);
  }

  /**
   * The stored types, under those that the user gives. The topic is sampled only if they do not
   * cover what is read.
   */
  private RecordFormat typed(
      @Nullable Manifest stored, TopicSurvey survey, Map<Integer, Long> starts) {
    Schema given = request.format().read().schema();
    Schema types = stored == null ? Schema.EMPTY : stored.columnTypes();
    for (String name : given.names()) {
      types = types.with(name, given.type(name));
    }
    RecordFormat format = request.format().withRead(request.format().read().withSchema(types));
    List<String> unknown = new ArrayList<>(request.feed().columns().names());
    unknown.removeAll(types.with(Timetable.KEY, ColumnType.TEXT).names());
    return stored != null && types.size() > 0 && unknown.isEmpty()
        ? format
        : survey.typed(format, request.feed(), starts);
  }

  private Manifest firstManifest(TopicDescription input, Map<Integer, Long> starts) {
    StartAt from = request.feed().from();
    return new Manifest(
        Manifest.FORMAT,
        UUID.randomUUID().toString(),
        request.identity(),
        input.topicId().toString(),
        outputCluster.require(request.identity().output()).topicId().toString(),
        Map.of(),
        from instanceof StartAt.Last ? starts : Map.of(),
        from instanceof StartAt.Time time ? time.earliest().toString() : null,
        false);
  }

  private static boolean isSame(@Nullable TopicDescription topic, String id) {
    return id.equals(TopicIds.of(topic));
  }
}
