package swarmwright.safety;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.address.HostPort;
import swarmwright.swarm.HostReport;
import swarmwright.swarm.Sockets;

/** Finds listeners on a bridge's old address, and connections to addresses in its new range. */
final class SocketChecks {
  private SocketChecks() {}

  static Stream<Dependency> listeners(CheckInput input) {
    return input.onEachHost(
        (node, host, found) -> {
          for (Sockets.Listener listener : host.sockets().listeners()) {
            if (host.firewall().dockerPorts().contains(listener.port())
                || isMetricsListener(input, node, listener)) {
              continue;
            }
            for (Relocation bridge : node.bridges()) {
              if (bridge.takesAway(listener.address()) && isBoundOnPurpose(host, listener)) {
                String what =
                    "a program listens on %s, port %s, and %s"
                        .formatted(listener.address(), listener.service(), bridge);
                String wayOn = "Find it with \"ss -tulpn\", and have it listen elsewhere first";
                found.add(Dependency.risk(idOf(listener), what, wayOn));
              }
            }
          }
        });
  }

  /**
   * Programs such as ntpd and named open each address that they find, and follow when it changes.
   */
  private static boolean isBoundOnPurpose(HostReport host, Sockets.Listener listener) {
    return (listener.protocol().equals("tcp") || listener.isOffered())
        && host.addresses().stream()
            .filter(address -> !address.startsWith("127."))
            .map(address -> new Sockets.Listener(listener.protocol(), address, listener.port()))
            .anyMatch(twin -> !host.sockets().listeners().contains(twin));
  }

  /** The key metrics-addr has a verdict of its own. */
  private static boolean isMetricsListener(
      CheckInput input, NodeRemovals node, Sockets.Listener listener) {
    return input
        .surveyOf(node.key)
        .flatMap(survey -> HostPort.parse(survey.settings().metricsAddress()))
        .equals(Optional.of(new HostPort(listener.address(), listener.port())));
  }

  static String idOf(Sockets.Listener listener) {
    return Dependency.id("listener", listener.service());
  }

  /** The new bridge would hide a peer that is now reached through the default route. */
  static Stream<Dependency> connections(CheckInput input) {
    return input.onEachHost(
        (node, host, found) -> {
          List<String> peers =
              Stream.concat(Stream.of(host.sockets()), host.containers().values().stream())
                  .flatMap(sockets -> sockets.peers().stream())
                  .distinct()
                  .toList();
          for (String peer : peers) {
            for (Relocation bridge : node.bridges()) {
              if (bridge.takesOver(peer) && !isOnDockerNetwork(input, node, peer)) {
                String what =
                    "there is a connection with %s, which would be out of reach as %s"
                        .formatted(peer, bridge);
                String wayOn = "Add its network to reserved_subnets, or choose another subnet";
                found.add(Dependency.risk(Dependency.id("connection", peer), what, wayOn));
              }
            }
          }
        });
  }

  private static boolean isOnDockerNetwork(CheckInput input, NodeRemovals node, String address) {
    return Stream.ofNullable(input.nodes().get(node.key))
        .flatMap(state -> state.networks().stream())
        .flatMap(network -> network.spec().subnets().stream())
        .anyMatch(subnet -> subnet.hasHost(address));
  }
}
