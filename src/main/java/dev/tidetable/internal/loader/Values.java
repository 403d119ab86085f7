package dev.tidetable.internal.loader;

import dev.tidetable.internal.text.Durations;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.internal.text.Zones;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a parameter's text into a value of its type. */
final class Values {
  /** Their own parsers say only where they gave up. */
  private static final Map<Class<?>, String> EXAMPLES =
      Map.of(
          Instant.class, "a time such as 2024-01-31T08:00:00Z",
          LocalDate.class, "a date such as 2024-01-31",
          LocalTime.class, "a time of day such as 08:30",
          LocalDateTime.class, "a date and time such as 2024-01-31T08:30",
          Period.class, "a period such as 10d, 2w, 3mo, 1y or P1M15D");

  private Values() {}

  /** Throws IllegalArgumentException with a message that says what is wrong with the text. */
  static Object parse(String text, Type type) {
    if (!isList(type)) {
      return single(text, raw(type));
    }
    Class<?> raw = raw(type);
    Class<?> element = raw.isArray() ? raw.getComponentType() : argument(type, 0);
    List<Object> values = new ArrayList<>();
    for (String part : text.isEmpty() ? new String[0] : text.split(",", -1)) {
      values.add(single(part.strip(), element));
    }
    if (raw.isArray()) {
      Object array = Array.newInstance(element, values.size());
      for (int i = 0; i < values.size(); i++) {
        Array.set(array, i, values.get(i));
      }
      return array;
    }
    return raw == Set.class
        ? Collections.unmodifiableSet(new LinkedHashSet<>(values))
        : List.copyOf(values);
  }

  static boolean isList(Type type) {
    Class<?> raw = raw(type);
    return raw.isArray() || raw == List.class || raw == Set.class;
  }

  /** The class of a type argument, such as String for the first of {@code List<String>}. */
  static Class<?> argument(Type type, int position) {
    return type instanceof ParameterizedType generic
        ? raw(generic.getActualTypeArguments()[position])
        : String.class;
  }

  /** The type's own static {@code parse} method, if it has one. */
  static @Nullable Method parser(Class<?> type) {
    for (Method method : type.getDeclaredMethods()) {
      if (method.getName().equals("parse")
          && Modifier.isStatic(method.getModifiers())
          && method.getReturnType() == type
          && method.getParameterCount() == 1
          && method.getParameterTypes()[0].isAssignableFrom(String.class)
          && method.trySetAccessible()) {
        return method;
      }
    }
    return null;
  }

  private static Class<?> raw(Type type) {
    if (type instanceof ParameterizedType generic) {
      return raw(generic.getRawType());
    }
    return type instanceof Class<?> plain ? plain : Object.class;
  }

  private static Object single(String text, Class<?> declared) {
    Class<?> type = MethodType.methodType(declared).wrap().returnType();
    if (type == String.class) {
      return text;
    } else if (type == Integer.class) {
      return whole(text, BigDecimal::intValueExact, Integer.MAX_VALUE);
    } else if (type == Long.class) {
      return whole(text, BigDecimal::longValueExact, Long.MAX_VALUE);
    } else if (type == Short.class) {
      return whole(text, BigDecimal::shortValueExact, Short.MAX_VALUE);
    } else if (type == Byte.class) {
      return whole(text, BigDecimal::byteValueExact, Byte.MAX_VALUE);
    } else if (type == Double.class) {
      return real(text);
    } else if (type == Float.class) {
      return (float) real(text);
    } else if (type == BigDecimal.class) {
      return decimal(text);
    } else if (type == Boolean.class) {
      return choice(text, new Boolean[] {true, false});
    } else if (type == Duration.class) {
      return Durations.parse(text);
    } else if (type == Period.class) {
      return period(text);
    } else if (type == ZoneId.class) {
      return Zones.parse(text);
    } else if (type == Path.class) {
      return path(text);
    } else if (type.isEnum()) {
      return choice(text, type.getEnumConstants());
    }
    return byOwnParser(text, type);
  }

  private static Object whole(String text, Function<BigDecimal, Object> exact, long limit) {
    try {
      return exact.apply(decimal(text));
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a whole number within ±" + limit, e);
    }
  }

  // Double.parseDouble alone would read the durations "5d" and "1f" as numbers.
  private static double real(String text) {
    boolean named = List.of("NaN", "Infinity", "-Infinity").contains(text);
    return named ? Double.parseDouble(text) : decimal(text).doubleValue();
  }

  private static BigDecimal decimal(String text) {
    try {
      return new BigDecimal(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("\"" + text + "\" is not a number", e);
    }
  }

  /** With the units that windows have, or as ISO 8601 writes it. */
  private static Object period(String text) {
    boolean simple = text.matches("\\d{1,6}(d|w|mo|y)");
    return byOwnParser(simple ? "P" + text.replace("mo", "m") : text, Period.class);
  }

  private static Path path(String text) {
    if (text.isEmpty()) {
      throw new IllegalArgumentException("name a file or folder");
    }
    return Path.of(text);
  }

  private static Object choice(String text, Object[] choices) {
    List<String> names = Arrays.stream(choices).map(Values::nameOf).toList();
    int position = names.indexOf(text.toLowerCase(Locale.ROOT).replace('-', '_'));
    if (position < 0) {
      throw new IllegalArgumentException(Spelling.unknown("choice", text, names));
    }
    return choices[position];
  }

  private static String nameOf(Object choice) {
    String name = choice instanceof Enum<?> constant ? constant.name() : choice.toString();
    return name.toLowerCase(Locale.ROOT);
  }

  private static Object byOwnParser(String text, Class<?> type) {
    Method parser = parser(type);
    if (parser == null) {
      throw new IllegalArgumentException(
          "a "
              + type.getSimpleName()
              + " cannot be given on the command line; use a number, boolean, String, enum,"
              + " Duration, Path, ZoneId, a type with a static parse method, or a list of those");
    }
    try {
      return parser.invoke(null, text);
    } catch (InvocationTargetException e) {
      String example = EXAMPLES.get(type);
      throw new IllegalArgumentException(
          example == null
              ? e.getTargetException().getMessage()
              : "\"" + text + "\" is not " + example,
          e);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
