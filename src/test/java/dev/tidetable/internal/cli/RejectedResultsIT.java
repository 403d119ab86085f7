package dev.tidetable.internal.cli;

import static dev.tidetable.testing.KafkaFixture.event;
import static dev.tidetable.testing.KafkaFixture.text;
import static dev.tidetable.testing.KafkaFixture.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidetable.testing.Processes;
import dev.tidetable.testing.Processes.Finished;
import dev.tidetable.testing.TestBroker;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Results that the output topic cannot take, and the exit status of a run that rejects much. */
@Timeout(240)
class RejectedResultsIT {
  private static final long YEAR_2000 = 946_684_800_000L;

  private final TestBroker kafka = TestBroker.shared();
  private final String in = kafka.newTopic("readings", 1);
  private final String out = uniqueName("results");
  private final String rejected = out + ".rejected";
  private final Instant now = Instant.now().minusSeconds(60).truncatedTo(ChronoUnit.SECONDS);
  @TempDir Path state;

  @Test
  void eachResultThatTheTopicCannotTakeIsSetAsideOnceAndTheRunGoesOn() {
    kafka.createTopic(
        out,
        1,
        Map.of(
            "cleanup.policy",
            "compact,delete",
            "retention.ms",
            String.valueOf(Duration.ofDays(7).toMillis()),
            "message.timestamp.before.max.ms",
            String.valueOf(Duration.ofDays(1).toMillis()),
            "max.message.bytes",
            "2000"));
    long millis = now.toEpochMilli();
    String large = "x".repeat(3000);
    kafka.produce(
        List.of(
            event(in, 0, YEAR_2000, "ancient", "{\"n\":1}"),
            event(in, 0, millis - Duration.ofDays(2).toMillis(), "old", "{\"n\":2}"),
            event(in, 0, millis, null, "{\"n\":3}"),
            event(in, 0, millis, "large", "{\"n\":4,\"note\":\"" + large + "\"}"),
            event(in, 0, millis, "good", "{\"n\":5}")));

    Finished first = between("filter where=n>0 --on-error reject");
    kafka.produce(List.of(event(in, 0, millis + 1, "next", "{\"n\":6}")));
    between("filter where=n>0").succeeded();

    assertThat(first.stderr())
        .contains("rejected a result for " + out, "4 rejected", "4 results that", rejected);
    assertThat(first.status()).isEqualTo(3);
    assertThat(kafka.readCommitted(out))
        .map(record -> text(record.key()))
        .containsExactly("good", "next");
    List<ConsumerRecord<byte[], byte[]>> aside = kafka.readCommitted(rejected);
    assertThat(aside)
        .map(record -> text(record.key()))
        .containsExactly("ancient", "old", null, "large");
    assertThat(aside)
        .map(RejectedResultsIT::reason)
        .zipSatisfy(
            List.of("retention.ms", "before.max.ms", "compacted", "max.message.bytes is 2000"),
            (reason, cause) -> assertThat(reason).contains(cause));
    assertThat(text(aside.get(0).value()))
        .startsWith("{\"timestamp\":\"2000-01-01T00:00:00Z\",\"n\":1");
    assertThat(text(aside.get(3).value())).contains(large);
  }

  @Test
  void aLiveRunFromAPipeSetsAsideWhatDoesNotFitTheValueType() {
    String rows = "time,n\n%1$s,1\n%1$s,3000000000\n%1$s,-3000000000\n".formatted(now);
    String line = "run cumsum column=n --in - --order arrival --out %s --out-value-type int";

    Finished run = Processes.cli(InProcess.words(line, kafka.uri(out))).stdin(rows).run();

    assertThat(run.stderr()).contains("does not fit", "1 result that", rejected);
    assertThat(run.status()).isEqualTo(3);
    assertThat(kafka.readCommitted(out))
        .map(record -> ByteBuffer.wrap(record.value()).getInt())
        .containsExactly(1, 1);
    assertThat(kafka.readCommitted(rejected))
        .map(record -> text(record.value()))
        .containsExactly("{\"timestamp\":\"" + now + "\",\"sum\":3000000001}");
  }

  @Test
  void lateRowsAndBadEventsEachNeedTheirOwnExcuse() {
    kafka.produce(List.of(reading(0), reading(3600)));
    String stats = "stats column=n --duration 1m";
    between(stats).succeeded();

    kafka.produce(List.of(reading(1), event(in, 0, YEAR_2000, null, "bad")));
    Finished late = between(stats + " --on-error reject");
    assertThat(late.stderr())
        .contains("1 late row, in " + rejected)
        .doesNotContain("cannot be read");
    assertThat(late.status()).isEqualTo(3);
    assertThat(kafka.readCommitted(rejected)).hasSize(2);

    kafka.produce(List.of(reading(2)));
    assertThat(between(stats + " --late reject").succeeded().stderr()).contains("1 rejected");
  }

  @Test
  void aRunToAFileWritesItAndSaysWhereTheBadEventsAre() {
    kafka.produce(List.of(reading(0), event(in, 0, YEAR_2000, null, "bad"), reading(1)));
    Path file = state.resolve("out.csv");
    String line = "run cumsum column=n --until end --in %s --out %s";

    Finished run = InProcess.run(line, kafka.uri(in), file);

    assertThat(run.stderr()).contains("1 event that cannot be read, left only in the input");
    assertThat(run.status()).isEqualTo(3);
    assertThat(file).content().hasLineCount(3);
    InProcess.run(line + " --on-error reject", kafka.uri(in), file).succeeded();
  }

  private ProducerRecord<byte[], byte[]> reading(int second) {
    return event(in, 0, YEAR_2000 + 1000L * second, null, "{\"n\":1}");
  }

  private Finished between(String function) {
    return InProcess.run(
        "run " + function + " --until end --in %s --out %s --state %s",
        kafka.uri(in),
        kafka.uri(out),
        state);
  }

  private static String reason(ConsumerRecord<byte[], byte[]> record) {
    return text(record.headers().lastHeader("tidetable-reason").value());
  }
}
