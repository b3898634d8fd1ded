package swarmwright.platform;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads what Docker has told the kernel about overlays. */
public final class Tunnels {
  private static final int NETLINK_ROUTE = 0;
  private static final int NETLINK_XFRM = 6;
  private static final int GET_NEIGHBOURS = 30;
  private static final int GET_IPSEC_COUNTS = 0x23;
  private static final byte AF_INET = 2;
  private static final byte AF_BRIDGE = 7;
  private static final int NEIGHBOUR_HEADER = 12;
  private static final int DESTINATION = 1;
  private static final int MAC_ADDRESS = 2;
  private static final int ASSOCIATION_COUNT = 1;

  private record Neighbour(String mac, InetAddress address) {}

  private Tunnels() {}

  /** In an overlay's own namespace: the IPv4 addresses behind each other node, by its address. */
  public static Map<String, List<String>> remoteEndpoints() throws IOException {
    try (Netlink netlink = new Netlink(NETLINK_ROUTE)) {
      Map<String, String> nodes = new HashMap<>();
      neighbours(netlink, AF_BRIDGE)
          .forEach(entry -> nodes.put(entry.mac(), entry.address().getHostAddress()));
      Map<String, List<String>> endpoints = new TreeMap<>();
      for (Neighbour entry : neighbours(netlink, AF_INET)) {
        String node = nodes.get(entry.mac());
        if (node != null) {
          endpoints
              .computeIfAbsent(node, unused -> new ArrayList<>())
              .add(entry.address().getHostAddress());
        }
      }
      return endpoints;
    }
  }

  private static List<Neighbour> neighbours(Netlink netlink, byte family) throws IOException {
    byte[] request = new byte[NEIGHBOUR_HEADER];
    request[0] = family;
    List<Neighbour> neighbours = new ArrayList<>();
    for (byte[] body : netlink.dump(GET_NEIGHBOURS, request, any -> true)) {
      Map<Integer, byte[]> attributes = Netlink.attributes(body, NEIGHBOUR_HEADER);
      byte[] address = attributes.get(DESTINATION);
      byte[] mac = attributes.get(MAC_ADDRESS);
      if (address != null && mac != null) {
        neighbours.add(
            new Neighbour(HexFormat.of().formatHex(mac), InetAddress.getByAddress(address)));
      }
    }
    return neighbours;
  }

  /** Whether the kernel has any IPsec association. Only their number is read, never a key. */
  public static boolean hasIpsec() {
    try (Netlink netlink = new Netlink(NETLINK_XFRM)) {
      return netlink
          .get(GET_IPSEC_COUNTS, new byte[4])
          .map(body -> Netlink.attributes(body, 4).get(ASSOCIATION_COUNT))
          .filter(count -> ByteBuffer.wrap(count).order(ByteOrder.nativeOrder()).getInt() > 0)
          .isPresent();
    } catch (IOException withoutXfrm) {
      return false;
    }
  }
}
