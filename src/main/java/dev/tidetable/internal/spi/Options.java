package dev.tidetable.internal.spi;

import dev.tidetable.internal.text.Durations;
import dev.tidetable.table.UsageException;
import java.io.Serializable;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The options that a run was given. They travel whole to every part of it, and hold no secret. */
public record Options(Map<Option<?>, Object> given) implements Serializable {
  public static final Options NONE = new Options(Map.of());

  private static final Duration LONGEST = Duration.ofDays(36_500);

  /** With null, the option is as if it had not been given. */
  public <T> Options with(Option<T> option, @Nullable T value) {
    Map<Option<?>, Object> more = new HashMap<>(given);
    more.compute(option, (same, earlier) -> value);
    return new Options(Map.copyOf(more));
  }

  /** The value, else the default, else null. */
  @SuppressWarnings("unchecked") // Only with() puts a value there.
  public <T> @Nullable T find(Option<T> option) {
    return (T) given.getOrDefault(option, option.orElse());
  }

  /** The value of an option that has a default. */
  public <T> T get(Option<T> option) {
    return Objects.requireNonNull(find(option), option.flag());
  }

  /** Refuses a duration that is under {@code least}, or too long to add to a time. */
  public void requireAtLeast(Option<Duration> option, Duration least) {
    Duration value = find(option);
    if (value != null && (value.compareTo(least) < 0 || value.compareTo(LONGEST) > 0)) {
      throw new UsageException(
          option.flag()
              + " must be from "
              + (least.toMillis() == 0 && !least.isZero() ? "above 0s" : Durations.format(least))
              + " to "
              + Durations.format(LONGEST));
    }
  }
}
