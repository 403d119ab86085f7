package dev.tidetable.table;

import org.jspecify.annotations.Nullable;

/**
 * A failure or refusal that trying again will not cure. Its message names the cause and the way
 * out.
 */
public class TidetableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** A failure with nothing behind it. */
  public TidetableException(String message) {
    super(message);
  }

  /** A failure that {@code cause} led to. */
  public TidetableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
