package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.format.cells.Names;
import dev.tidetable.internal.format.cells.TimeProbe;
import dev.tidetable.internal.rows.Batch;
import dev.tidetable.internal.text.Grid;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.table.Column;
import dev.tidetable.table.Columns;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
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

  private static final Pattern OF_THE_ROW =
      Pattern.compile("(?i)(^|[._ ])(dt|when|start|created|recorded|measured|observed)($|[._ ])");

  private record Times(Instant body, Instant stamp) {}

  private BodyTime() {}

  /** What to ask, if the events have fields named like times and none agrees with the record. */
  static Optional<String> question(
      String topic, RecordFormat format, List<ConsumerRecord<byte[], byte[]>> sample) {
    if (format.isTimeChosen() || !format.values().hasFields()) {
      return Optional.empty();
    }
    List<String> fields =
        RecordDecoder.infer(format, Columns.all(), sample).names().stream()
            .map(name -> name.replaceFirst("^body\\.(?=timestamp$)", ""))
            .filter(name -> Names.suggestsTime(name) || OF_THE_ROW.matcher(name).find())
            .toList();
    String question = null;
    for (String field : fields) {
      List<Times> times = timesOf(field, format, sample);
      if (2 * times.size() > sample.size()) {
        Times other = typicalDifference(times);
        if (other == null) {
          return Optional.empty();
        }
        question =
            question == null
                ? ask(
                    topic,
                    field,
                    other.body() + " where the record's timestamp is " + other.stamp())
                : question;
      } else if (question == null) {
        question =
            unreadTime(field, format, sample)
                .map(text -> ask(topic, field, Grid.quoted(text)))
                .orElse(null);
      }
    }
    return Optional.ofNullable(question);
  }

  private static List<Times> timesOf(
      String field, RecordFormat format, List<ConsumerRecord<byte[], byte[]>> sample) {
    ReadOptions byField = format.read().withTime(field);
    Batch stamped =
        new RecordDecoder(format, Columns.only()).decode(sample, Long.MAX_VALUE).batch();
    Batch timed =
        new RecordDecoder(format.withRead(byField), Columns.only())
            .decode(sample, Long.MAX_VALUE)
            .batch();
    Map<Long, Instant> stamps = new HashMap<>();
    for (int row = 0; row < stamped.size(); row++) {
      stamps.put(stamped.places()[row], stamped.rows().times().instant(row));
    }
    List<Times> times = new ArrayList<>();
    for (int row = 0; row < timed.size(); row++) {
      Instant stamp = stamps.get(timed.places()[row]);
      long body = timed.rows().times().bits(row);
      if (stamp != null && Math.abs(body) >= EARLIEST_COUNT) {
        times.add(new Times(TimeColumn.toInstant(body), stamp));
      }
    }
    return times;
  }

  /** A value of a field whose times need --time-format or --zone, so that none can be compared. */
  private static Optional<String> unreadTime(
      String field, RecordFormat format, List<ConsumerRecord<byte[], byte[]>> sample) {
    String name = field.equals(Timetable.TIMESTAMP) ? "body." + field : field;
    Column cells =
        new RecordDecoder(format, Columns.only().any(name))
            .decode(sample, Long.MAX_VALUE)
            .batch()
            .rows()
            .column(name);
    TimeProbe probe = new TimeProbe(format.read());
    List<String> times =
        IntStream.range(0, cells.size())
            .mapToObj(row -> String.valueOf(cells.get(row)))
            .filter(probe::looksLikeTime)
            .toList();
    return 2 * times.size() > sample.size() ? Optional.of(times.getFirst()) : Optional.empty();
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
