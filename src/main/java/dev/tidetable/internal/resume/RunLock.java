package dev.tidetable.internal.resume;

import dev.tidetable.internal.connector.kafka.Clients;
import dev.tidetable.internal.connector.kafka.Cluster;
import dev.tidetable.internal.connector.kafka.KafkaErrors;
import dev.tidetable.internal.connector.kafka.Topic;
import dev.tidetable.internal.io.Pause;
import dev.tidetable.table.TidetableException;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a second copy of a run from starting, on any machine: the running copy is the one member of
 * the run's consumer group. Only a member can commit offsets, so this also commits them for lag
 * tools. A copy that is paused drops out of the group, and it is the {@link Fence} that stops it.
 */
public final class RunLock implements AutoCloseable {
  /** The least that a broker allows by default. A killed member lingers for this long. */
  private static final Duration SESSION = Duration.ofSeconds(6);

  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration LEAVING = Duration.ofSeconds(2);
  private static final Duration HELD_POLL = Duration.ofMillis(500);

  /** How long a copy that has lost the run, and woken, may take to notice and leave the group. */
  private static final Duration HANDOVER = Duration.ofSeconds(30);

  /** Who holds the lock. */
  public record Claim(Ownership owner) implements Serializable {
    /** The topic whose consumer group is the lock. */
    public Topic input() {
      return owner.inputs().getFirst().topic();
    }

    public String group() {
      return owner.identity().name();
    }
  }

  private final Claim claim;
  private final Consumer<TidetableException> onRefusal;
  private final Map<TopicPartition, OffsetAndMetadata> uncommitted = new ConcurrentHashMap<>();
  private final Map<TopicPartition, Long> published = new ConcurrentHashMap<>();
  private final CompletableFuture<Boolean> acquired = new CompletableFuture<>();
  private final Thread thread = new Thread(this::hold, "tidetable-run-lock");
  private volatile @Nullable KafkaConsumer<byte[], byte[]> member;
  private volatile boolean closed;
  private @Nullable Instant outsideSince;

  /** Starts to join the group. {@code onRefusal} hears if another copy has it, now or later. */
  public RunLock(Claim claim, Consumer<TidetableException> onRefusal) {
    this.claim = claim;
    this.onRefusal = onRefusal;
    thread.setDaemon(true);
    thread.start();
  }

  /** Refuses if another copy holds the lock, once a killed one has had time to lose it. */
  static void requireFree(Cluster cluster, String name, String holder) {
    Instant deadline = Instant.now().plus(SESSION).plusSeconds(2);
    for (Optional<MemberDescription> other = other(cluster, name, holder);
        other.isPresent();
        other = other(cluster, name, holder)) {
      if (Instant.now().isAfter(deadline)) {
        throw Refusals.anotherCopy(name, " (on " + other.get().host().replace("/", "") + ")");
      }
      Pause.of(POLL);
    }
  }

  /** Waits until the group has been joined. Nothing may be committed before that. */
  public void await() throws InterruptedException, ExecutionException, TimeoutException {
    acquired.get(1, TimeUnit.MINUTES);
  }

  /** Also ends {@link #await}, which would hold up the thread that has to hear of it. */
  public void refuse(TidetableException reason) {
    acquired.completeExceptionally(reason);
    onRefusal.accept(reason);
  }

  /**
   * Commits these offsets soon, if they are of the lock's cluster. They are for people to look at;
   * a run resumes from its state.
   */
  public void publish(Topic input, Map<Integer, Long> positions) {
    if (!input.bootstrap().equals(claim.input().bootstrap())) {
      return;
    }
    positions.forEach((partition, offset) -> {
      // Every commit is a record on the broker, so an idle run makes none.
      if (!offset.equals(published.put(input.partition(partition), offset))) {
        uncommitted.put(input.partition(partition), new OffsetAndMetadata(offset));
      }
    });
  }

