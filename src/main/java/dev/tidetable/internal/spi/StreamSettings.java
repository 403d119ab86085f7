package dev.tidetable.internal.spi;

import dev.tidetable.options.ReadOptions;
import java.util.HashMap;
import java.util.Map;

/**
 * What is said of one stream, besides where it is.
 *
 * @param options each is a constant in the connector that reads it
 * @param properties for the connector's client. They hold secrets, so nothing prints or stores
 *     them.
 */
public record StreamSettings(ReadOptions read, Options options, Map<String, String> properties) {
  public static final StreamSettings NONE =
      new StreamSettings(ReadOptions.DEFAULTS, Options.NONE, Map.of());

  /** A stream that takes settings whole. This keeps them out of the public API. */
  public interface Holder {
    void settings(StreamSettings settings);
  }

  public StreamSettings withRead(ReadOptions newRead) {
    return new StreamSettings(newRead, options, properties);
  }

  public <T> StreamSettings with(Option<T> option, T value) {
    return new StreamSettings(read, options.with(option, value), properties);
  }

  /** These win over the properties so far. */
  public StreamSettings withProperties(Map<?, ?> more) {
    Map<String, String> all = new HashMap<>(properties);
    more.forEach((name, value) -> all.put(name.toString(), value.toString()));
    return new StreamSettings(read, options, Map.copyOf(all));
  }

  @Override
  public String toString() {
    return read + " " + options;
  }
}
