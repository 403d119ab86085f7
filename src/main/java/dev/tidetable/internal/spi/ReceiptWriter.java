package dev.tidetable.internal.spi;

/** Writes one transaction after another, each with its receipt. */
public interface ReceiptWriter extends SinkWriter {
  /** Shuts out an earlier writer of this name. It is called once all other writes have joined. */
  void open();

  /**
   * Commits the rows so far, also those of the writes that share this one's commits.
   *
   * @param check is run while the transaction is open, and throws if it must not be committed
   * @throws PassingFailure if trying again may help, whether or not this try was committed
   */
  void commit(Receipt receipt, Runnable check);
}
