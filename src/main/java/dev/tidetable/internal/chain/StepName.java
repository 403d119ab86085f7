package dev.tidetable.internal.chain;

import dev.tidetable.function.Parameter;
import dev.tidetable.function.StreamFunction;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What identifies a function from one run to the next: its name and parameters, never its code. */
public record StepName(String name, String parameters) {
  public static StepName of(StreamFunction<?> step) {
    return new StepName(
        nameOf(step.getClass()), step instanceof Record record ? components(record) : "");
  }

  /** The name for messages. Stored runs know the step "map" by the name of its class. */
  public static String shown(StreamFunction<?> step) {
    String name = nameOf(step.getClass());
    return name.equals("mapcolumns") ? "map" : name;
  }

  /** What a component of a function's record is called on the command line. */
  public static String parameterName(RecordComponent component) {
    Parameter about = component.getAnnotation(Parameter.class);
    return about == null || about.name().isEmpty() ? component.getName() : about.name();
  }

  /** Whether a function of this class is one of Tidetable's own. */
  public static boolean isBuiltIn(Class<?> type) {
    return type.getPackageName().startsWith("dev.tidetable.builtin");
  }

  private static String nameOf(Class<?> type) {
    if (type.isSynthetic() || type.isAnonymousClass()) {
      return "function";
    }
    // That class cannot be named Window, as the table is.
    if (isBuiltIn(type) && type.getSimpleName().equals("WindowStep")) {
      return "window";
    }
    return isBuiltIn(type)
        ? type.getNestHost().getSimpleName().toLowerCase(Locale.ROOT)
        : type.getSimpleName();
  }

  private static String components(Record record) {
    StringJoiner text = new StringJoiner(" ");
    for (RecordComponent component : Records.components(record)) {
      Object value = Records.read(record, component);
      // Left out when unset, so that a function can gain an optional parameter and still resume.
      String shown = value instanceof Record nested ? components(nested) : show(value);
      if (value != null && !shown.isEmpty()) {
        // As on the command line, a nested record's components are parameters themselves.
        text.add(value instanceof Record ? shown : parameterName(component) + "=" + shown);
      }
    }
    return text.toString();
  }

  /** The same text in every process, so no identity hash code and no order of a hash table. */
  private static String show(@Nullable Object value) {
    if (value == null) {
      return "null";
    }
    Stream<String> parts;
    if (value.getClass().isArray()) {
      parts = IntStream.range(0, Array.getLength(value)).mapToObj(i -> show(Array.get(value, i)));
    } else if (value instanceof Map<?, ?> map) {
      parts =
          map.entrySet().stream()
              .map(entry -> show(entry.getKey()) + "=" + show(entry.getValue()))
              .sorted();
    } else if (value instanceof Collection<?> items) {
      parts = items.stream().map(StepName::show);
      parts = value instanceof Set ? parts.sorted() : parts;
    } else if (value instanceof Record record) {
      return "(" + components(record) + ")";
    } else {
      String text = value.toString();
      return text.startsWith(value.getClass().getName() + "@") ? nameOf(value.getClass()) : text;
    }
    return parts.collect(Collectors.joining(","));
  }
}
