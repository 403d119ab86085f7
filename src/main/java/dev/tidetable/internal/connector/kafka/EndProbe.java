package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.progress.Control;
import dev.tidetable.internal.progress.InputProgress;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/**
 * Asks the broker for end offsets whenever {@link InputProgress} has a use for them. It has one
 * question open at a time and never waits for it, so a broker that is away only holds rows up.
 */
final class EndProbe implements AutoCloseable {
  private static final Duration BETWEEN_QUESTIONS = Duration.ofMillis(20);
  private static final Duration BETWEEN_REPORTS = Duration.ofMillis(100);
  private static final Duration OUTAGE = Duration.ofSeconds(1);
  private static final long NO_OUTAGE = Long.MAX_VALUE;

  private record Answer(Map<Integer, Long> ends, long at) {}

  private record Question(InputProgress.Probe probe, CompletableFuture<Answer> answer) {}

  private final String topic;
  private final Cluster cluster;
  private final InputProgress progress;
  private final boolean timesSilence;
  private final int reader;
  private final int readers;
  private @Nullable Question question;
  private long askedAt = System.nanoTime() - BETWEEN_QUESTIONS.toNanos();
  private long unansweredSince = NO_OUTAGE;
  private long reported = -BETWEEN_REPORTS.toMillis();

  /** With {@code timesSilence} it keeps asking, and tells the engine when the reader caught up. */
  EndProbe(Topic topic, InputProgress progress, boolean timesSilence, int reader, int readers) {
    this.topic = topic.name();
    this.cluster = Cluster.of(topic);
    this.progress = progress;
    this.timesSilence = timesSilence;
    this.reader = reader;
    this.readers = readers;
  }

  /** Takes an answer that has come, and asks again if need be. */
  void step(Collection<Integer> partitions, List<Control> controls) {
    if (question != null && question.answer().isDone()) {
      take(question, controls);
      question = null;
    }
    long sinceAsked = System.nanoTime() - askedAt;
    InputProgress.Probe probe =
        question == null && sinceAsked > BETWEEN_QUESTIONS.toNanos()
            ? progress.probe(timesSilence && sinceAsked > BETWEEN_REPORTS.toNanos())
            : null;
    if (probe != null) {
      askedAt = System.nanoTime();
      // Uncommitted records count: an open transaction means that more may come.
      question =
          new Question(
              probe,
              cluster
                  .offsets(topic, partitions, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED)
                  .toCompletionStage()
                  .thenApply(ends -> new Answer(ends, System.currentTimeMillis()))
                  .toCompletableFuture());
    }
    if (timesSilence && Math.abs(progress.caughtUpAt() - reported) >= BETWEEN_REPORTS.toMillis()) {
      reported = progress.caughtUpAt();
      controls.add(new Control.CaughtUp(reader, readers, reported));
    }
  }

  @Override
  public void close() {
    cluster.close();
  }

  private void take(Question asked, List<Control> controls) {
    unansweredSince = Math.min(unansweredSince, asked.probe().askedAt());
    if (!asked.answer().isCompletedExceptionally()) {
      Answer answer = asked.answer().join();
      progress.ends(asked.probe(), answer.ends());
      if (timesSilence && answer.at() - unansweredSince > OUTAGE.toMillis()) {
        controls.add(new Control.Outage(unansweredSince, answer.at()));
      }
      unansweredSince = NO_OUTAGE;
    }
  }
}
