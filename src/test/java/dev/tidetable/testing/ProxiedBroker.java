package dev.tidetable.testing;

import dev.tidetable.internal.broker.Broker;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.requests.ApiVersionsResponse;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** A real broker behind a loopback proxy, which can hold its answers back or change them. */
public final class ProxiedBroker extends KafkaFixture implements AutoCloseable {
  private final InetAddress loopback = InetAddress.getLoopbackAddress();
  private final ServerSocket proxy = Await.result(() -> new ServerSocket(0, 50, loopback));
  private final Broker broker =
      Broker.start(0, null, Map.of("advertised.listeners", "PLAINTEXT://" + bootstrap()));
  private volatile @Nullable ApiKeys holdFrom;
  private volatile boolean holding;
  private volatile @Nullable ApiKeys unknown;

  public ProxiedBroker() {
    inBackground(() -> {
      while (true) {
        Socket client = proxy.accept();
        inBackground(() -> serve(client));
      }
    });
  }

  @Override
  public String bootstrap() {
    return "127.0.0.1:" + proxy.getLocalPort();
  }

  /** The broker acts on the next such request, but from then on no answer gets through. */
  public void holdAnswersFrom(ApiKeys request) {
    holdFrom = request;
  }

  /** Waits for the request that was named to {@link #holdAnswersFrom}. */
  public void awaitHolding() {
    Await.until(() -> holding, "the request " + holdFrom);
  }

  /** New connections are told that the broker has no such request, as an older one would say. */
  public void forget(ApiKeys request) {
    unknown = request;
  }

  /** Passes everything on again, with the answers that were held. */
  public void heal() {
    holdFrom = null;
    unknown = null;
    holding = false;
  }

  @Override
  public void close() throws IOException {
    heal();
    closeAdmin();
    proxy.close();
    broker.close();
  }

  /** One request at a time, as a broker serves a connection. */
  private Socket serve(Socket client) throws IOException {
    try (client;
        Socket server = new Socket(loopback, Utils.getPort(broker.bootstrap()))) {
      while (true) {
        ByteBuffer request = receive(client);
        ApiKeys kind = ApiKeys.forId(request.getShort(0));
        send(server, request);
        ByteBuffer answer = receive(server);
        if (kind == holdFrom) {
          holding = true;
        }
        Await.until(() -> !holding, "the proxy to be healed");
        send(client, kind == ApiKeys.API_VERSIONS ? older(answer, request.getShort(2)) : answer);
      }
    }
  }

  private ByteBuffer older(ByteBuffer answer, short version) {
    ApiKeys left = unknown;
    if (left == null) {
      return answer;
    }
    int correlationId = answer.getInt();
    var versions = ApiVersionsResponse.parse(new ByteBufferAccessor(answer), version).data();
    versions.apiKeys().remove(versions.apiKeys().find(left.id));
    ByteBuffer body = MessageUtil.toByteBufferAccessor(versions, version).buffer();
    return ByteBuffer.allocate(Integer.BYTES + body.remaining()).putInt(correlationId).put(body);
  }

  private static ByteBuffer receive(Socket from) throws IOException {
    DataInputStream in = new DataInputStream(from.getInputStream());
    byte[] message = new byte[in.readInt()];
    in.readFully(message);
    return ByteBuffer.wrap(message);
  }

  private static void send(Socket to, ByteBuffer message) throws IOException {
    int length = message.capacity();
    to.getOutputStream()
        .write(
            ByteBuffer.allocate(Integer.BYTES + length)
                .putInt(length)
                .put(message.array())
                .array());
  }

  private static void inBackground(Callable<?> work) {
    Thread thread =
        new Thread(() -> {
          try {
            work.call();
          } catch (Exception hungUp) {
            // Either side has closed its socket.
          }
        });
    thread.setDaemon(true);
    thread.start();
  }
}
