package swarmwright.platform;

import com.sun.jna.NativeLong;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;

/** A raw socket. It stays in the network namespace of the thread that opened it. */
final class RawSocket implements AutoCloseable {
  private static final int SOCK_RAW = 3;
  private static final int MSG_DONTWAIT = 0x40;
  private static final short POLLIN = 1;

  private final int descriptor;
  private final byte[] buffer = new byte[1 << 16];

  RawSocket(int family, int protocol) throws IOException {
    try {
      descriptor = Libc.checked("socket", Libc.socket(family, SOCK_RAW, protocol));
    } catch (LinkageError e) {
      throw new IOException("the engine's native library does not load here", e);
    }
  }

  static ByteBuffer allocate(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
  }

  void set(int level, int option, int value) throws IOException {
    Libc.checked(
        "setsockopt", Libc.setsockopt(descriptor, level, option, new int[] {value}, Integer.BYTES));
  }

  /** False if there is no route. */
  boolean connect(byte[] address) {
    return Libc.connect(descriptor, address, address.length) == 0;
  }

  /** False if the kernel refused it, as a firewall rule can make it do. */
  boolean send(byte[] data, int length) {
    return Libc.send(descriptor, data, new NativeLong(length), MSG_DONTWAIT).longValue() == length;
  }

  /** The next message, valid until the next call. Empty after {@code millis}, or an ICMP error. */
  Optional<ByteBuffer> receive(int millis) {
    Libc.poll(allocate(8).putInt(descriptor).putShort(POLLIN).array(), new NativeLong(1), millis);
    int length =
        Libc.recv(descriptor, buffer, new NativeLong(buffer.length), MSG_DONTWAIT).intValue();
    return length < 0 ? Optional.empty() : Optional.of(ByteBuffer.wrap(buffer, 0, length));
  }

  @Override
  public void close() {
    Libc.close(descriptor);
  }
}
