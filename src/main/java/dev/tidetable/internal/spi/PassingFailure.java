package dev.tidetable.internal.spi;

import dev.tidetable.table.TidetableException;

/**
 * A failure that may not come again, so that a run which resumes goes back to its last checkpoint.
 */
public final class PassingFailure extends TidetableException {
  private static final long serialVersionUID = 1;

  public PassingFailure(String message, Throwable cause) {
    super(message, cause);
  }
}
