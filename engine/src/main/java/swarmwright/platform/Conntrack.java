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

/**
 * The kernel's conntrack table, which Docker's NAT keeps enabled. A datagram gets an entry only
 * after it has passed the firewall, so an entry proves that it arrived even if nothing replies.
 */
public final class Conntrack implements AutoCloseable {
  private static final int NETLINK_NETFILTER = 12;
  private static final int GET_CONNECTION = 0x0101;
  private static final byte AF_INET = 2;
  private static final byte AF_INET6 = 10;
  private static final byte UDP = 17;
  private static final int TUPLE_ORIGINAL = 1;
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
    return !netlink.ask(GET_CONNECTION, false, body).isEmpty();
  }

  private static byte[] port(int number) {
    return ByteBuffer.allocate(2).putShort((short) number).array();
  }

  @Override
  public void close() {
    netlink.close();
  }
}
