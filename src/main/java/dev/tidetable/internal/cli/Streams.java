package dev.tidetable.internal.cli;

import dev.tidetable.internal.cli.CommandStream.Role;
import dev.tidetable.internal.connector.file.FileConnector;
import dev.tidetable.internal.format.time.TimeParser;
import dev.tidetable.internal.spi.Sink;
import dev.tidetable.internal.spi.Source;
import dev.tidetable.internal.spi.StreamSettings;
import dev.tidetable.options.OnError;
import dev.tidetable.options.ReadOptions;
import dev.tidetable.options.StartAt;
import dev.tidetable.stream.EventStream;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.TimeColumn;
import dev.tidetable.table.UsageException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A command's streams, each with the options that are meant for it. */
final class Streams {
  private final List<CommandStream> all;
  private final IdentityHashMap<CommandStream, StreamSettings> settings = new IdentityHashMap<>();
  private final @Nullable OnError onError;
  private final ZoneId zone;

  Streams(StreamOptions options, List<CommandStream> all) {
    this.all = List.copyOf(all);
    this.onError = options.onError;

    for (CommandStream stream : all) {
      settings.put(stream, base(options, stream));
    }
    Map<StreamOption, OptionValues> given = new EnumMap<>(StreamOption.class);
    for (StreamOption option : StreamOption.values()) {
      given.put(option, new OptionValues(option, options.command, all));
    }
    given.forEach(this::set);
    StreamSettings plain = StreamSettings.NONE;
    String sharedZone = Objects.requireNonNull(given.get(StreamOption.ZONE)).shared();
    this.zone =
        (sharedZone == null ? plain : StreamOption.ZONE.parse(sharedZone).apply(plain))
            .read()
            .zone();
    for (CommandStream stream :
        options.kafka.sharers(all, Objects.requireNonNull(given.get(StreamOption.KAFKA_CONFIG)))) {
      settings.put(stream, settings(stream).withProperties(options.kafka.overrides()));
    }
    rejected().ifPresent(this::requirePlaceOfItsOwn);
  }

  List<CommandStream> inputs() {
    return withRole(Role.INPUT);
  }

  /** The first input, which for most commands is the only one. */
  CommandStream input() {
    return inputs().getFirst();
  }

  /** Those that take rows, the main one first. */
  List<CommandStream> outputs() {
    return withRole(Role.OUTPUT);
  }

  CommandStream output() {
    return outputs().getFirst();
  }

  Optional<CommandStream> rejected() {
    return withRole(Role.REJECTED).stream().findFirst();
  }

  Source source(CommandStream stream) {
    return stream.connector().source(stream.location(), settings(stream));
  }

  Sink sink(CommandStream stream) {
    return stream.connector().sink(stream.location(), settings(stream));
  }

  /** The stream as the library takes it. */
  EventStream open(CommandStream stream) {
    EventStream opened = EventStream.of(stream.location());
    ((StreamSettings.Holder) opened).settings(settings(stream));
    return opened;
  }

  /** Tells of options that an output will not follow, as it exists already. */
  void compare(CommandStream output) {
    output.connector().compare(output.location(), settings(output), Stderr::say);
  }

  /** What is done with bad rows, or null for the input's default. */
  @Nullable OnError onError() {
    return source(input()).onError(onError, rejected().isPresent());
  }

  /** The value of --zone that names no stream: for windows, printing, and times in arguments. */
  ZoneId zone() {
    return zone;
  }

  /** The value of --from. */
  StartAt start(@Nullable String from) {
    if (from == null || from.equals("beginning")) {
      return StartAt.BEGINNING;
    }
    if (from.equals("end")) {
      return StartAt.END;
    }
    return from.matches("-\\d{1,18}")
        ? StartAt.last(-Long.parseLong(from))
        : StartAt.time(instant("--from", from));
  }

  /** A time in any of the usual spellings, in --zone unless it names one. */
  Instant instant(String option, String text) {
    try {
      return TimeColumn.toInstant(new TimeParser(ReadOptions.DEFAULTS.withZone(zone)).parse(text));
    } catch (TidetableException e) {
      throw new UsageException(
          "%s \"%s\" is no time; try 2024-01-31 or 2024-01-31T12:00:00Z%s"
              .formatted(
                  option, text, option.equals("--from") ? ", or beginning, end or -10" : ""));
    }
  }

  /** Only {@code write} adds to a file. */
  private static StreamSettings base(StreamOptions options, CommandStream stream) {
    return stream.role() == Role.INPUT
        ? StreamSettings.NONE.withRead(ReadOptions.DEFAULTS.withOrder(options.order))
        : StreamSettings.NONE.with(
            FileConnector.REPLACES,
            stream.role() == Role.REJECTED
                || !(options.command.userObject() instanceof WriteCommand));
  }

  private void set(StreamOption option, OptionValues values) {
    Map<String, UnaryOperator<StreamSettings>> parsed = new HashMap<>();
    for (CommandStream stream : all) {
      String value = values.of(stream);
      if (value != null) {
        settings.put(stream, parsed.computeIfAbsent(value, option::parse).apply(settings(stream)));
      }
    }
  }

  private StreamSettings settings(CommandStream stream) {
    return Objects.requireNonNull(settings.get(stream));
  }

  private List<CommandStream> withRole(Role role) {
    return all.stream().filter(stream -> stream.role() == role).toList();
  }

  private void requirePlaceOfItsOwn(CommandStream rejected) {
    if (rejected.isStandard()) {
      if (outputs().stream().anyMatch(CommandStream::isStandard)) {
        throw new UsageException("--rejected needs a place of its own, as the rows are printed");
      }
      return;
    }
    Sink sink = sink(rejected);
    for (CommandStream other : all) {
      Source source = source(other);
      // One server has many addresses, so the same name is enough.
      boolean sameName =
          other.connector().equals(rejected.connector()) && source.name().equals(sink.name());
      if (other.role() != Role.REJECTED && (sameName || source.isChangedBy(sink))) {
        throw new UsageException("--rejected needs a place of its own, not " + source.name());
      }
    }
  }
}
