package dev.tidetable.builtin;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.loader.FunctionLoader;
import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.processor.ProcessorBuilder;
import dev.tidetable.stream.EventStream;
import dev.tidetable.stream.FileStream;
import dev.tidetable.testing.Await;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.example.Samples;

/** Runs steps as the command line names them, on files in one folder. */
record Jobs(Path dir) {
  /** Saves a file. In its lines, {@code T5} stands for five seconds into 2024. */
  Path file(String name, String... lines) {
    String text =
        Pattern.compile("\\bT(\\d+)\\b")
            .matcher(String.join("\n", lines) + "\n")
            .replaceAll(
                time -> Samples.START.plusSeconds(Long.parseLong(time.group(1))).toString());
    return Await.result(() -> Files.writeString(dir.resolve(name), text));
  }

  /** Steps with spaces between their words, and these inputs. */
  ProcessorBuilder of(String steps, Path... inputs) {
    Map<String, EventStream> named = new LinkedHashMap<>();
    for (Path input : inputs) {
      named.put(input.getFileName().toString().split("\\.")[0], FileStream.of(input));
    }
    return of(steps, named);
  }

  static ProcessorBuilder of(String steps, Map<String, ? extends EventStream> inputs) {
    List<StreamFunction<?>> functions;
    try (FunctionLoader loader = new FunctionLoader(List.of())) {
      functions = loader.load(List.of(steps.split(" ")));
    }
    List<String> names = List.copyOf(inputs.keySet());
    ProcessorBuilder job =
        EventStreamProcessor.builder(
            names.getFirst(), inputs.get(names.getFirst()), functions.getFirst());
    names.stream().skip(1).forEach(name -> job.input(name, inputs.get(name)));
    functions.stream().skip(1).forEach(job::then);
    return job;
  }

  /** The results as lines of CSV, with times written as in {@link #file}. */
  List<String> run(ProcessorBuilder job) {
    try (var processor = job.output(FileStream.of(dir.resolve("out.csv")).replacing()).build()) {
      processor.drain();
    }
    return lines("out.csv");
  }

  List<String> lines(String name) {
    return Await.result(() -> Files.readAllLines(dir.resolve(name))).stream()
        .map(line -> line.replaceAll("2024-01-01T00:00:0?(\\d+)Z", "T$1"))
        .toList();
  }
}
