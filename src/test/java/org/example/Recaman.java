package org.example;

import dev.tidetable.processor.EventStreamProcessor;
import dev.tidetable.stream.KafkaStream;
import dev.tidetable.table.Column;
import dev.tidetable.table.Timetable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The first 1,000 terms of Recamán's sequence, and a program that sums some of its windows. */
public final class Recaman {
  private Recaman() {}

  public static Timetable table() {
    List<Long> terms = new ArrayList<>(List.of(0L));
    for (int n = 1; n < 1000; n++) {
      long back = terms.get(n - 1) - n;
      terms.add(back > 0 && !terms.contains(back) ? back : back + 2L * n);
    }
    return Timetable.builder()
        .every(Duration.ofSeconds(1), Samples.START)
        .column("R", Column.of(terms))
        .column("key", Column.of(IntStream.range(0, 1000).mapToObj(Integer::toString).toList()))
        .build();
  }

  /** Arguments: the broker, the two topics, the state folder, and the number of windows. */
  public static void main(String[] args) {
    try (var data = KafkaStream.of(args[0], args[1]).rows(100);
        var results = KafkaStream.of(args[0], args[2]);
        var processor =
            EventStreamProcessor.builder(data, new RunningSum("R"))
                .output(results)
                .state(Path.of(args[3]))
                .build()) {
      processor.execute(Long.parseLong(args[4]));
    }
  }
}
