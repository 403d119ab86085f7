package dev.tidetable.internal.runtime.flink.sink;

import dev.tidetable.internal.resume.Fence;
import dev.tidetable.internal.resume.Ownership;
import dev.tidetable.internal.runtime.flink.data.Failures;
import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.util.IOUtils;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The connector's committer, made to fail when a commit does. On its own it logs an expired
 * transaction and goes on, and those results are lost. A failure restarts the job instead, which
 * sends them again. No commit is made until the {@link Fence} has allowed it.
 */
@SuppressWarnings("try") // Flink's close() may throw anything.
final class StrictCommitter implements Committer<KafkaCommittable> {
  private final Committer<KafkaCommittable> kafka;
  private final Fence fence;

  /** Flink makes it before the writer, so a copy that has lost the run begins no transaction. */
  StrictCommitter(Committer<KafkaCommittable> kafka, Ownership owner) {
    this.kafka = kafka;
    this.fence = new Fence(owner);
    try {
      ask(fence::prepare);
    } catch (RuntimeException e) {
      IOUtils.closeAllQuietly(fence, kafka);
      throw e;
    }
  }

  @Override
  public void commit(Collection<CommitRequest<KafkaCommittable>> requests)
      throws IOException, InterruptedException {
    for (CommitRequest<KafkaCommittable> request : requests) {
      // One from a checkpoint has no producer. It is left to be aborted: the journal has its
      // results.
      if (request.getCommittable().getProducer().isPresent()) {
        ask(fence::requireMayCommit);
        Outcome outcome = new Outcome(request.getCommittable());
        kafka.commit(List.of(outcome));
        if (outcome.failure != null) {
          throw new IOException(
              "the transaction "
                  + request.getCommittable().getTransactionalId()
                  + " was not committed",
              outcome.failure);
        }
      }
    }
  }

  @Override
  public void close() throws Exception {
    IOUtils.closeAll(fence, kafka);
  }

  private static void ask(Runnable question) {
    try {
      question.run();
    } catch (TidetableException e) {
      throw Failures.inTask(e);
    }
  }

  private static final class Outcome implements CommitRequest<KafkaCommittable> {
    private final KafkaCommittable committable;
    private @Nullable Throwable failure;

    Outcome(KafkaCommittable committable) {
      this.committable = committable;
    }

    @Override
    public KafkaCommittable getCommittable() {
      return committable;
    }

    @Override
    public int getNumberOfRetries() {
      return 0;
    }

    @Override
    public void signalFailedWithKnownReason(Throwable reason) {
      failure = reason;
    }

    @Override
    public void signalFailedWithUnknownReason(Throwable reason) {
      failure = reason;
    }

    /** The connector's producer cannot commit a second time. */
    @Override
    public void retryLater() {
      failure = new TimeoutException("the broker did not answer the commit");
    }

    @Override
    public void updateAndRetryLater(KafkaCommittable changed) {
      retryLater();
    }

    @Override
    public void signalAlreadyCommitted() {}
  }
}
