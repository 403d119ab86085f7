package org.example;

import dev.tidetable.options.KafkaType;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.KeyValue;
import dev.tidetable.processor.Pipeline;
import dev.tidetable.processor.RunListener;
import dev.tidetable.processor.RunSummary;
import dev.tidetable.stream.KafkaStream;
import java.time.Duration;

/** Programs that run until a shutdown hook closes them. */
public final class UntilShutdown {
  private UntilShutdown() {}

  /** With a broker and a topic it prints. With another topic and a state folder it sums. */
  public static void main(String[] args) {
    EventStreamProcessor processor = args.length == 2 ? print(args) : sum(args);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> {
              processor.close();
              System.out.println("closed after " + processor.summary().rowsIn());
            }));
  }

  private static EventStreamProcessor print(String[] args) {
    var ints = KafkaStream.of(args[0], args[1]).keyType(KafkaType.INT).valueType(KafkaType.INT);
    return Pipeline.from(ints)
        .map((key, row) -> KeyValue.of(key, row.get("value").toString()))
        .forEach((key, value) -> System.out.printf("key=%s, value=%s%n", key, value));
  }

  /** Its checkpoints are so rare that only the savepoint at the close commits anything. */
  private static EventStreamProcessor sum(String[] args) {
    return EventStreamProcessor.builder(KafkaStream.of(args[0], args[1]), new RunningSum("x"))
        .rows(10)
        .groupBy("key")
        .output(KafkaStream.of(args[0], args[2]))
        .state(args[3])
        .checkpointEvery(Duration.ofMinutes(10))
        .listener(
            new RunListener() {
              @Override
              public void status(RunSummary soFar) {
                System.out.println("out " + soFar.rowsOut());
              }
            })
        .build()
        .start();
  }
}
