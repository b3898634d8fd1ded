package swarmwright.probe;

import java.io.IOException;
import java.net.ConnectException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Socket;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import swarmwright.platform.Background;

/** Small tests with ordinary sockets. Each has its own deadline, so all can run at once. */
final class Sockets {
  /** Long enough for a lost handshake to be repeated twice. */
  private static final int CONNECT_MILLIS = 3500;

  /** Nothing listens here, so a kernel answers and no program sees the attempt. */
  private static final int CLOSED_PORT = 1;

  private static final int POLL_MILLIS = 100;

  private Sockets() {}

  static <T> CompletableFuture<T> start(Supplier<T> test) {
    return CompletableFuture.supplyAsync(test, Background::execute);
  }

  static boolean accepts(String address, int port) {
    try (Socket socket = new Socket()) {
      socket.connect(new InetSocketAddress(address, port), CONNECT_MILLIS);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Whether TCP reaches any of the addresses and returns. A refused connection also proves that.
   */
  static boolean carriesTcpToAny(List<String> addresses) throws IOException {
    long deadline = System.nanoTime() + Duration.ofMillis(CONNECT_MILLIS).toNanos();
    List<SocketChannel> channels = new ArrayList<>();
    try (Selector selector = Selector.open()) {
      for (String address : addresses) {
        SocketChannel channel = SocketChannel.open();
        channels.add(channel);
        channel.configureBlocking(false).register(selector, SelectionKey.OP_CONNECT);
        if (isAnswered(
            channel, () -> channel.connect(new InetSocketAddress(address, CLOSED_PORT)))) {
          return true;
        }
      }
      while (deadline - System.nanoTime() > 0) {
        selector.select(POLL_MILLIS);
        for (SelectionKey key : selector.selectedKeys()) {
          SocketChannel channel = (SocketChannel) key.channel();
          if (isAnswered(channel, channel::finishConnect)) {
            return true;
          }
        }
        selector.selectedKeys().clear();
      }
      return false;
    } finally {
      for (SocketChannel channel : channels) {
        channel.close();
      }
    }
  }

  private interface Handshake {
    boolean hasEnded() throws IOException;
  }

  private static boolean isAnswered(SocketChannel channel, Handshake handshake) throws IOException {
    try {
      return handshake.hasEnded();
    } catch (IOException e) {
      channel.close();
      return e instanceof ConnectException;
    }
  }

  /** Returns the source address of the route to this address, if any. Nothing is sent. */
  static Optional<InetAddress> sourceFor(String address) {
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.connect(new InetSocketAddress(address, CLOSED_PORT));
      return Optional.of(socket.getLocalAddress());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** The interface that has this address, in the calling thread's namespace. */
  static Optional<NetworkInterface> linkWith(String address) {
    try {
      return Optional.ofNullable(NetworkInterface.getByInetAddress(InetAddress.getByName(address)));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
