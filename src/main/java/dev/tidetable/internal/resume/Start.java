package dev.tidetable.internal.resume;

import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.connector.kafka.Clusters;
import dev.tidetable.internal.connector.kafka.KafkaErrors;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.connector.kafka.TopicRules;
import dev.tidetable.internal.connector.kafka.Transactions;
import dev.tidetable.internal.io.DamagedState;
import dev.tidetable.internal.plan.Goal;
import dev.tidetable.internal.plan.Identity;
import dev.tidetable.internal.plan.Plan;
import dev.tidetable.internal.text.Durations;
import dev.tidetable.options.StartAt;
import dev.tidetable.table.TidetableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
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
  private final Clusters clusters = new Clusters();
  private final Topic ledger;
  private final List<SurveyedInput> inputs = new ArrayList<>();
  private @Nullable Fence fence;

  /**
   * What the job is built from.
   *
   * @param snapshot what to restore, or null for a first start
   * @param partitions the most that an input has
   * @param outputRules of the outputs that commit with the ledger, by name
   */
  public record Accepted(
      Plan plan,
      Manifest manifest,
      Ownership owner,
      @Nullable String snapshot,
      int partitions,
      Map<String, TopicRules> outputRules,
      Duration transactionLimit) {}

  /** Refuses a snapshot that does not match what a run has committed. */
  @FunctionalInterface
  public interface SnapshotCheck {
    void require(String snapshot, Manifest run, Ledger ledger);
  }

  public Start(RunRequest request) {
    this.request = request;
    this.folder = new StateFolder(request.state());
    this.ledger = Ledger.topicOf(request.identity().name(), request.home());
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
  public Accepted accept(
      boolean embedded,
      @Nullable String givenSnapshot,
      SnapshotCheck check,
      Consumer<String> notices) {
    Identity identity = request.identity();
    // Asked first, so that the checks take place while rows that are under way come in.
    request
        .inputs()
        .forEach(input -> inputs.add(new SurveyedInput(input, clusters.of(input.topic()))));
    SurveyedOutputs outputs = new SurveyedOutputs(request, home());
    inputs.forEach(outputs::requireApartFrom);
    Duration transactionLimit = transactionLimit();
    // A start that left no snapshot has settled nothing.
    boolean resumes =
        !request.fresh()
            && (request.restore() != null
                || givenSnapshot != null
                || folder.newestSnapshot() != null);
    Manifest seen = resumes ? intactManifest() : null;
    inputs.forEach(input -> input.startAt(resumes ? StartAt.BEGINNING : request.from()));
    // The columns are checked before the lock makes the folder, so that a mistake leaves nothing.
    Plan plan = compile(seen);
    boolean locked = embedded && folder.lockLocally();
    String holder = locked ? folder.lockId() : UUID.randomUUID().toString();
    int partitions = inputs.stream().mapToInt(SurveyedInput::partitions).max().orElseThrow();
    String snapshot;
    Manifest manifest;
    Ownership owner;
    boolean repeats;
    try (Takeover takeover = new Takeover(home(), ledger, identity)) {
      RunLock.requireFree(clusters.of(inputs.getFirst().topic()), identity.name(), holder);
      Ledger committed = takeover.settle();
      repeats = request.fresh() && committed.hasResultsIn(outputs.ids().values());
      snapshot = request.fresh() ? null : snapshot(givenSnapshot);
      Manifest stored = request.fresh() ? null : earlierRun(snapshot, outputs, committed, notices);
      if (stored != null) {
        requireResumable(stored, committed, outputs);
        // The job's own check comes too late to spare the manifest, or to reach a detached client.
        if (snapshot != null) {
          requireUsable(snapshot, each -> check.require(each, stored, committed));
        }
        plan = seen == null && snapshot != null ? compile(stored) : plan;
      }
      outputs.create(partitions, ledger);
      manifest =
          (stored == null ? firstManifest(outputs) : stored)
              .with(identity, inputs.stream().map(SurveyedInput::types).toList());
      owner =
          ownership(
              outputs, holder, takeover.complete(writer(transactionLimit), manifest, committed));
    }
    outputs.abortOpen();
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
    return new Accepted(
        plan, manifest, owner, snapshot, partitions, outputs.rules(), transactionLimit);
  }

  /**
   * What the job reads, in the order of the inputs' ranks. It may wait for rows that are under way.
   */
  public List<InputStart> inputs(Accepted start, Goal goal, Consumer<String> notices) {
    return inputs.stream()
        .map(input -> input.forJob(start.manifest(), goal, start.snapshot() == null, notices))
        .toList();
  }

  /**
   * After a clean stop: keeps only its savepoint, and waits until readers can see the last results.
   */
  public void stopped(Accepted start, String savepoint, boolean drained) {
    Runnable requireOwner = Objects.requireNonNull(fence)::requireOwner;
    folder.keepOnly(savepoint, requireOwner);
    if (drained) {
      // In the ledger too, or a copy of the savepoint could go on elsewhere.
      writer(start.transactionLimit()).store(start.manifest().asFinished(), requireOwner);
      folder.store(start.manifest().asFinished());
    }
    Transactions.awaitEnded(home(), request.identity().transactionPrefix());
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
    clusters.close();
    folder.close();
  }

  private String repeatsNotice() {
    return "starting over: the earlier results stay in "
        + request.identity().output()
        + ", so those of rows that are read again will be there twice";
  }

  private ManifestWriter writer(Duration transactionLimit) {
    return new ManifestWriter(ledger, request.identity(), transactionLimit);
  }

  private Duration transactionLimit() {
    Duration limit = home().transactionLimit();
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
      SurveyedOutputs outputs,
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
                + request.home().bootstrap()
                + ", so "
                + snapshot
                + " cannot be checked against its results; give the --name and --state that it"
                + " had");
      }
      return recorded;
    }
    if (committed.hasResultsIn(outputs.ids().values())) {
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
            && request.from().equals(StartAt.END)
            && !last.inputs().getFirst().starts().isEmpty()
            && last.identity().equals(request.identity())
            && last.outputIds().equals(outputs.ids())
            && last.inputs().stream()
                .map(Manifest.StoredInput::topicId)
                .toList()
                .equals(inputs.stream().map(SurveyedInput::id).toList());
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

  private void requireResumable(Manifest stored, Ledger committed, SurveyedOutputs outputs) {
    Identity identity = request.identity();
    identity.requireSameAs(stored.identity(), folder.toString(), request.restore() != null);
    if (stored.finished() || committed.isFinished(stored.runId())) {
      throw new TidetableException(
          "the run "
              + identity.name()
              + " was finished for good with --drain; start over with --fresh");
    }
    for (int rank = 0; rank < inputs.size(); rank++) {
      Refusals.requireSameInput(
          inputs.get(rank).topic().name(),
          stored.inputs().get(rank).topicId(),
          inputs.get(rank).id());
    }
    outputs.requireSameAs(stored);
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

  private Ownership ownership(SurveyedOutputs outputs, String holder, long offset) {
    return new Ownership(
        request.identity(),
        inputs.stream().map(input -> new Ownership.KnownTopic(input.topic(), input.id())).toList(),
        request.home(),
        outputs.atHome(),
        request.rejected().name(),
        home().require(ledger.name()).topicId().toString(),
        holder,
        offset);
  }

  /** The plan for the inputs' types, of which those that are stored come first. */
  private Plan compile(@Nullable Manifest stored) {
    if (stored != null && !stored.identity().input().equals(request.identity().input())) {
      // Its types are those of other topics.
      request.identity().requireSameAs(stored.identity(), folder.toString(), true);
    }
    for (int rank = 0; rank < inputs.size(); rank++) {
      inputs
          .get(rank)
          .settleTypes(
              stored == null ? null : stored.inputs().get(rank),
              stored == null || request.restore() != null);
    }
    Plan plan =
        Plan.compile(
            request.spec(),
            request.spec().inputs().stream()
                .map(input -> inputs.get(input.rank()).columns())
                .toList());
    plan.chain().checkPortable();
    return plan;
  }

  private Cluster home() {
    return clusters.of(request.home());
  }

  private Manifest firstManifest(SurveyedOutputs outputs) {
    return new Manifest(
        Manifest.FORMAT,
        UUID.randomUUID().toString(),
        request.identity(),
        inputs.stream().map(SurveyedInput::toStore).toList(),
        outputs.ids(),
        request.from() instanceof StartAt.Time time ? time.earliest().toString() : null,
        false);
  }
}
