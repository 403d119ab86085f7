package dev.tidetable.internal.connector.kafka;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.utils.Utils;

/** What can be told of a broker's address without a client. */
public final class BrokerAddress {
  private static final int WAIT_MILLIS = 1000;

  /**
   * Its length, ApiVersions in version 0, a correlation id, and a client id. That is two line ends,
   * so that a web server at a mistaken port answers too.
   */
  private static final byte[] GREETING = {
    0, 0, 0, 14, 0, 18, 0, 0, 0, 0, 0, 0, 0, 4, '\r', '\n', '\r', '\n'
  };

  /** No client could be made, since none of the hosts' names resolves. */
  static final class NotFound extends KafkaException {
    private static final long serialVersionUID = 1;

    private final String bootstrap;

    NotFound(String bootstrap, Throwable cause) {
      super(bootstrap, cause);
      this.bootstrap = bootstrap;
    }
  }

  private BrokerAddress() {}

  /**
   * Waits until the broker's name resolves. A job does so before it makes a client: that would fail
   * at once, and failures that come back at once use up its restarts.
   */
  public static void awaitName(String bootstrap) {
    while (!resolves(bootstrap)) {
      try {
        Thread.sleep(WAIT_MILLIS);
      } catch (InterruptedException e) {
        throw new InterruptException(e);
      }
    }
  }

  /** As above, if a name that does not resolve is what led to {@code failure}. */
  public static void awaitNameAfter(Throwable failure) {
    NotFound lost = KafkaErrors.find(failure, NotFound.class);
    if (lost != null) {
      awaitName(lost.bootstrap);
    }
  }

  static boolean resolves(String bootstrap) {
    return !servers(bootstrap).allMatch(InetSocketAddress::isUnresolved);
  }

  /**
   * Whether a server there takes a connection and then says nothing. At a wrong address there is no
   * connection, and a port with another protocol answers or hangs up at once.
   *
   * @param wasBusy whether it was of late. Once a busy server's queue is full, connections time
   *     out.
   */
  static boolean isBusy(String bootstrap, boolean wasBusy) {
    return servers(bootstrap).anyMatch(server -> isBusy(server, wasBusy));
  }

  private static boolean isBusy(InetSocketAddress server, boolean wasBusy) {
    try (Socket socket = new Socket()) {
      socket.connect(server, WAIT_MILLIS);
      socket.setSoTimeout(WAIT_MILLIS);
      socket.getOutputStream().write(GREETING);
      try {
        socket.getInputStream().read();
        return false;
      } catch (SocketTimeoutException silent) {
        return true;
      }
    } catch (SocketTimeoutException notTaken) {
      return wasBusy;
    } catch (IOException notThere) {
      return false;
    }
  }

  private static Stream<InetSocketAddress> servers(String bootstrap) {
    return Arrays.stream(bootstrap.split(",", -1))
        .map(server -> new InetSocketAddress(Utils.getHost(server), Utils.getPort(server)));
  }
}
