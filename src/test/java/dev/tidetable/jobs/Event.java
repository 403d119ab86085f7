package dev.tidetable.jobs;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * A JSON object for an input.
 *
 * @param input the name of its file, without the extension
 * @param group its key in a topic
 */
record Event(String input, String group, long millis, String json) {
  /** The fields beside {@code time} are filled in as a format, in which ' stands for ". */
  static Event of(String input, String group, long millis, String fields, Object... values) {
    String rest = String.format(Locale.ROOT, fields, values).replace('\'', '"');
    String json = "{\"time\":\"%s\",%s}".formatted(Instant.ofEpochMilli(millis), rest);
    return new Event(input, group, millis, json);
  }

  static List<Event> inTimeOrder(List<Event> events) {
    return events.stream().sorted(Comparator.comparingLong(Event::millis)).toList();
  }
}
