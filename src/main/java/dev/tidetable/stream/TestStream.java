package dev.tidetable.stream;

import dev.tidetable.internal.connector.kafka.TestClock;
import dev.tidetable.internal.connector.kafka.TestTopic;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.options.KafkaType;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.time.Instant;

/**
 * A stand-in for a topic, for unit tests with no broker. Rows pass through the Kafka encoding. A
 * processor that reads it serializes its function, passes state through the stored form, and goes
 * by this stream's clock. Once started, it works in the test's own thread, whenever rows are
 * written or the clock is moved.
 *
 * <p>It is one partition and never fails, so it proves nothing about order across partitions or
 * about a broker's limits.
 */
public final class TestStream extends BaseStream<TestStream> {
  private final TestTopic endpoint;

  private final TestClock clock;

  private TestStream(TestClock clock) {
    this.clock = clock;
    this.endpoint = new TestTopic("test", clock);
  }

  /** A stream with no rows, whose clock stands at the present moment. */
  public static TestStream create() {
    return at(Instant.now());
  }

  /** A stream with no rows, whose clock stands at {@code now}. */
  public static TestStream at(Instant now) {
    return new TestStream(new TestClock(now));
  }

  /** A stream that holds {@code table}. */
  public static TestStream of(Timetable table) {
    TestStream stream = create();
    stream.writeTimetable(table);
    return stream;
  }

  /** Another stream with no rows, on this one's clock, as the inputs of one run have to be. */
  public TestStream onSameClock() {
    return new TestStream(clock);
  }

  /** As {@link KafkaStream#keyType}. */
  public TestStream keyType(KafkaType type) {
    endpoint.configure(endpoint.format().withKeyType(type));
    return this;
  }

  /** As {@link KafkaStream#valueType}. */
  public TestStream valueType(KafkaType type) {
    endpoint.configure(endpoint.format().withValueType(type));
    return this;
  }

  /** What the clock shows. */
  public Instant now() {
    return clock.instant();
  }

  /** Lets time pass, so that waiting rows are released and waiting windows run. */
  public void advanceClock(Duration time) {
    clock.advance(time);
  }

  @Override
  Sink sink() {
    return source();
  }

  @Override
  TestTopic source() {
    return endpoint;
  }

  @Override
  TestStream self() {
    return this;
  }

  @Override
  void configure(ReadOptions options) {
    endpoint.configure(endpoint.format().withRead(options));
  }
}
