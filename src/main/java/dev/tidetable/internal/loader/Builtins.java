package dev.tidetable.internal.loader;

import dev.tidetable.builtin.Cumsum;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** The built-in functions by their names on the command line. */
final class Builtins {
  /** In the order of the reference. */
  static final Map<String, Class<?>> BY_NAME = byName();

  private Builtins() {}

  private static Map<String, Class<?>> byName() {
    Map<String, Class<?>> all = new LinkedHashMap<>();
    all.put("cumsum", Cumsum.class);
    return Collections.unmodifiableMap(all);
  }
}
