package dev.tidetable.testing;

import dev.tidetable.stream.EventStream;
import dev.tidetable.stream.FileStream;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.Timetable;
import java.nio.file.Path;
import java.time.Duration;

/** Each kind of stream, for tests that hold for all of them. */
public enum StreamKind {
  KAFKA,
  MEMORY,
  TEST,
  FILE;

  /** A topic that does not exist yet, on the shared broker. Its reads do not wait. */
  public static KafkaStream topic() {
    return KafkaStream.of(TestBroker.shared().bootstrap(), KafkaFixture.uniqueName("library"))
        .timeout(Duration.ZERO);
  }

  /** A stream with no rows yet. A file goes in {@code dir}. */
  public EventStream create(Path dir) {
    return switch (this) {
      case KAFKA -> topic();
      case MEMORY -> InMemoryStream.create();
      case TEST -> TestStream.create();
      case FILE -> FileStream.of(dir.resolve(KafkaFixture.uniqueName("rows") + ".csv"));
    };
  }

  /** A stream that holds {@code rows}. */
  public EventStream of(Timetable rows, Path dir) {
    EventStream stream = create(dir);
    stream.writeTimetable(rows);
    return stream;
  }
}
