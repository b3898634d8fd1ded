package swarmwright.platform;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Sends netlink requests to the kernel. */
final class Netlink implements AutoCloseable {
  static final int NESTED = 0x8000;

  private static final int TYPE = 0x3fff;
  private static final int AF_NETLINK = 16;
  private static final int HEADER = 16;
  private static final int REQUEST = 1;
  private static final int ACKNOWLEDGE = 4;
  private static final int DUMP = 0x300;
  private static final int MULTIPART = 2;
  private static final int ERROR = 2;
  private static final int DONE = 3;
  private static final int NO_SUCH_ENTRY = 2;
  private static final int ANSWER_MILLIS = 5000;

  private final RawSocket socket;

  Netlink(int protocol) throws IOException {
    socket = new RawSocket(AF_NETLINK, protocol);
  }

  /** The body of the answer, unless there is no such entry. */
  Optional<byte[]> get(int type, byte[] body) throws IOException {
    return ask(type, REQUEST, body, any -> true).stream().findFirst();
  }

  /** The bodies of the entries that are {@code wanted}. */
  List<byte[]> dump(int type, byte[] body, Predicate<byte[]> wanted) throws IOException {
    return ask(type, REQUEST | DUMP, body, wanted);
  }

  /** An entry that is gone already is no error. */
  void delete(int type, byte[] body) throws IOException {
    ask(type, REQUEST | ACKNOWLEDGE, body, any -> false);
  }

  private List<byte[]> ask(int type, int flags, byte[] body, Predicate<byte[]> wanted)
      throws IOException {
    ByteBuffer request = ByteBuffer.allocate(HEADER + body.length);
    request.order(ByteOrder.nativeOrder());
    request.putInt(request.capacity()).putShort((short) type);
    request.putShort((short) flags).putLong(0).put(body);
    if (!socket.send(request.array(), request.capacity())) {
      throw new IOException("the kernel takes no netlink request");
    }
    List<byte[]> bodies = new ArrayList<>();
    while (true) {
      ByteBuffer answer =
          socket
              .receive(ANSWER_MILLIS)
              .orElseThrow(() -> new IOException("the kernel gave no answer"))
              .order(ByteOrder.nativeOrder());
      for (int at = 0; at + HEADER <= answer.limit(); at += aligned(answer.getInt(at))) {
        int kind = answer.getShort(at + 4);
        if (kind == ERROR && !Set.of(0, -NO_SUCH_ENTRY).contains(answer.getInt(at + HEADER))) {
          throw new IOException(Libc.strerror(-answer.getInt(at + HEADER)));
        }
        if (kind == ERROR || kind == DONE) {
          return bodies;
        }
        byte[] message = new byte[answer.getInt(at) - HEADER];
        answer.get(at + HEADER, message);
        if (wanted.test(message)) {
          bodies.add(message);
        }
        if ((flags & DUMP) == 0 || (answer.getShort(at + 6) & MULTIPART) == 0) {
          return bodies;
        }
      }
    }
  }

  static byte[] attribute(int type, byte[]... parts) {
    byte[] value = joined(parts);
    return RawSocket.allocate(aligned(4 + value.length))
        .putShort((short) (4 + value.length))
        .putShort((short) type)
        .put(value)
        .array();
  }

  static byte[] joined(byte[]... parts) {
    ByteBuffer all = ByteBuffer.allocate(Arrays.stream(parts).mapToInt(part -> part.length).sum());
    Arrays.stream(parts).forEach(all::put);
    return all.array();
  }

  /** The attributes that follow a fixed part of {@code offset} bytes, by type. */
  static Map<Integer, byte[]> attributes(byte[] body, int offset) {
    ByteBuffer bytes = ByteBuffer.wrap(body).order(ByteOrder.nativeOrder());
    Map<Integer, byte[]> attributes = new HashMap<>();
    for (int at = offset; at + 4 <= body.length; at += aligned(bytes.getShort(at))) {
      attributes.put(
          bytes.getShort(at + 2) & TYPE, Arrays.copyOfRange(body, at + 4, at + bytes.getShort(at)));
    }
    return attributes;
  }

  private static int aligned(int length) {
    return (length + 3) & ~3;
  }

  @Override
  public void close() {
    socket.close();
  }
}
