package dev.tidetable.internal.spi;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sink to which a run can write each result exactly once, across stops and crashes. All it needs
 * for that is to commit rows and a {@link Receipt} together: the run keeps each result until it has
 * seen its receipt. A {@code log} names the place of the receipts of some outputs that commit
 * together.
 */
public interface ResumableSink extends Sink, Serializable {
  /** Whether {@link #writeWith} lets the two share a transaction. */
  boolean commitsWith(ResumableSink other);

  /**
   * What is the same under any address, and differs once it was deleted and made again; null if it
   * is missing.
   */
  @Nullable String id();

  /** The same of a log. */
  @Nullable String idOf(String log);

  /** Makes this and its log if they are missing. {@code partitions} are those of the input. */
  void create(String log, int partitions);

  /** Takes back the open transactions whose writers' names start so. None may commit afterwards. */
  void abortOpen(String writerPrefix);

  /** Each writer's newest, once the transactions that are ending have ended. */
  List<Receipt> receipts(String log);

  /** {@code writer} is a name that no other writer has while this one lives. */
  ReceiptWriter write(String log, String writer);
}
