package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.format.cells.NameMatch;
import dev.tidetable.internal.format.cells.Names;
import dev.tidetable.internal.format.cells.TimeProbe;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TextColumn;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a run from going by the records' timestamps unasked, where the events' bodies have other
 * times. A timestamp is then most likely just the moment at which history was loaded.
 */
final class BodyTime {
  /** A time in whole seconds, sent a moment later, is still the record's. */
  private static final Duration SAME = Duration.ofSeconds(2);

  /** A date alone is the record's in some zone. */
  private static final Duration SAME_DAY = Duration.ofHours(38);

  /** A smaller number is a duration, as in {@code response_time}. */
  private static final long EARLIEST_COUNT = TimeColumn.toNanos(Instant.ofEpochSecond(100_000_000));

  private record Times(Instant body, Instant stamp) {}

  private BodyTime() {}

  /** What to ask, if the events have fields named like times and none agrees with the record. */
  static Optional<String> question(
      String topic, RecordFormat format, List<ConsumerRecord<byte[], byte[]>> sample) {
    if (format.isTimeChosen() || !format.values().hasFields()) {
      return Optional.empty();
    }
    Columns candidates = Columns.only();
    for (String name : RecordDecoder.infer(format, Columns.all(), sample).names()) {
      candidates = Names.suggestsEventTime(fieldOf(name)) ? candidates.text(name) : candidates;
    }
    Timetable rows =
        new RecordDecoder(format, candidates).decode(sample, Long.MAX_VALUE).batch().rows();
    Optional<String> question = Optional.empty();
    for (String name : candidates.names()) {
      String field = fieldOf(name);
      List<Times> times = timesOf(rows.text(name), rows.times(), format.read());
      Optional<String> example;
      if (2 * times.size() > sample.size()) {
        Times other = typicalDifference(times);
        if (other == null) {
          return Optional.empty();
        }
        example = Optional.of(other.body() + " where the record's timestamp is " + other.stamp());
      } else {
        example = unreadTime(rows.text(name), format.read(), sample.size()).map(Grid::quoted);
      }
      question = question.isPresent() ? question : example.map(text -> ask(topic, field, text));
    }
    return question;
  }

  private static String fieldOf(String column) {
    return column.equals(NameMatch.OTHER_TIMESTAMP) ? Timetable.TIMESTAMP : column;
  }

  private static List<Times> timesOf(TextColumn cells, TimeColumn stamps, ReadOptions options) {
    TimeParser parser = new TimeParser(options);
    List<Times> times = new ArrayList<>();
    for (int row = 0; row < cells.size(); row++) {
      long body = timeOf(cells.get(row), parser);
      if (Math.abs(body) >= EARLIEST_COUNT) {
        times.add(new Times(TimeColumn.toInstant(body), stamps.instant(row)));
      }
    }
    return times;
  }

  /** The time that a cell spells, or 0. */
  private static long timeOf(@Nullable String cell, TimeParser parser) {
    try {
      return cell == null ? 0 : parser.parse(cell);
    } catch (TidetableException noTime) {
      return 0;
    }
  }

  /** A value of a field whose times need --time-format or --zone, so that none can be compared. */
  private static Optional<String> unreadTime(TextColumn cells, ReadOptions options, int events) {
    TimeProbe probe = new TimeProbe(options);
    List<String> times =
        IntStream.range(0, cells.size())
            .mapToObj(row -> String.valueOf(cells.get(row)))
            .filter(probe::looksLikeTime)
            .toList();
    return 2 * times.size() > events ? Optional.of(times.getFirst()) : Optional.empty();
  }

  /** A pair that differs, if a tenth of them do: history is often followed by live rows. */
  private static @Nullable Times typicalDifference(List<Times> times) {
    boolean dates = times.stream().allMatch(pair -> pair.body().getEpochSecond() % 86_400 == 0);
    List<Times> differing =
        times.stream()
            .filter(pair ->
                Duration.between(pair.body(), pair.stamp()).abs().compareTo(dates ? SAME_DAY : SAME)
                    > 0)
            .toList();
    return 10 * differing.size() >= times.size() ? differing.get(0) : null;
  }

  private static String ask(String topic, String field, String example) {
    return "the events of "
        + topic
        + " have two times: the field "
        + Grid.quoted(field)
        + " says "
        + example
        + ". Choose the rows' time with --time "
        + Grid.printable(field)
        + " or --time "
        + RecordFormat.RECORD_TIMESTAMP;
  }
}
