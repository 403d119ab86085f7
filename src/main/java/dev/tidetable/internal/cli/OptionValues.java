package dev.tidetable.internal.cli;

import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.UsageException;
import java.io.File;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Deals the values of an option out to a command's streams: VALUE to all, and NAME=VALUE to one.
 */
final class OptionValues {
  private final StreamOption option;
  private final List<CommandStream> streams;
  private final boolean hasOutValueType;
  private final IdentityHashMap<CommandStream, String> own = new IdentityHashMap<>();
  private @Nullable String shared;

  /** Refuses a value that would do nothing, or that could mean two things. */
  OptionValues(StreamOption option, CommandSpec command, List<CommandStream> streams) {
    this.option = option;
    this.streams = streams;
    this.hasOutValueType = command.findOption(StreamOption.OUT_VALUE_TYPE.flag) != null;
    for (String text : GivenOptions.values(command, option.flag)) {
      add(text);
    }
    if (shared != null && streams.stream().noneMatch(this::shares)) {
      throw new UsageException(option.flag + " is for " + purpose());
    }
  }

  /** The value that names no stream. */
  @Nullable String shared() {
    return shared;
  }

  boolean hasOwn(CommandStream stream) {
    return own.containsKey(stream);
  }

  @Nullable String of(CommandStream stream) {
    return own.getOrDefault(stream, shares(stream) ? shared : null);
  }

  private void add(String text) {
    String name = nameIn(text);
    if (name == null) {
      if (shared != null) {
        throw new UsageException(
            "%1$s is given twice; for one stream alone, write %1$s NAME=VALUE"
                .formatted(option.flag));
      }
      shared = text;
      return;
    }
    List<CommandStream> named =
        streams.stream().filter(stream -> stream.name().equals(name) && fitsAlone(stream)).toList();
    if (named.isEmpty()) {
      throw new UsageException(
          option.flag + " does nothing for " + name + ": it is for " + purpose());
    }
    if (named.size() > 1) {
      throw new UsageException(
          "%s: more than one stream is named %s; give the input another name, as in --in NAME=STREAM"
              .formatted(option.flag, name));
    }
    String value = text.substring(name.length() + 1);
    if (value.isEmpty()) {
      throw new UsageException(option.flag + " " + text + " has no value after the name");
    }
    if (own.put(named.getFirst(), value) != null) {
      throw new UsageException(option.flag + " is given twice for " + name);
    }
  }

  /** The stream that the text names, or null if all of it is a value. */
  private @Nullable String nameIn(String text) {
    List<String> names = streams.stream().map(CommandStream::name).distinct().toList();
    // A file's name, and so an input's, may have an "=" in it.
    String name =
        names.stream()
            .filter(each -> text.startsWith(each + "="))
            .max(Comparator.comparingInt(String::length))
            .orElse(null);
    boolean isPath = option == StreamOption.SCHEMA || option == StreamOption.KAFKA_CONFIG;
    if (isPath && new File(text).exists()) {
      if (name != null && new File(text.substring(name.length() + 1)).exists()) {
        throw new NamedLocation(name, text.substring(name.length() + 1)).ambiguous(option.flag);
      }
      return null;
    }
    String unknown = NamedLocation.split(text).name();
    if (name == null && unknown != null) {
      refuseUnlessValue(text, unknown, names, isPath);
    }
    return name;
  }

  /**
   * What is before the "=" is either a slip for a stream's name, or a part of a column's or a
   * pattern.
   */
  private void refuseUnlessValue(String text, String unknown, List<String> names, boolean isPath) {
    String message = option.flag + " " + text + ": " + Spelling.unknown("stream", unknown, names);
    if (!Set.of(StreamOption.TIME, StreamOption.TIME_FORMAT, StreamOption.OUT_TIME)
        .contains(option)) {
      throw new UsageException(
          message + (isPath ? ". Nor is there a file of that whole name" : ""));
    }
    List<String> fitting = streams.stream().filter(this::fits).map(CommandStream::name).toList();
    Optional<String> near = Spelling.nearest(unknown, names);
    // A wrong time fails the run at its first row, but nothing would ever check an output's field.
    if (fitting.size() > 1
        || (near.isPresent() && option == StreamOption.OUT_TIME && !fitting.isEmpty())) {
      throw new UsageException(
          "%s. If the \"=\" is part of the value, write %s %s=%s"
              .formatted(message, option.flag, fitting.getFirst(), text));
    }
    near.ifPresent(name ->
        Stderr.say(
            "%s takes \"%s\" whole, as no stream is named %s; did you mean %s?"
                .formatted(option.flag, text, unknown, name)));
  }

  private boolean fits(CommandStream stream) {
    // Where one option serves both ways, it is also the output's.
    return stream.takes(option.flag)
        || (option == StreamOption.VALUE_TYPE && !hasOutValueType && takesOutValueType(stream));
  }

  private boolean fitsAlone(CommandStream stream) {
    boolean isForCsv = option == StreamOption.DELIMITER || option == StreamOption.DECIMAL;
    return fits(stream) && !(isForCsv && stream.isOtherThanCsv());
  }

  /** The results' format is not meant for the rejected events. */
  private boolean shares(CommandStream stream) {
    return fits(stream)
        && !(option == StreamOption.FORMAT && stream.role() == CommandStream.Role.REJECTED);
  }

  private String purpose() {
    return option == StreamOption.VALUE_TYPE
            && hasOutValueType
            && streams.stream().anyMatch(OptionValues::takesOutValueType)
        ? "an input topic; for the output, give --out-value-type"
        : option.purpose;
  }

  private static boolean takesOutValueType(CommandStream stream) {
    return stream.takes(StreamOption.OUT_VALUE_TYPE.flag);
  }
}
