package dev.tidetable.internal.connector.file;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tidetable.testing.Processes;
import java.io.BufferedReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The limits on files, in processes with a fixed heap. */
@Timeout(300)
class FileLimitsIT {
  private static final int MB_16 = 16 << 20;
  private static final String ROW = "2024-01-01,";
  private static final String OBJECT = "{\"t\":\"2024-01-01\",";

  @TempDir Path folder;

  static Stream<Arguments> limits() {
    return Stream.of(
        limit(
            "CSV columns",
            10_000,
            "10,000",
            n -> "t," + each(n, "c%d") + "\n" + ROW + each(n, "%d")),
        limit("JSON fields", 9_999, "10,000", n -> OBJECT + each(n, "\"c%d\":1") + "}"),
        limit(
            "a CSV line",
            MB_16,
            "16 MB",
            n -> "t,x\n" + (ROW + "x".repeat(n - 11) + "\n").repeat(3)),
        limit("a JSON line", MB_16, "16 MB", n -> OBJECT + "\"x\":\"" + "x".repeat(n - 25) + "\"}"),
        limit("nesting", 64, "64 levels", n -> OBJECT + nested(n)),
        limit("nesting in an array", 64, "64 levels", n -> "[" + OBJECT + nested(n) + "]"),
        limit("years", 2261, "1678 to 2261", n -> "t,x\n" + n + "-12-31,1"));
  }

  @ParameterizedTest
  @MethodSource("limits")
  void aFileAtALimitIsReadAndOneJustPastItIsRefusedByName(
      IntFunction<String> text, int limit, String name) throws Exception {
    assertThat(copy(Files.writeString(folder.resolve("in"), text.apply(limit + 1)), "512m"))
        .startsWith("refused")
        .contains("limit", name);
    assertThat(folder.toFile().list()).containsExactly("in");
    assertThat(copy(Files.writeString(folder.resolve("in"), text.apply(limit)), "512m")).isEmpty();
    assertThat(folder.resolve("out.csv")).isNotEmptyFile();
  }

  @Test
  void floodsOfCellsOrOfQuotedLinesAreRefusedAndDoNotFillTheHeap() throws Exception {
    Path file = folder.resolve("in");
    assertThat(copy(Files.writeString(file, "1,".repeat(MB_16 / 2 - 1)), "512m"))
        .contains("limit of 10,000");
    String rows = (ROW + "1\n").repeat(MB_16 / 6);
    assertThat(copy(Files.writeString(file, "t,x\n" + ROW + "1\n" + ROW + "\"" + rows), "512m"))
        .contains("line 3", "16 MB", "quote");
  }

  @Test
  @Tag("slow")
  void anUnsortedFileFiveTimesTheHeapIsSorted() throws Exception {
    Path file = folder.resolve("in");
    Random random = new Random(1);
    int[] seconds = random.ints(6_500_000, 0, 1_000_000).toArray();
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("t,row,note\n");
      for (int row = 0; row < seconds.length; row++) {
        out.write(
            Instant.ofEpochSecond(seconds[row]) + "," + row + ",the note of row " + row + "\n");
      }
    }
    assertThat(Files.size(file)).isGreaterThan(5 * 64 << 20);
    assertThat(copy(file, "64m")).isEmpty();
    long[] expected =
        IntStream.range(0, seconds.length)
            .mapToLong(r -> (long) seconds[r] << 32 | r)
            .sorted()
            .toArray();
    try (BufferedReader in = Files.newBufferedReader(folder.resolve("out.csv"))) {
      assertThat(in.readLine()).isEqualTo("timestamp,row,note");
      for (long timeAndRow : expected) {
        int row = (int) timeAndRow;
        assertThat(in.readLine())
            .isEqualTo(Instant.ofEpochSecond(seconds[row]) + "," + row + ",the note of row " + row);
      }
      assertThat(in.readLine()).isNull();
    }
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("in", "out.csv");
  }

  private static Arguments limit(String what, int limit, String name, IntFunction<String> text) {
    return arguments(Named.of(what, text), limit, name);
  }

  private static String each(int count, String form) {
    return IntStream.range(0, count).mapToObj(form::formatted).collect(joining(","));
  }

  private static String nested(int levels) {
    return "\"a\":{".repeat(levels - 1) + "\"a\":1" + "}".repeat(levels);
  }

  /** Why the copy was refused, or nothing. */
  private String copy(Path file, String heap) {
    return Processes.java(
            CopyFile.class.getName(),
            List.of(file.toString(), folder.resolve("out.csv").toString()))
        .jvmOptions("-Xmx" + heap, "-Djava.io.tmpdir=" + folder)
        .run()
        .succeeded()
        .stdout();
  }
}
