package swarmwright.swarm;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import swarmwright.address.Mention;
import swarmwright.platform.ProcNet;
import swarmwright.platform.Route;

/**
 * A node's network setup outside Docker, parsed from the output of survey.sh.
 *
 * @param routes those of the main table and all of IPv6, with the default ones
 * @param addresses the node's own IPv4 addresses
 * @param bridges by device
 * @param texts the addresses in its routing rules, its daemon's flags and some files
 * @param containers the sockets of each running container, by ID
 */
public record HostReport(
    Firewall firewall,
    List<Route> routes,
    Set<String> addresses,
    Map<String, Bridge> bridges,
    List<Mention> texts,
    Sockets sockets,
    Map<String, Sockets> containers) {
  public static final String FLAG = "flag/";
  public static final String DAEMON_FILE = "file/etc/docker/daemon.json";

  /**
   * The addr_assign_type of a MAC address that a program has set, as Docker does for its bridges.
   */
  private static final String SET_BY_PROGRAM = "3";

  /**
   * A Linux bridge.
   *
   * @param otherPorts its interfaces that are not containers'
   */
  public record Bridge(boolean mayBeDockers, List<String> otherPorts) {}

  /** Empty if the script did not reach its end, or could not read the firewall. */
  public static Optional<HostReport> parse(List<String> lines, NodeState node) {
    Map<String, List<String>> sections = new TreeMap<>();
    List<String> section = new ArrayList<>();
    for (String line : lines) {
      if (line.startsWith("@")) {
        section = sections.computeIfAbsent(line.substring(1), unused -> new ArrayList<>());
      } else if (!line.isBlank()) {
        section.add(line);
      }
    }
    return sections.containsKey("end") && !sections.containsKey("failed")
        ? Optional.of(of(sections, node))
        : Optional.empty();
  }

  private static HostReport of(Map<String, List<String>> sections, NodeState node) {
    Function<String, List<String>> section = name -> sections.getOrDefault(name, List.of());
    FirewallParser firewall = new FirewallParser(node);
    firewall.readIptables(section.apply("iptables"));
    firewall.readNftables(section.apply("nftables"));
    firewall.readIpsets(section.apply("ipset"));
    Map<String, String> texts = flags(section.apply("flags"));
    section
        .apply("rules")
        .forEach(rule -> texts.merge("ip-rule", rule, (first, next) -> first + " " + next));
    Map<String, Sockets> containers = new TreeMap<>();
    sections.forEach(
        (name, lines) -> {
          if (name.startsWith("file ")) {
            texts.put(name.replace(" ", ""), String.join(" ", lines));
          } else if (name.startsWith("container ")) {
            containers.put(name.replace("container ", ""), Sockets.parse(lines));
          }
        });
    Set<Route> routes = new LinkedHashSet<>(ProcNet.routes(section.apply("routes")));
    routes.addAll(ProcNet.ipv6Routes(section.apply("ipv6-routes")));
    return new HostReport(
        firewall.firewall(),
        List.copyOf(routes),
        new TreeSet<>(section.apply("addresses")),
        bridges(section.apply("bridges")),
        Mention.inEach(texts, node.shortIds()),
        Sockets.parse(section.apply("sockets")),
        containers);
  }

  /** Skips the flags that set bridge addresses and pools, which are checked elsewhere. */
  private static Map<String, String> flags(List<String> words) {
    Map<String, String> flags = new TreeMap<>();
    String flag = "";
    for (String word : words) {
      flag = word.startsWith("-") ? word.replaceAll("^-+|=.*", "") : flag;
      if (!flag.matches("|bip|fixed-cidr|default-gateway|default-address-pool")) {
        flags.merge(FLAG + flag, word, (first, next) -> first + " " + next);
      }
    }
    return flags;
  }

  private static Map<String, Bridge> bridges(List<String> lines) {
    Map<String, Bridge> bridges = new TreeMap<>();
    for (String line : lines) {
      List<String> words = List.of(line.strip().split(" +", -1));
      bridges.put(
          words.get(0),
          new Bridge(
              words.get(1).equals(SET_BY_PROGRAM),
              words.stream().skip(2).filter(port -> !port.matches("veth[0-9a-f]{7}")).toList()));
    }
    return bridges;
  }

  public Sockets socketsOf(String containerId) {
    return containers.getOrDefault(containerId, Sockets.NONE);
  }

  /**
   * The ports, such as "80/tcp", on which the container listens at one of these addresses alone.
   */
  public List<String> portsBoundTo(String containerId, Collection<String> own) {
    return socketsOf(containerId).listeners().stream()
        .filter(listener -> own.contains(listener.address()))
        .map(Sockets.Listener::service)
        .distinct()
        .toList();
  }
}
