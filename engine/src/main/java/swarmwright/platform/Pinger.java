package swarmwright.platform;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Sends ICMP echoes of chosen sizes to one IPv4 address. It needs root. */
public final class Pinger implements AutoCloseable {
  /** Sizes are those of whole IP packets. */
  public static final int SMALL = 84;

  private static final int AF_INET = 2;
  private static final int IPPROTO_IP = 0;
  private static final int IPPROTO_ICMP = 1;
  private static final int IP_MTU_DISCOVER = 10;
  private static final int IP_PMTUDISC_DONT = 0;
  private static final int IP_HEADER = 20;
  private static final int ICMP_HEADER = 8;
  private static final byte ECHO_REQUEST = 8;
  private static final byte ECHO_REPLY = 0;

  private final RawSocket socket;
  private final boolean hasRoute;
  private final short id = (short) ThreadLocalRandom.current().nextInt();
  private int nextSequence;

  public Pinger(InetAddress to) throws IOException {
    socket = new RawSocket(AF_INET, IPPROTO_ICMP);
    // Like VXLAN's own packets, these may be fragmented on the way.
    socket.set(IPPROTO_IP, IP_MTU_DISCOVER, IP_PMTUDISC_DONT);
    hasRoute =
        socket.connect(
            RawSocket.allocate(16)
                .putShort((short) AF_INET)
                .putShort((short) 0)
                .put(to.getAddress())
                .array());
  }

  /** Sends one echo of each size. Returns how long each answer took, by place in {@code sizes}. */
  public Map<Integer, Duration> burst(List<Integer> sizes, Duration wait) {
    int first = nextSequence;
    Map<Integer, Long> sentAt = new HashMap<>();
    Map<Integer, Duration> answers = new HashMap<>();
    for (int size : sizes) {
      byte[] request = request(size, nextSequence);
      sentAt.put(nextSequence++, System.nanoTime());
      if (hasRoute && socket.send(request, request.length)) {
        // Large answers would overflow the socket's buffer before the burst ends.
        drain(0, first, sentAt, answers);
      }
    }
    long deadline = System.nanoTime() + wait.toNanos();
    while (answers.size() < sizes.size() && System.nanoTime() < deadline) {
      int left = (int) Duration.ofNanos(deadline - System.nanoTime()).toMillis();
      drain(Math.max(1, left), first, sentAt, answers);
    }
    return answers;
  }

  private void drain(
      int millis, int first, Map<Integer, Long> sentAt, Map<Integer, Duration> answers) {
    Optional<ByteBuffer> next = socket.receive(millis);
    // The peer's own echoes come in here too, and may never stop.
    for (int left = 256;
        next.isPresent();
        next = --left > 0 ? socket.receive(0) : Optional.empty()) {
      ByteBuffer packet = next.get();
      int icmp = (packet.get(0) & 0xf) * 4;
      if (packet.limit() >= icmp + ICMP_HEADER
          && packet.get(icmp) == ECHO_REPLY
          && packet.getShort(icmp + 4) == id) {
        int sequence = Short.toUnsignedInt(packet.getShort(icmp + 6));
        Long start = sentAt.get(sequence);
        if (start != null) {
          answers.putIfAbsent(sequence - first, Duration.ofNanos(System.nanoTime() - start));
        }
      }
    }
  }

  private byte[] request(int size, int sequence) {
    // The rest is zeros, which add nothing to the checksum.
    int sum = (ECHO_REQUEST << 8) + Short.toUnsignedInt(id) + sequence;
    while (sum > 0xffff) {
      sum = (sum & 0xffff) + (sum >>> 16);
    }
    return ByteBuffer.allocate(size - IP_HEADER)
        .put(ECHO_REQUEST)
        .put((byte) 0)
        .putShort((short) ~sum)
        .putShort(id)
        .putShort((short) sequence)
        .array();
  }

  @Override
  public void close() {
    socket.close();
  }
}
