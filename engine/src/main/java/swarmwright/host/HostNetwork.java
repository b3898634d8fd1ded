package swarmwright.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet4Address;
import java.net.NetworkInterface;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads this host's routes, links and connections from the kernel. */
public final class HostNetwork {
  // Shorter prefixes are default routes, or the halves of one that VPN clients install.
  private static final int SHORTEST_PREFIX = 8;
  // Any other type of route starts with its name, and so does a default route.
  private static final Pattern UNICAST =
      Pattern.compile("([\\d.]+)(?:/(\\d+))? (?:.*?\\bdev (\\S+))?.*");

  private HostNetwork() {}

  /**
   * The IPv4 unicast routes of all tables, default routes left out. Without the program ip, those
   * of the main table.
   */
  public static List<Route> routes() {
    Set<Route> routes = new LinkedHashSet<>();
    for (String[] fields : table("route")) {
      // Routes that reject or discard have no device.
      if (!fields[0].equals("*")) {
        add(
            routes,
            dotted(fields[1]),
            Integer.bitCount(Integer.parseUnsignedInt(fields[7], 16)),
            fields[0]);
      }
    }
    // /proc tells whether there are other tables, but not their devices. Most hosts have none, and
    // start no program.
    if (table("fib_triestat").stream().anyMatch(fields -> fields[0].equals("Id"))) {
      for (String line : allTables()) {
        Matcher route = UNICAST.matcher(line);
        if (route.matches()) {
          int prefix = Integer.parseInt(Objects.requireNonNullElse(route.group(2), "32"));
          add(routes, route.group(1), prefix, Objects.requireNonNullElse(route.group(3), "*"));
        }
      }
    }
    return List.copyOf(routes);
  }

  /** Not a Command, whose temporary file and threads would cost more than ip itself. */
  private static List<String> allTables() {
    ProcessBuilder ip =
        new ProcessBuilder("timeout", "30", "ip", "-4", "-o", "route", "show", "table", "all");
    ip.environment().merge("PATH", "/usr/sbin:/sbin", (own, more) -> own + ":" + more);
    try (BufferedReader lines = ip.redirectErrorStream(true).start().inputReader(UTF_8)) {
      return lines.lines().toList();
    } catch (IOException absent) {
      return List.of();
    }
  }

  private static void add(Set<Route> routes, String address, int prefix, String device) {
    if (prefix >= SHORTEST_PREFIX) {
      routes.add(new Route(address + "/" + prefix, device));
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

  /** The rows of a table in /proc/net; none if this system has no such table. */
  private static List<String[]> table(String name) {
    try {
      return Files.readAllLines(Path.of("/proc/net", name)).stream()
          .skip(1)
          .map(line -> line.strip().split("\\s+", -1))
          .toList();
    } catch (NoSuchFileException absent) {
      return List.of();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String dotted(String hex) {
    ByteBuffer bytes =
        ByteBuffer.allocate(4)
            .order(ByteOrder.nativeOrder())
            .putInt(Integer.parseUnsignedInt(hex, 16));
    return IntStream.range(0, 4)
        .mapToObj(i -> String.valueOf(Byte.toUnsignedInt(bytes.get(i))))
        .collect(Collectors.joining("."));
  }
}
