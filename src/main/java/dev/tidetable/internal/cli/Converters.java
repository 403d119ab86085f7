package dev.tidetable.internal.cli;

import dev.tidetable.function.Windows;
import dev.tidetable.internal.text.Durations;
import dev.tidetable.internal.text.Zones;
import dev.tidetable.options.Late;
import dev.tidetable.options.MissingTopic;
import dev.tidetable.options.OnError;
import dev.tidetable.options.Order;
import dev.tidetable.table.Span;
import dev.tidetable.table.UsageException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** Options' values from their text. Each message follows the option's name. */
final class Converters {
  private Converters() {}

  static CommandLine register(CommandLine line) {
    line.registerConverter(Duration.class, text -> parsed(text, Durations::parse));
    line.registerConverter(Span.class, text -> parsed(text, Span::parse));
    line.registerConverter(Windows.Step.class, text -> parsed(text, Windows.Step::parse));
    register(line, Windows.Closed.class);
    register(line, Windows.Empty.class);

    line.registerConverter(Long.class, Converters::whole);
    line.registerConverter(Integer.class, Converters::small);
    line.registerConverter(int.class, Converters::small);
    register(line, Order.class);
    register(line, Late.class);
    register(line, OnError.class);
    register(line, MissingTopic.class);

    return line;
  }

  private static <E extends Enum<E>> void register(CommandLine line, Class<E> type) {
    line.registerConverter(type, text -> choice(type, text));
  }

  static <E extends Enum<E>> E choice(Class<E> type, String text) {
    List<String> names = names(type);
    int index = names.indexOf(text.toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new TypeConversionException("\"" + text + "\" is none of " + String.join(", ", names));
    }
    return type.getEnumConstants()[index];
  }

  static List<String> names(Class<? extends Enum<?>> type) {
    return Arrays.stream(type.getEnumConstants())
        .map(value -> value.name().toLowerCase(Locale.ROOT))
        .toList();
  }

  private static <T> T parsed(String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException | UsageException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  static ZoneId zone(String text) {
    try {
      // The offset itself is the default, which gives way to a zone in a file's header.
      ZoneId zone = Zones.parse(text);
      return zone.equals(ZoneOffset.UTC) ? ZoneId.of("UTC") : zone;
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  private static long whole(String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw new TypeConversionException("\"" + text + "\" is not a whole number");
    }
  }

  static int small(String text) {
    long value = whole(text);
    if (value != (int) value) {
      throw new TypeConversionException(text + " is past the limit of " + Integer.MAX_VALUE);
    }
    return (int) value;
  }
}
