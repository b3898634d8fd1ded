package swarmwright.platform;

import static swarmwright.protocol.ErrorCode.NOT_VERIFIED;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet4Address;
import java.net.NetworkInterface;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import swarmwright.protocol.Failure;

/** Reads this host's routes, links and connections from the kernel. */
public final class HostNetwork {
  private HostNetwork() {}

  /** The unicast routes of all tables, default routes left out. */
  public static List<Route> routes() {
    try {
      // Most hosts have only the main table, and so need not load the native library.
      boolean hasOthers = table("fib_triestat").stream().anyMatch(fields -> fields[0].equals("Id"));
      return Stream.of(
              ProcNet.routes(rows("route")),
              hasOthers ? RoutingTables.all() : List.<Route>of(),
              ProcNet.ipv6Routes(rows("ipv6_route")))
          .flatMap(List::stream)
          .filter(route -> !route.isDefault())
          .distinct()
          .toList();
    } catch (IOException e) {
      throw new Failure(
          NOT_VERIFIED, "This node's routing tables cannot be read: " + e.getMessage() + ".");
    }
  }

  public static String hostname() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException notLinux) {
      return "";
    }
  }

  /** The interfaces that have an address. */
  public static List<Link> links() {
    try {
      List<Link> links = new ArrayList<>();
      for (NetworkInterface link : NetworkInterface.networkInterfaces().toList()) {
        List<String> addresses =
            link.inetAddresses()
                .filter(address -> address instanceof Inet4Address || !address.isLinkLocalAddress())
                .map(address -> address.getHostAddress().replaceFirst("%.*", ""))
                .toList();
        if (!addresses.isEmpty()) {
          links.add(new Link(link.getName(), link.getMTU(), addresses));
        }
      }
      return links;
    } catch (SocketException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether IPVS, which carries the routing mesh, is loaded. Docker loads it when it can. */
  public static boolean hasIpvs() {
    return Files.exists(Path.of("/proc/net/ip_vs"));
  }

  /** Whether this host itself has the other end of a TCP connection that it has opened. */
  public static boolean holdsOtherEnd(Socket client) {
    String near = String.format(":%04X", client.getLocalPort());
    String far = String.format(":%04X", client.getPort());
    return Stream.of("tcp", "tcp6")
        .flatMap(name -> table(name).stream())
        .anyMatch(fields -> fields[1].endsWith(far) && fields[2].endsWith(near));
  }

  private static List<String[]> table(String name) {
    return rows(name).stream().skip(1).map(line -> line.strip().split("\\s+", -1)).toList();
  }

  /** The lines of a table in /proc/net; none if this system has no such table. */
  private static List<String> rows(String name) {
    try {
      return Files.readAllLines(Path.of("/proc/net", name));
    } catch (NoSuchFileException absent) {
      return List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
