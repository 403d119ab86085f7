package dev.tidetable.internal.spi;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One of a run's options. It is a constant in the class that reads it, so a new one needs only that
 * class, its method on the builder and its field on the command line.
 *
 * @param flag its name in messages
 * @param orElse its default, if it has one
 * @param needsResume whether only a run that can resume takes it
 * @param <T> its type, whose values are Serializable
 */
public record Option<T>(String flag, @Nullable T orElse, boolean needsResume)
    implements Serializable {
  /** One with no default. */
  public static <T> Option<T> of(String flag) {
    return new Option<>(flag, null, false);
  }

  public static <T> Option<T> of(String flag, T orElse) {
    return new Option<>(flag, orElse, false);
  }

  /** This option, for runs that can resume only. */
  public Option<T> forResuming() {
    return new Option<>(flag, orElse, true);
  }

  // A record's own equals and hashCode take 10 ms to link, at every start.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Option<?> option && flag.equals(option.flag);
  }

  @Override
  public int hashCode() {
    return flag.hashCode();
  }
}
