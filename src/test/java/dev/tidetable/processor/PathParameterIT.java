package dev.tidetable.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.function.StatelessFunction;
import dev.tidetable.stream.EventStream;
import dev.tidetable.stream.FileStream;
import dev.tidetable.stream.InMemoryStream;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.stream.TestStream;
import dev.tidetable.table.Timetable;
import dev.tidetable.table.Window;
import dev.tidetable.testing.Await;
import dev.tidetable.testing.StreamKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A record with a Path, which is not Serializable, runs wherever another does. */
@Timeout(180)
class PathParameterIT {
  private static final Timetable ROW =
      Timetable.builder().times(Instant.EPOCH).longs("x", 2).build();

  @TempDir Path dir;

  record Scale(Path file, boolean declared) implements StatelessFunction {
    @Override
    public Timetable apply(Window window) {
      long factor = Long.parseLong(Await.result(() -> Files.readString(file)));
      return window.with("x", window.longs("x").times(factor));
    }

    @Override
    public Set<String> filesRead() {
      return declared ? Set.of(file.toString()) : Set.of();
    }
  }

  @Test
  void onFilesTestStreamsAndTopics() throws IOException {
    Scale scale = new Scale(Files.writeString(dir.resolve("factor.txt"), "21"), true);
    check(scale, FileStream.of(dir.resolve("in.csv")), FileStream.of(dir.resolve("out.csv")));
    check(scale, TestStream.create(), TestStream.create());
    check(scale, StreamKind.topic(), StreamKind.topic().rows(1));
  }

  @Test
  void aRunWritesOverTheFileUnlessItIsNamedAsRead() throws IOException {
    Path file = Files.writeString(dir.resolve("factor.csv"), "21");
    assertThatThrownBy(() ->
            check(new Scale(file, true), InMemoryStream.create(), FileStream.of(file).replacing()))
        .hasMessageContaining("would write over its own input");
    check(new Scale(file, false), InMemoryStream.create(), FileStream.of(file).replacing());
  }

  private void check(Scale scale, EventStream in, EventStream out) {
    try (in;
        out) {
      in.writeTimetable(ROW);
      ProcessorBuilder job = EventStreamProcessor.builder(in, scale).output(out);
      try (var processor =
          (in instanceof KafkaStream ? job.state(dir.resolve("state")) : job).build()) {
        processor.drain();
      }
      assertThat(out.readTimetable().longs("x").toList()).containsExactly(42L);
    }
  }
}
