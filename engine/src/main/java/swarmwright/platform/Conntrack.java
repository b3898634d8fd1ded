package swarmwright.platform;

import static swarmwright.platform.Netlink.NESTED;
import static swarmwright.platform.Netlink.attribute;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The kernel's conntrack table, which Docker's NAT keeps enabled. A datagram gets an entry only
 * after it has passed the firewall, so an entry proves that it arrived even if nothing replies.
 */
public final class Conntrack implements AutoCloseable {
  private static final int NETLINK_NETFILTER = 12;
  private static final int GET_CONNECTION = 0x0101;
  private static final int DELETE_CONNECTION = 0x0102;
  private static final byte AF_INET = 2;
  private static final byte AF_INET6 = 10;
  private static final byte TCP = 6;
  private static final byte UDP = 17;
  private static final int TUPLE_ORIGINAL = 1;
  private static final int TUPLE_REPLY = 2;
  private static final int TUPLE_ADDRESSES = 1;
  private static final int TUPLE_PROTOCOL = 2;

  private final Netlink netlink;

  public Conntrack() throws IOException {
    netlink = new Netlink(NETLINK_NETFILTER);
  }

  /** How long a datagram that gets no answer stays in the table. */
  public static Duration memory() throws IOException {
    Path setting = Path.of("/proc/sys/net/netfilter/nf_conntrack_udp_timeout");
    return Duration.ofSeconds(Long.parseLong(Files.readAllLines(setting).get(0).strip()));
  }

  public boolean hasDatagram(InetAddress from, int fromPort, InetAddress to, int toPort)
      throws IOException {
    if (from.getAddress().length != to.getAddress().length) {
      return false;
    }
    boolean isIpv4 = from instanceof Inet4Address;
    byte[] addresses =
        attribute(
            TUPLE_ADDRESSES | NESTED,
            attribute(isIpv4 ? 1 : 3, from.getAddress()),
            attribute(isIpv4 ? 2 : 4, to.getAddress()));
    byte[] protocol =
        attribute(
            TUPLE_PROTOCOL | NESTED,
            attribute(1, new byte[] {UDP}),
            attribute(2, port(fromPort)),
            attribute(3, port(toPort)));
    byte[] body =
        Netlink.joined(
            new byte[] {isIpv4 ? AF_INET : AF_INET6, 0, 0, 0},
            attribute(TUPLE_ORIGINAL | NESTED, addresses, protocol));
    return netlink.get(GET_CONNECTION, body).isPresent();
  }

  /**
   * Deletes the entries of the TCP connections that NAT has sent on to one of these addresses and
   * ports.
   */
  public void forgetForwarded(Set<String> addresses, Set<Integer> ports) throws IOException {
    byte[] family = {AF_INET, 0, 0, 0};
    Predicate<byte[]> isForwarded =
        entry -> {
          byte[] server = part(entry, TUPLE_REPLY, TUPLE_ADDRESSES, 1);
          return part(entry, TUPLE_ORIGINAL, TUPLE_PROTOCOL, 1)[0] == TCP
              && ports.contains(
                  (int) ByteBuffer.wrap(part(entry, TUPLE_ORIGINAL, TUPLE_PROTOCOL, 3)).getChar())
              && addresses.contains(ProcNet.text(server))
              && !Arrays.equals(server, part(entry, TUPLE_ORIGINAL, TUPLE_ADDRESSES, 2));
        };
    for (byte[] entry : netlink.dump(GET_CONNECTION, family, isForwarded)) {
      netlink.delete(
          DELETE_CONNECTION,
          Netlink.joined(family, attribute(TUPLE_ORIGINAL | NESTED, part(entry, TUPLE_ORIGINAL))));
    }
  }

  /** The value of a nested attribute of an entry. */
  private static byte[] part(byte[] entry, int... types) {
    byte[] value = Arrays.copyOfRange(entry, 4, entry.length);
    for (int type : types) {
      value = Objects.requireNonNull(Netlink.attributes(value, 0).get(type));
    }
    return value;
  }

  private static byte[] port(int number) {
    return ByteBuffer.allocate(2).putShort((short) number).array();
  }

  @Override
  public void close() {
    netlink.close();
  }
}
