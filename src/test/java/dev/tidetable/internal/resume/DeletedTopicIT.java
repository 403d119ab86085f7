package dev.tidetable.internal.resume;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.table.TidetableException;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.CliProcess;
import dev.tidetable.testing.KafkaFixture;
import dev.tidetable.testing.Processes;
import dev.tidetable.testing.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A topic is deleted under a live run. Kafka's clients would go on in the next of its name. */
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DeletedTopicIT {
  private final KafkaFixture kafka = TestBroker.shared();
  @TempDir Path dir;
  private SumRun run;

  @BeforeEach
  void createTopics() {
    run = new SumRun(kafka, dir).append(90);
  }

  /** The paused run finds a new topic that is longer than its offsets, or shorter. */
  @ParameterizedTest
  @ValueSource(ints = {300, 12})
  void theInputIsMadeAgain(int events) {
    try (CliProcess job = run.command("--max-delay=0s", "--checkpoint-every=50ms").start()) {
      run.awaitExact();
      replaceInput(job, events);
      assertThat(job.awaitExit(Duration.ofMinutes(1))).isEqualTo(1);
      assertThat(job.stderr()).contains(madeAgain(), "--fresh");
    }
    assertThat(run.committedResults()).isEqualTo(90);
    assertThat(kafka.readCommitted(run.out + ".rejected")).isEmpty();
    assertThatThrownBy(run::runToEnd).hasMessageContaining(madeAgain());
  }

  @ParameterizedTest
  @ValueSource(strings = {"read --follow", "run cumsum column=R --in"})
  void theInputOfAReaderWithNoFlinkIsMadeAgain(String command) {
    List<String> words = List.of((command + " " + kafka.uri(run.in)).split(" "));
    try (CliProcess job = Processes.cli(words).start().awaitStdout("22:13:20.089")) {
      replaceInput(job, 300);
      assertThat(job.awaitExit(Duration.ofMinutes(1))).isEqualTo(1);
      assertThat(job.stderr()).contains(madeAgain());
      // Each event is dated by its number, in milliseconds.
      assertThat(job.stdout()).doesNotContainPattern("22:13:20\\.(09|[1-9])");
    }
  }

  @Test
  @Tag("slow")
  void theInputOfAnIdleRunIsGone() {
    assertEndsWithout(run.in, "the input topic " + run.in + " was deleted");
  }

  @Test
  @Tag("slow")
  void theOutputIsGone() {
    assertEndsWithout(run.out, "the output topic " + run.out + " was deleted");
  }

  @Test
  @Tag("slow")
  void theLedgerIsGone() {
    assertEndsWithout(run.ledger(), "has committed is gone");
  }

  @Test
  @Tag("slow")
  void theRejectedTopicIsMadeAgainAndGetsWhatWasNotCommitted() {
    String rejected = run.out + ".rejected";
    try (EventStreamProcessor job =
        run.append(10).builder().checkpointEvery(Duration.ofSeconds(10)).build().start()) {
      Await.until(
          () -> run.ends(rejected, "read_uncommitted").containsValue(1L), "a rejected event");
      kafka.deleteTopic(rejected);
      run.awaitExact();
      assertThat(job.stop().rejected()).isEqualTo(1);
    }
  }

  private void assertEndsWithout(String topic, String refusal) {
    try (EventStreamProcessor job = run.builder().build().start()) {
      run.awaitExact();
      kafka.deleteTopic(topic);
      assertThatThrownBy(job::await)
          .isInstanceOf(TidetableException.class)
          .hasMessageContainingAll(refusal, "--fresh");
    }
  }

  private void replaceInput(CliProcess job, int events) {
    job.sigstop();
    kafka.deleteTopic(run.in);
    kafka.createTopic(run.in, SumRun.PARTITIONS, Map.of());
    run.append(events);
    job.sigcont();
  }

  private String madeAgain() {
    return "the input topic " + run.in + " was deleted and made again";
  }
}
