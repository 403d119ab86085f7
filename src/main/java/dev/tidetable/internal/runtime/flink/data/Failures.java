package dev.tidetable.internal.runtime.flink.data;

import dev.tidetable.internal.connector.kafka.BrokerAddress;
import dev.tidetable.internal.connector.kafka.KafkaErrors;
import dev.tidetable.internal.engine.HeapGuard;
import dev.tidetable.table.TidetableException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.scheduler.stopwithsavepoint.StopWithSavepointStoppingException;
import org.apache.flink.util.SerializedThrowable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which failures end the job, and how their messages get back to the client. */
public final class Failures {
  private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

  private Failures() {}

  /**
   * What to throw in a task: a broker that is away restarts the job, and all else ends it. If the
   * broker's name does not resolve, it first waits for that.
   */
  public static RuntimeException inTask(TidetableException failure) {
    if (KafkaErrors.isPassing(failure)) {
      BrokerAddress.awaitNameAfter(failure);
      return failure;
    }
    LOG.error("The run stops.", failure);
    // Without its cause, which a user's class could keep from being serialized.
    return new SuppressRestartsException(
        new TidetableException(String.valueOf(failure.getMessage())));
  }

  /** The failure of a job, in the words of its deepest cause if it has none of Tidetable's. */
  public static TidetableException ofJob(Throwable failure) {
    String prefix = TidetableException.class.getName() + ": ";
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      String message = String.valueOf(cause.getMessage());
      if (cause instanceof TidetableException) {
        return new TidetableException(message, failure);
      }
      if (cause instanceof SerializedThrowable && message.startsWith(prefix)) {
        return new TidetableException(message.substring(prefix.length()), failure);
      }
    }
    if (ExceptionUtils.getStackTrace(failure)
        .contains(StopWithSavepointStoppingException.class.getName())) {
      return new TidetableException(
          "the run has its savepoint, but could not commit its last results; the same command goes"
              + " on, and writes them",
          failure);
    }
    return isOutOfMemory(failure)
        ? HeapGuard.refusal("the run is")
        : new TidetableException("the Flink job failed: " + root(failure), failure);
  }

  public static Throwable root(Throwable failure) {
    return ExceptionUtils.getRootCause(failure);
  }

  public static boolean isOutOfMemory(Throwable failure) {
    Throwable root = root(failure);
    return root instanceof SerializedThrowable sent
        ? sent.getOriginalErrorClassName().equals(OutOfMemoryError.class.getName())
        : root instanceof OutOfMemoryError;
  }

  /** What was thrown in the job, out of the forms in which Flink has passed it on. */
  public static Throwable original(Throwable failure) {
    SerializedThrowable sent = KafkaErrors.find(failure, SerializedThrowable.class);
    Throwable thrown =
        sent == null ? failure : sent.deserializeError(Failures.class.getClassLoader());
    return sent == null || thrown instanceof SerializedThrowable ? thrown : original(thrown);
  }
}
