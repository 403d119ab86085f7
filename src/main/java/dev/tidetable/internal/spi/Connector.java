package dev.tidetable.internal.spi;

import java.util.Set;
import java.util.function.Consumer;

/**
 * A kind of stream, known by the way that its locations are written. It only makes sources and
 * sinks, so it contacts nothing. Every command loads it, so its libraries belong in those.
 */
public interface Connector {
  /** The options that say how times and types are read, whatever the kind of stream. */
  Set<String> READ_FLAGS =
      Set.of("--time", "--time-format", "--zone", "--repeated-hour", "--schema", "--encoding");

  /** For messages, such as "a topic named kafka://HOST:PORT/TOPIC". */
  String form();

  /** Whether the location is meant for this kind, even if it has a mistake further on. */
  boolean takes(String location);

  Sink sink(String location, StreamSettings settings);

  /** A kind that is only written leaves this out. */
  default Source source(String location, StreamSettings settings) {
    return new Unreadable(sink(location, settings).name(), settings.read());
  }

  /** Whether this option does something for an input. The command line refuses the others. */
  default boolean readsWith(String flag) {
    return READ_FLAGS.contains(flag);
  }

  /** As {@link #readsWith}, for an output. */
  default boolean writesWith(String flag) {
    return false;
  }

  /** Looks at an output that may exist already, and tells of settings that it will not follow. */
  default void compare(String location, StreamSettings settings, Consumer<String> notices) {}
}
