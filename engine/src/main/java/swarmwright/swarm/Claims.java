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

/** Reads from networks, routes and nodes which ranges they use. */
public final class Claims {
  private Claims() {}

  /**
   * A swarm network's claims are the same whichever {@code node} shows it. A config-only network
   * has none, and Docker replaces a subnet such as 0.0.0.0/24.
   */
  public static List<Claim> of(NetworkSpec network, String node, String hostname) {
    Claim.Kind kind =
        switch (network.driver()) {
          case "bridge" -> Claim.Kind.BRIDGE;
          case "overlay" -> Claim.Kind.OVERLAY;
          default -> Claim.Kind.OTHER_NETWORK;
        };
    boolean everywhere = network.isSwarmScoped();
    List<Claim> claims = new ArrayList<>();
    for (Pool pool : network.pools()) {
      Subnet.around(pool.subnet())
          .filter(subnet -> !network.configOnly() && !subnet.isUnspecified())
          .ifPresent(
              subnet ->
                  claims.add(
                      network.isPlaceholder()
                          ? Claim.reserved(subnet)
                          : new Claim(
                              subnet,
                              kind,
                              network.name(),
                              everywhere ? "" : node,
                              everywhere ? "" : hostname,
                              kind == Claim.Kind.OVERLAY && !pool.ipRange().isEmpty())));
    }
    return claims;
  }

  /** A node's routes, but for those of its own bridges. */
  public static List<Claim> ofRoutes(NodeState node) {
    Set<String> own = new HashSet<>();
    node.networks()
        .forEach(
            network ->
                network
                    .spec()
                    .subnets()
                    .forEach(subnet -> own.add(subnet + " " + network.device())));
    List<Claim> claims = new ArrayList<>();
    for (Route route : node.routes()) {
      Subnet.around(route.destination())
          .filter(subnet -> !own.contains(subnet + " " + route.device()))
          .ifPresent(
              subnet ->
                  claims.add(
                      new Claim(
                          subnet,
                          Claim.Kind.ROUTE,
                          route.device(),
                          node.key(),
                          node.hostname(),
                          false)));
    }
    return claims;
  }

  /** Every node must reach every other, so a node's address counts on all of them. */
  public static List<Claim> ofAddress(String address, String hostname) {
    return Subnet.around(address)
        .filter(Subnet::isRoutable)
        .map(own -> new Claim(own, Claim.Kind.NODE_ADDRESS, hostname, "", "", false))
        .stream()
        .toList();
  }

  /** Every range that the swarm and its nodes use now. */
  public static Set<Claim> in(Observation seen) {
    Set<Claim> claims = new LinkedHashSet<>();
    seen.cluster()
        .ifPresent(
            cluster -> {
              cluster.networks().forEach(network -> claims.addAll(of(network.spec(), "", "")));
              cluster
                  .nodes()
                  .forEach(node -> claims.addAll(ofAddress(node.address(), node.name())));
            });
    for (NodeState node : seen.nodes().values()) {
      // A node's copy of a swarm network is the cluster's, or a ghost, which has a guard of its
      // own.
      node.networks().stream()
          .filter(network -> seen.cluster().isEmpty() || !network.spec().isSwarmScoped())
          .forEach(network -> claims.addAll(of(network.spec(), node.key(), node.hostname())));
      claims.addAll(ofRoutes(node));
      claims.addAll(ofAddress(node.address(), node.hostname()));
    }
    return claims;
  }
}
