package dev.tidetable.bench.peers;

import dev.tidetable.processor.KeyValue;
import dev.tidetable.processor.Pipeline;
import dev.tidetable.stream.FileStream;
import java.nio.file.Path;
import java.util.List;

/** One step of a pipeline between two files. Takes the step's name, the input and the output. */
public final class PipelineStep {
  private PipelineStep() {}

  public static void main(String[] args) {
    try (var in = FileStream.of(Path.of(args[1]));
        var out = FileStream.of(Path.of(args[2]))) {
      var rows = Pipeline.from(in);
      Pipeline<?, ?> pipeline =
          switch (args[0]) {
            case "map" -> rows.map((key, row) -> KeyValue.of(key, row.get("R")));
            case "flatMap" -> rows.flatMap((key, row) -> List.of(KeyValue.of(key, row.get("R"))));
            case "mapValues" -> rows.mapValues(row -> row.get("R"));
            case "flatMapValues" -> rows.flatMapValues(row -> List.of(row.get("R")));
            case "filter" -> rows.filter((key, row) -> row.getLong("R") >= 500);
            default -> throw new IllegalArgumentException("no step " + args[0]);
          };
      try (var processor = pipeline.untilEnd().to(out)) {
        processor.await();
      }
    }
  }
}