  @Override
  public void close() {
    closed = true;
    KafkaConsumer<byte[], byte[]> consumer = member;
    if (consumer != null) {
      consumer.wakeup();
    }
    try {
      thread.join(SESSION.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void hold() {
    if (!ClassLoader.getSystemClassLoader().equals(getClass().getClassLoader())) {
      rehearseLeaving();
    }
    while (!closed) {
      try {
        join();
      } catch (RuntimeException e) {
        if (!closed && !KafkaErrors.isPassing(e)) {
          refuse(
              e instanceof FencedInstanceIdException
                  ? Refusals.anotherCopy(claim.group(), "")
                  : KafkaErrors.explain(claim.input(), e));
          return;
        }
        Pause.of(POLL);
      }
    }
  }

  /**
   * On a cluster, Flink may close the job's class loader before this lock. A member that could then
   * not load the code to close itself would keep its sockets, and go on sending heartbeats.
   */
  private void rehearseLeaving() {
    try {
      KafkaConsumer<byte[], byte[]> consumer = newMember();
      try {
        consumer.partitionsFor(claim.input().name(), LEAVING);
      } finally {
        leave(consumer);
      }
    } catch (RuntimeException e) {
      // Joining meets the same trouble, and knows what to do about it.
    }
  }

  private KafkaConsumer<byte[], byte[]> newMember() {
    return Clients.consumer(
        claim.input(),
        Map.of(
            "group.id",
            claim.group(),
            "group.instance.id",
            claim.owner().holder(),
            "session.timeout.ms",
            claim
                .input()
                .properties()
                .getOrDefault("session.timeout.ms", String.valueOf(SESSION.toMillis())),
            "heartbeat.interval.ms",
            "1500",
            // Should this thread die all the same, the heartbeats end after this long.
            "max.poll.interval.ms",
            "20000",
            // The client's heartbeat thread wakes this often.
            "retry.backoff.ms",
            "200",
            "auto.offset.reset",
            "latest",
            "partition.assignment.strategy",
            FirstComeAssignor.class.getName()));
  }

  private void join() {
    KafkaConsumer<byte[], byte[]> consumer = newMember();
    member = consumer;
    try {
      consumer.subscribe(
          List.of(claim.input().name()),
          new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
              consumer.pause(partitions);
              if (consumer.assignment().isEmpty()
                  && !consumer.partitionsFor(claim.input().name()).isEmpty()) {
                outsideSince = Objects.requireNonNullElseGet(outsideSince, Instant::now);
              } else {
                outsideSince = null;
                acquired.complete(true);
              }
            }

            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
          });
      while (!closed) {
        consumer.poll(acquired.isDone() ? HELD_POLL : POLL);
        commit(consumer);
        if (outsideSince != null && Instant.now().isAfter(outsideSince.plus(HANDOVER))) {
          outsideSince = null;
          refuse(Refusals.anotherCopy(claim.group(), ""));
        }
      }
    } catch (WakeupException closing) {
      // Only close() wakes the consumer.
    } finally {
      member = null;
      try {
        commit(consumer);
      } finally {
        leave(consumer);
      }
    }
  }

  private static void leave(KafkaConsumer<byte[], byte[]> consumer) {
    consumer.close(
        CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP)
            .withTimeout(LEAVING));
  }

  private void commit(KafkaConsumer<byte[], byte[]> consumer) {
    if (!uncommitted.isEmpty() && !consumer.assignment().isEmpty()) {
      Map<TopicPartition, OffsetAndMetadata> offsets = Map.copyOf(uncommitted);
      offsets.forEach(uncommitted::remove);
      consumer.commitAsync(
          offsets,
          (sent, error) -> {
            if (error != null) {
              offsets.forEach(uncommitted::putIfAbsent);
            }
          });
    }
  }

  private static Optional<MemberDescription> other(Cluster cluster, String name, String holder) {
    try {
      ConsumerGroupDescription group =
          Objects.requireNonNull(
              cluster
                  .ask(() -> cluster.admin().describeConsumerGroups(List.of(name)).all())
                  .get(name));
      return group.members().stream()
          .filter(member -> !member.groupInstanceId().equals(Optional.of(holder)))
          .findFirst();
    } catch (TidetableException e) {
      if (KafkaErrors.find(e, GroupIdNotFoundException.class) != null) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
