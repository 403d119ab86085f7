package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.io.IoErrors;
import dev.tidetable.internal.spi.PassingFailure;
import dev.tidetable.table.TidetableException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** Puts the Kafka client's exceptions into words that name the cause and the way out. */
public final class KafkaErrors {
  private static final String STORE_FAILURE = "Failed to load SSL keystore";
  private static final Pattern CODEC = Pattern.compile("zstd|snappy");

  /** The first with ListTransactions, by which open and ending transactions are found. */
  private static final String OLDEST_BROKER = "3.0";

  private KafkaErrors() {}

  /** The result of a call to a client. */
  public static <T> T explained(Topic topic, Supplier<T> call) {
    try {
      return call.get();
    } catch (KafkaException e) {
      throw explain(topic, e);
    }
  }

  /** Whether the broker may only be away for now. */
  public static boolean isPassing(Throwable error) {
    return find(error, PassingFailure.class) != null
        || find(error, RetriableException.class) != null
        || find(error, InterruptException.class) != null
        || find(error, ConfigException.class) != null;
  }

  /** Whether a client could not be made because the broker's name does not resolve. */
  static boolean isUnknownHost(Throwable error) {
    ConfigException wrong = find(error, ConfigException.class);
    return wrong != null
        && String.valueOf(wrong.getMessage()).matches("(No resolvable|Unknown host).*");
  }

  public static <E extends Throwable> @Nullable E find(Throwable error, Class<E> type) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (type.isInstance(cause)) {
        return type.cast(cause);
      }
    }
    return null;
  }

  static TidetableException silent(Topic topic, @Nullable Throwable cause) {
    String secured =
        topic.properties().containsKey("security.protocol")
            ? "that security.protocol is that of the port"
            : "whether it needs TLS or SASL (--kafka-config)";
    return new TidetableException(
        "no Kafka broker answers at "
            + topic.bootstrap()
            + (isLocal(topic.bootstrap()) ? "; start one with \"tidetable broker\", or " : "; ")
            + "check the host and port, and "
            + secured,
        cause == null ? new TimeoutException() : cause);
  }

  private static boolean isLocal(String bootstrap) {
    return bootstrap.matches("(localhost|127\\.0\\.0\\.1|\\[::1]):\\d+");
  }

  public static TidetableException explain(Topic topic, Throwable error) {
    Throwable root = error;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String detail = String.valueOf(root.getMessage());
    TidetableException security = ofSecurity(topic, error, root);
    if (security != null) {
      return security;
    }
    TidetableException codec = ofCodec(error);
    if (codec != null) {
      return codec;
    }
    if (find(error, UnsupportedVersionException.class) != null) {
      return new TidetableException(
          "the broker at "
              + topic.bootstrap()
              + " is too old: Tidetable needs Kafka "
              + OLDEST_BROKER
              + " or later ("
              + detail
              + ")",
          error);
    }
    if (find(error, TimeoutException.class) != null) {
      return silent(topic, error);
    }
    if (isUnknownHost(error)) {
      return new TidetableException(
          "cannot find the host of " + topic.bootstrap() + "; check its name",
          new BrokerAddress.NotFound(topic.bootstrap(), error));
    }
    if (root instanceof OffsetOutOfRangeException gone) {
      Map.Entry<TopicPartition, Long> first =
          gone.offsetOutOfRangePartitions().entrySet().iterator().next();
      return new TidetableException(
          "unread rows of "
              + topic.name()
              + " are missing: partition "
              + first.getKey().partition()
              + " no longer has offset "
              + first.getValue()
              + ". They have expired or were deleted; --fresh starts over with the rows that are"
              + " left");
    }
    String prefix =
        root instanceof ConfigException
            ? "a Kafka client property is wrong: "
            : "Kafka at " + topic.bootstrap() + ": ";
    return new TidetableException(prefix + (root instanceof IOException ? root : detail), error);
  }

  /** Null unless zstd or snappy could not load its native code, which it first copies to a file. */
  public static @Nullable TidetableException ofCodec(Throwable error) {
    LinkageError unloaded = find(error, LinkageError.class);
    if (unloaded == null || !CODEC.matcher(unloaded.toString()).find()) {
      return null;
    }
    return new TidetableException(
        "cannot load the code for the topic's compression, which is unpacked into "
            + System.getProperty("java.io.tmpdir")
            + "; make room there, or name another folder with -Djava.io.tmpdir ("
            + String.valueOf(unloaded.getMessage()).lines().findFirst().orElse("")
            + ")",
        error);
  }

  /** Null unless the error is one of TLS, the login or the user's rights. */
  private static @Nullable TidetableException ofSecurity(
      Topic topic, Throwable error, Throwable root) {
    String detail = String.valueOf(root.getMessage());
    if (Arrays.stream(root.getStackTrace())
        .anyMatch(frame -> frame.getClassName().contains("Jaas"))) {
      // The parser quotes the text that it stumbled on, which may be the password. So no cause
      // either.
      return new TidetableException(
          "sasl.jaas.config is missing or malformed; it has the form:"
              + " org.apache.kafka.common.security.scram.ScramLoginModule required username=\"...\""
              + " password=\"...\";");
    }
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      // Only this message, which has no type of its own, names the file.
      if (String.valueOf(cause.getMessage()).startsWith(STORE_FAILURE)) {
        return new TidetableException(
            "cannot open the key store"
                + String.valueOf(cause.getMessage()).substring(STORE_FAILURE.length())
                + ": "
                + (cause.getCause() instanceof IOException io ? IoErrors.reason(io) : detail)
                + "; check its location, type and password in the ssl.* properties",
            error);
      }
    }
    if (find(error, SslAuthenticationException.class) != null) {
      return new TidetableException(
          "the TLS handshake with "
              + topic.bootstrap()
              + " failed: "
              + detail
              + "; check the ssl.* properties",
          error);
    }
    if (find(error, AuthenticationException.class) != null) {
      return new TidetableException(
          "the broker at "
              + topic.bootstrap()
              + " refused the login: "
              + detail
              + "; check the user, the password and sasl.mechanism",
          error);
    }
    if (find(error, AuthorizationException.class) != null) {
      return new TidetableException(
          "the broker at " + topic.bootstrap() + " does not allow this user to do that: " + detail,
          error);
    }
    return null;
  }
}
