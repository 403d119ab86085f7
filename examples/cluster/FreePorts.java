import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Prints two ports of the loopback that are free. */
final class FreePorts {
  public static void main(String[] args) throws IOException {
    try (var first = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var second = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      System.out.println(first.getLocalPort() + " " + second.getLocalPort());
    }
  }
}
