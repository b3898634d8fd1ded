package swarmwright.safety;

import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.address.HostPort;
import swarmwright.swarm.HostReport;
import swarmwright.swarm.Sockets;

/** What listens on a bridge's old address, and what is connected with one in its new range. */
final class SocketChecks {
  private SocketChecks() {}

  static Stream<Dependency> listeners(CheckInput subject) {
    return subject.onEachHost(
        (node, host) ->
            host.sockets().listeners().stream()
                .filter(
                    listener ->
                        !host.firewall().dockerPorts().contains(listener.port())
                            && !isDaemons(subject, node, listener))
                .flatMap(
                    listener ->
                        node.bridges().stream()
                            .filter(
                                bridge ->
                                    bridge.takesAway(listener.address()) && isMeant(host, listener))
                            .map(
                                bridge ->
                                    Dependency.risk(
                                        idOf(listener),
                                        "a program listens on "
                                            + listener.address()
                                            + ", port "
                                            + listener.service()
                                            + ", and "
                                            + bridge,
                                        "Find it with \"ss -tulpn\", and have it listen elsewhere"
                                            + " first"))));
  }

  /**
   * Programs such as ntpd and named open each address that they find, and follow when it changes.
   */
  private static boolean isMeant(HostReport host, Sockets.Listener listener) {
    return (listener.protocol().equals("tcp") || listener.isOffered())
        && host.addresses().stream()
            .anyMatch(
                address ->
                    !address.startsWith("127.")
                        && !host.sockets()
                            .listeners()
                            .contains(
                                new Sockets.Listener(
                                    listener.protocol(), address, listener.port())));
  }

  /** The key metrics-addr has a verdict of its own. */
  private static boolean isDaemons(
      CheckInput subject, NodeRemovals node, Sockets.Listener listener) {
    return subject
        .surveyOf(node.key)
        .flatMap(survey -> HostPort.parse(survey.settings().metricsAddress()))
        .equals(Optional.of(new HostPort(listener.address(), listener.port())));
  }

  static String idOf(Sockets.Listener listener) {
    return Dependency.id("listener", listener.service());
  }

  /**
   * What the node or a container talks to by its default route would be hidden behind the bridge.
   */
  static Stream<Dependency> connections(CheckInput subject) {
    return subject.onEachHost(
        (node, host) ->
            Stream.concat(Stream.of(host.sockets()), host.containers().values().stream())
                .flatMap(sockets -> sockets.peers().stream())
                .distinct()
                .filter(peer -> !isDockers(subject, node, peer))
                .flatMap(
                    peer ->
                        node.bridges().stream()
                            .filter(bridge -> bridge.takesOver(peer))
                            .map(
                                bridge ->
                                    Dependency.risk(
                                        Dependency.id("connection", peer),
                                        "there is a connection with "
                                            + peer
                                            + ", which would be out of reach as "
                                            + bridge,
                                        "Add its network to reserved_subnets, or choose another"
                                            + " subnet"))));
  }

  private static boolean isDockers(CheckInput subject, NodeRemovals node, String address) {
    return Stream.ofNullable(subject.nodes().get(node.key))
        .flatMap(own -> own.networks().stream())
        .flatMap(network -> network.spec().subnets().stream())
        .anyMatch(subnet -> subnet.hasHost(address));
  }
}
