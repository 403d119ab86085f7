package dev.tidetable.internal.connector.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidetable.options.ReadOptions;
import dev.tidetable.options.RepeatedHour;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table as several programs would write it: CSV, TSV and JSON Lines, and newest first. */
record Export(List<String> header, List<List<String>> rows) {
  private static final Pattern OPTION = Pattern.compile("--([\\w-]+) (?:'([^']*)'|(\\S+))");

  /** The header and the rows end in "~", and their cells in ";". */
  static Export of(String table) {
    List<List<String>> lines =
        Stream.of(table.split(" *~ *")).map(line -> List.of(line.split(";", -1))).toList();
    return new Export(lines.getFirst(), lines.subList(1, lines.size()));
  }

  /** Options as they are typed. */
  static ReadOptions options(@Nullable String line) {
    ReadOptions options = ReadOptions.DEFAULTS;
    for (MatchResult option : OPTION.matcher(line == null ? "" : line).results().toList()) {
      String value = option.group(2) == null ? option.group(3) : option.group(2);
      options =
          switch (option.group(1)) {
            case "time" -> options.withTime(value);
            case "time-format" -> options.withTimeFormat(value);
            case "zone" -> options.withZone(ZoneId.of(value));
            case "repeated-hour" ->
                options.withRepeatedHour(RepeatedHour.valueOf(value.toUpperCase(Locale.ROOT)));
            default -> throw new IllegalArgumentException(option.group());
          };
    }
    return options;
  }

  /** Every form has these times, which are in UTC and may leave out what is zero. */
  void hasTimes(@Nullable String options, String times) {
    List<Instant> expected =
        Stream.of(times.split(" +"))
            .map(time -> Instant.parse(time + "0000-01-01T00:00:00Z".substring(time.length())))
            .toList();
    for (String text : forms()) {
      assertThat(Reading.read(text, options(options)).times().toList())
          .as(text)
          .isEqualTo(expected);
    }
  }

  void isRefused(@Nullable String options, String... words) {
    for (String text : forms()) {
      assertThatThrownBy(() -> Reading.read(text, options(options)), "%s", text)
          .hasMessageContainingAll(words);
    }
  }

  List<String> forms() {
    return Stream.of(this, new Export(header, rows.reversed()))
        .flatMap(one -> Stream.of(one.text(","), one.text(";"), one.text("\t"), one.jsonLines()))
        .toList();
  }

  private String text(String delimiter) {
    return Stream.concat(Stream.of(header), rows.stream())
        .map(row ->
            row.stream()
                .map(cell -> cell.contains(",") ? '"' + cell + '"' : cell)
                .collect(Collectors.joining(delimiter)))
        .collect(Collectors.joining("\n"));
  }

  private String jsonLines() {
    return rows.stream()
        .map(row ->
            IntStream.range(0, row.size())
                .mapToObj(i -> '"' + header.get(i) + "\":" + json(row.get(i)))
                .collect(Collectors.joining(",", "{", "}")))
        .collect(Collectors.joining("\n"));
  }

  private static String json(String cell) {
    return cell.matches("0|[1-9]\\d*") ? cell : '"' + cell + '"';
  }
}
