package dev.tidetable.internal.runtime.flink.source;

import dev.tidetable.internal.spi.RunTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * A reader's copy of the enumerator's decisions on types. Its fetch threads wait here for answers,
 * which the task's own thread brings.
 */
final class ReaderTypes implements RunTypes, AutoCloseable {
  private final Consumer<SourceEvent> enumerator;
  private final List<Decision> heard = new ArrayList<>();
  private long asked = SourceEvents.Decided.UNASKED;

  /** The enumerator's first word, which has the stored decisions, comes unasked. */
  private long answered = SourceEvents.Decided.UNASKED - 1;

  private boolean closed;

  ReaderTypes(Consumer<SourceEvent> enumerator) {
    this.enumerator = enumerator;
  }

  @Override
  public synchronized List<Decision> settle(int known, List<Decision> proposed) {
    if (after(known).isEmpty()) {
      long number = ++asked;
      enumerator.accept(new SourceEvents.Proposed(number, known, proposed));
      await(number);
    }
    return after(known);
  }

  @Override
  public synchronized List<Decision> after(int known) {
    await(SourceEvents.Decided.UNASKED);
    return List.copyOf(heard.subList(known, heard.size()));
  }

  synchronized void hear(SourceEvents.Decided news) {
    heard.addAll(news.decisions());
    answered = Math.max(answered, news.answered());
    notifyAll();
  }

  @Override
  public synchronized void close() {
    closed = true;
    notifyAll();
  }

  private void await(long number) {
    try {
      while (answered < number) {
        if (closed) {
          throw new CancellationException("the reader is closed");
        }
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
