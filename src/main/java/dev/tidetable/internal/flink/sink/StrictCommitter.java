package dev.tidetable.internal.flink.sink;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The connector's committer, made to fail when a commit does. On its own it logs an expired
 * transaction and goes on, and those results are lost. A failure restarts the job instead, which
 * sends them again.
 */
@SuppressWarnings("try") // Flink's close() may throw anything.
final class StrictCommitter implements Committer<KafkaCommittable> {
  private final Committer<KafkaCommittable> kafka;

  StrictCommitter(Committer<KafkaCommittable> kafka) {
    this.kafka = kafka;
  }

  @Override
  public void commit(Collection<CommitRequest<KafkaCommittable>> requests)
      throws IOException, InterruptedException {
    for (CommitRequest<KafkaCommittable> request : requests) {
      // One from a checkpoint has no producer. It is left to be aborted: the journal has its
      // results.
      if (request.getCommittable().getProducer().isPresent()) {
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
    kafka.close();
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
