package swarmwright.probe;

import java.io.IOException;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import swarmwright.address.Subnet;
import swarmwright.docker.Docker;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Inspections;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.platform.Namespace;
import swarmwright.platform.Tunnels;

/**
 * An overlay network on this node. Docker keeps a load balancer sandbox on it, so the probe can
 * send from one node's sandbox to another's without starting a container.
 *
 * @param address the sandbox's address, on an interface with MTU {@code innerMtu}
 * @param endpoints the overlay addresses on each other node, by that node's data-path address
 * @param backends the addresses that are known to belong to tasks
 */
record Overlay(
    NetworkSpec spec,
    Namespace sandbox,
    String address,
    int innerMtu,
    Map<String, List<String>> endpoints,
    Set<String> backends) {
  /** The most overlays that are read of each kind, plain and encrypted. */
  private static final int MOST = 4;

  /** The ingress network comes first, as every node has it. */
  static List<Overlay> onNode(Docker docker) throws IOException {
    List<Namespace> mounted = Namespace.mounted();
    List<Network> networks = new ArrayList<>(docker.networks().list());
    networks.sort(
        Comparator.comparing((Network each) -> !each.isIngress()).thenComparing(Network::id));
    List<Overlay> found = new ArrayList<>();
    for (Network network : networks) {
      Channel channel = channelOf(network.spec());
      boolean isCovered =
          found.stream().anyMatch(each -> each.isIngress() && each.channel() == channel)
              || found.stream().filter(each -> each.channel() == channel).count() >= MOST;
      if (network.spec().isOverlay() && !isCovered) {
        read(docker, network, mounted).ifPresent(found::add);
      }
    }
    return found;
  }

  /** Docker names a namespace by the first twelve characters of a key with the network's ID. */
  private static Optional<Overlay> read(Docker docker, Network network, List<Namespace> mounted)
      throws IOException {
    String id = network.id();
    List<Namespace> tunnels =
        named(mounted, name -> name.matches("\\d+-\\w+") && id.startsWith(name.split("-", 2)[1]));
    Optional<Inspections.Detail> detail =
        tunnels.isEmpty() ? Optional.empty() : new Inspections(docker).network(id);
    String address = "";
    for (Endpoint endpoint : detail.map(each -> each.network().endpoints()).orElse(List.of())) {
      if (endpoint.isIngressSandbox() || endpoint.isLoadBalancer()) {
        address = endpoint.ipv4().split("/", -1)[0];
      }
    }
    if (address.isEmpty()) {
      return Optional.empty();
    }
    String key = network.isIngress() ? "ingress_sbox" : "lb_" + id;
    for (Namespace sandbox : named(mounted, name -> name.length() >= 12 && key.startsWith(name))) {
      int mtu = mtuOf(sandbox, address);
      if (mtu > 0) {
        Set<String> tasks = new HashSet<>();
        detail.orElseThrow().backends().forEach(backend -> tasks.add(backend.address()));
        Map<String, List<String>> remote = tunnels.get(0).enter(Tunnels::remoteEndpoints);
        return Optional.of(
            new Overlay(network.spec(), sandbox, address, mtu, byNode(remote), tasks));
      }
    }
    return Optional.empty();
  }

  private static List<Namespace> named(List<Namespace> mounted, Predicate<String> test) {
    return mounted.stream().filter(namespace -> test.test(namespace.name())).toList();
  }

  /**
   * Returns the MTU of the interface with this address, or 0 if the namespace has none. Another
   * daemon's namespace may have the same name.
   */
  static int mtuOf(Namespace namespace, String address) throws IOException {
    return namespace.enter(
        () -> {
          Optional<NetworkInterface> link = Sockets.linkWith(address);
          return link.isPresent() ? link.get().getMTU() : 0;
        });
  }

  private static Map<String, List<String>> byNode(Map<String, List<String>> remote) {
    Map<String, List<String>> sorted = new TreeMap<>();
    remote.forEach(
        (node, addresses) ->
            sorted.put(Subnet.address(node).orElse(node), addresses.stream().sorted().toList()));
    return sorted;
  }

  /**
   * Lists the node's addresses that are not backends. Its sandbox is among them, but so is any task
   * that is starting, unhealthy or stopping.
   */
  List<String> possibleSandboxesOf(String node) {
    return endpoints.getOrDefault(node, List.of()).stream()
        .filter(each -> !backends.contains(each))
        .toList();
  }

  private static Channel channelOf(NetworkSpec spec) {
    return spec.options().containsKey(NetworkSpec.ENCRYPTED) ? Channel.ESP : Channel.OVERLAY;
  }

  Channel channel() {
    return channelOf(spec);
  }

  boolean isIngress() {
    return spec.ingress();
  }

  /** Docker creates an encrypted overlay even if the kernel has no ESP to carry its traffic. */
  boolean canBeTested() {
    return channel() != Channel.ESP || endpoints.isEmpty() || Tunnels.hasIpsec();
  }

  /** What the tunnel adds to each packet. */
  int overhead() {
    return spec.mtu() - innerMtu;
  }
}
