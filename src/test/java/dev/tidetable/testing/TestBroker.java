package dev.tidetable.testing;

import dev.tidetable.internal.broker.Broker;
import java.util.Map;

/** The broker that all tests in this JVM share. They keep apart by their topic names. */
public final class TestBroker extends KafkaFixture {
  static final Map<String, String> SETTINGS =
      Map.of("transaction.abort.timed.out.transaction.cleanup.interval.ms", "500");

  private final Broker broker = Broker.start(0, null, SETTINGS);

  private TestBroker() {
    Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
  }

  /** Starts the broker on first use. */
  public static TestBroker shared() {
    return Holder.SHARED;
  }

  @Override
  public String bootstrap() {
    return broker.bootstrap();
  }

  private static final class Holder {
    static final TestBroker SHARED = new TestBroker();
  }
}
