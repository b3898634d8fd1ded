package swarmwright.swarm;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import swarmwright.address.Claim;
import swarmwright.address.Subnet;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.platform.Route;

/** Collects the address ranges that networks, routes and nodes use. */
public final class Claims {
  private Claims() {}

  /**
   * Returns a network's ranges, which for a swarm network apply on every node. A config-only
   * network has none. A subnet such as 0.0.0.0/24 is skipped, because Docker replaces it.
   */
  public static List<Claim> of(NetworkSpec network, String node, String hostname) {
    Claim.Kind kind =
        switch (network.driver()) {
          case "bridge" -> Claim.Kind.BRIDGE;
          case "overlay" -> Claim.Kind.OVERLAY;
          default -> Claim.Kind.OTHER_NETWORK;
        };
    String nodeKey = network.isSwarmScoped() ? "" : node;
    String nodeName = network.isSwarmScoped() ? "" : hostname;
    List<Claim> claims = new ArrayList<>();
    for (Pool pool : network.pools()) {
      Subnet subnet = Subnet.around(pool.subnet()).orElse(null);
      if (subnet == null || subnet.isUnspecified() || network.configOnly()) {
        continue;
      }
      boolean hasRange = kind == Claim.Kind.OVERLAY && !pool.ipRange().isEmpty();
      claims.add(
          network.isPlaceholder()
              ? Claim.reserved(subnet)
              : new Claim(subnet, kind, network.name(), nodeKey, nodeName, hasRange));
    }
    return claims;
  }

  /** Returns a node's routes, except those of its Docker bridges. */
  public static List<Claim> ofRoutes(NodeState node) {
    Set<String> bridgeRoutes = new HashSet<>();
    for (NetworkCopy network : node.networks()) {
      network.spec().subnets().forEach(subnet -> bridgeRoutes.add(subnet + " " + network.device()));
    }
    List<Claim> claims = new ArrayList<>();
    for (Route route : node.routes()) {
      Subnet subnet = Subnet.around(route.destination()).orElse(null);
      if (subnet != null && !bridgeRoutes.contains(subnet + " " + route.device())) {
        claims.add(
            new Claim(
                subnet, Claim.Kind.ROUTE, route.device(), node.key(), node.hostname(), false));
      }
    }
    return claims;
  }

  /** Every node must reach every other, so a node's address counts on all of them. */
  public static List<Claim> ofAddress(String address, String hostname) {
    return Subnet.around(address)
        .filter(Subnet::isRoutable)
        .map(subnet -> new Claim(subnet, Claim.Kind.NODE_ADDRESS, hostname, "", "", false))
        .stream()
        .toList();
  }

  /** Every range that the swarm and its nodes use now. */
  public static Set<Claim> in(Observation observation) {
    Set<Claim> claims = new LinkedHashSet<>();
    if (observation.cluster().isPresent()) {
      ClusterState cluster = observation.cluster().get();
      cluster.networks().forEach(network -> claims.addAll(of(network.spec(), "", "")));
      cluster.nodes().forEach(node -> claims.addAll(ofAddress(node.address(), node.name())));
    }
    for (NodeState node : observation.nodes().values()) {
      // A node's copy of a swarm network is a duplicate, or a ghost, which is checked elsewhere.
      node.networks().stream()
          .filter(network -> observation.cluster().isEmpty() || !network.spec().isSwarmScoped())
          .forEach(network -> claims.addAll(of(network.spec(), node.key(), node.hostname())));
      claims.addAll(ofRoutes(node));
      claims.addAll(ofAddress(node.address(), node.hostname()));
    }
    return claims;
  }
}
