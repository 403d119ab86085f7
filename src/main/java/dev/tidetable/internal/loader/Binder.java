package dev.tidetable.internal.loader;

import dev.tidetable.builtin.MapColumns;
import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.UsageException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds a function from its class and the words {@code name=value}. */
final class Binder {
  private final String function;
  private final List<String> names;
  private final Map<String, String> given = new LinkedHashMap<>();

  private Binder(String function, Class<?> type, List<String> words) {
    this.function = function;
    List<Slot> slots = Slot.flat(type);
    names = slots.stream().filter(slot -> !slot.takesTheRest()).map(Slot::name).toList();
    boolean open = names.size() < slots.size();
    for (String word : words) {
      int sign = word.indexOf('=');
      if (sign < 1) {
        throw refusal(
            "\""
                + word
                + "\" is not name=value; "
                + firstMissing(slots, words)
                    .map(name -> "did you mean " + name + "=" + word + "? Otherwise ")
                    .orElse("")
                + "quote a value that has spaces, and put \"then\" between two functions");
      }
      String name = word.substring(0, sign);
      if (!open && !names.contains(name)) {
        throw refusal(Spelling.unknown("parameter", name, names));
      }
      // Every other built-in takes these two, so here they are a slip and not a column's name.
      if (type == MapColumns.class && (name.equals("keep") || name.equals("as"))) {
        throw refusal(
            "there is no keep= or as= here: every input column is kept, and NAME=EXPR names a new"
                + " one");
      }
      if (given.put(name, word.substring(sign + 1)) != null) {
        throw refusal(name + " is given twice");
      }
    }
  }

  /** The function of class {@code type}, which messages call {@code function}. */
  static StreamFunction<?> bind(String function, Class<?> type, List<String> words) {
    return (StreamFunction<?>) new Binder(function, type, words).build(type);
  }

  private static Optional<String> firstMissing(List<Slot> slots, List<String> words) {
    return slots.stream()
        .filter(slot -> slot.isRequired() && !slot.takesTheRest())
        .map(Slot::name)
        .filter(name -> words.stream().noneMatch(word -> word.startsWith(name + "=")))
        .findFirst();
  }

  private Object build(Class<?> type) {
    List<Slot> slots = Slot.of(type);
    Class<?>[] types = new Class<?>[slots.size()];
    @Nullable Object[] values = new Object[slots.size()];
    for (int i = 0; i < types.length; i++) {
      types[i] = slots.get(i).component().getType();
      values[i] = value(slots.get(i));
    }
    try {
      Constructor<?> constructor = type.getDeclaredConstructor(types);
      constructor.setAccessible(true);
      return constructor.newInstance(values);
    } catch (InvocationTargetException e) {
      Throwable cause = e.getTargetException();
      if (cause instanceof UsageException || cause instanceof IllegalArgumentException) {
        throw refusal(String.valueOf(cause.getMessage()));
      }
      throw new TidetableException(function + ": its constructor threw " + cause, cause);
    } catch (ReflectiveOperationException e) {
      throw refusal("make it a record, or give it a constructor with no arguments");
    }
  }

  private @Nullable Object value(Slot slot) {
    Class<?> raw = slot.component().getType();
    Type type = slot.component().getGenericType();
    if (slot.isNested()) {
      return build(raw);
    }
    if (slot.takesTheRest()) {
      Map<String, Object> rest = new LinkedHashMap<>();
      given.forEach((name, text) -> {
        if (!names.contains(name)) {
          rest.put(name, parse(name, text, Values.argument(type, 1), ""));
        }
      });
      return rest;
    }
    String text = given.get(slot.name());
    if (text != null) {
      return parse(slot.name(), text, type, raw.isPrimitive() ? meaning(slot) : "");
    }
    if (slot.isRequired()) {
      throw refusal(
          slot.name()
              + "=... is missing"
              + meaning(slot)
              + "; the parameters are: "
              + String.join(", ", names));
    }
    if (!slot.orElse().isEmpty() || Values.isList(type)) {
      return parse(slot.name(), slot.orElse(), type, "");
    }
    // What a field of this type starts as: null, zero or false.
    return Array.get(Array.newInstance(raw, 1), 0);
  }

  private static String meaning(Slot slot) {
    return slot.help().isEmpty() ? "" : " (" + slot.help() + ")";
  }

  private Object parse(String name, String text, Type type, String meaning) {
    try {
      return Values.parse(text, type);
    } catch (IllegalArgumentException e) {
      throw refusal(name + ": " + e.getMessage() + meaning);
    }
  }

  private UsageException refusal(String fault) {
    return new UsageException(function + ": " + fault);
  }
}
