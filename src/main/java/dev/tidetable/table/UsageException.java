package dev.tidetable.table;

/** An option or parameter that is wrong whatever the data. The command line exits with status 2. */
public final class UsageException extends TidetableException {
  private static final long serialVersionUID = 1;

  /** The message names the option, quotes its value and says what would do. */
  public UsageException(String message) {
    super(message);
  }
}
