package swarmwright.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Asks the kernel for the IPv4 routes of every table, which /proc shows without their devices. */
final class RoutingTables {
  private static final int NETLINK_ROUTE = 0;
  private static final int GET_LINKS = 18;
  private static final int GET_ROUTES = 26;
  private static final byte AF_INET = 2;
  private static final int LINK_HEADER = 16;
  private static final int ROUTE_HEADER = 12;
  private static final int LINK_NAME = 3;
  private static final int UNICAST = 1;
  private static final int DESTINATION = 1;
  private static final int DEVICE = 4;
  private static final int NEXT_HOPS = 9;

  private RoutingTables() {}

  static List<Route> all() throws IOException {
    try (Netlink netlink = new Netlink(NETLINK_ROUTE)) {
      Map<Integer, String> devices = new HashMap<>();
      for (byte[] link : netlink.dump(GET_LINKS, new byte[LINK_HEADER], any -> true)) {
        byte[] name = Netlink.attributes(link, LINK_HEADER).getOrDefault(LINK_NAME, new byte[0]);
        devices.put(number(link, 4), new String(name, UTF_8).trim());
      }
      byte[] request = new byte[ROUTE_HEADER];
      request[0] = AF_INET;
      List<Route> routes = new ArrayList<>();
      for (byte[] route : netlink.dump(GET_ROUTES, request, any -> true)) {
        Map<Integer, byte[]> attributes = Netlink.attributes(route, ROUTE_HEADER);
        if (route[7] == UNICAST) {
          routes.add(
              new Route(
                  ProcNet.text(attributes.getOrDefault(DESTINATION, new byte[4])) + "/" + route[1],
                  devices.getOrDefault(deviceOf(attributes), "*")));
        }
      }
      return routes;
    }
  }

  /** A route with several next hops counts by its first. */
  private static int deviceOf(Map<Integer, byte[]> attributes) {
    byte[] hops = attributes.get(NEXT_HOPS);
    return hops == null ? number(attributes.getOrDefault(DEVICE, new byte[4]), 0) : number(hops, 4);
  }

  private static int number(byte[] bytes, int offset) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).getInt(offset);
  }
}
