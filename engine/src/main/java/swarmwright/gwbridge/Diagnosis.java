package swarmwright.gwbridge;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.node.LocalNetwork;
import swarmwright.node.NodeReport;

/**
 * What is wrong with a node, if anything. It is pure.
 *
 * @param ingressId the cluster's ingress network; empty if it has none
 */
record Diagnosis(NodeReport node, Optional<String> ingressId) {
  enum Reason {
    SETTINGS,
    FORCED,
    MISSING,
    BROKEN,
    GHOST,
    UNFINISHED
  }

  private static final Map<String, String> DOCKERS_OWN =
      Map.of(
          "com.docker.network.bridge.name", Network.GWBRIDGE,
          "com.docker.network.bridge.enable_icc", "false",
          "com.docker.network.bridge.enable_ip_masquerade", "true");

  /** The bridge that Docker would make. */
  static final NetworkSpec DEFAULT =
      withDockersOwn(NetworkSpec.blank(Network.GWBRIDGE, "bridge", false));

  static NetworkSpec withDockersOwn(NetworkSpec bridge) {
    Map<String, String> options = new TreeMap<>(DOCKERS_OWN);
    options.putAll(bridge.options());
    return bridge.with(bridge.name(), bridge.pools(), options, bridge.labels());
  }

  Optional<NetworkSpec> bridge() {
    return node.gwbridge().map(LocalNetwork::spec);
  }

  Set<Reason> reasons(NetworkSpec wanted, boolean force) {
    Set<Reason> reasons = faults();
    if (bridge().isEmpty()) {
      // A member that has not needed its bridge yet is healthy without one.
      if (node.id().isEmpty() || !wanted.equals(DEFAULT) || reasons.contains(Reason.BROKEN)) {
        reasons.add(Reason.MISSING);
      }
    } else if (!bridge().get().equals(wanted)) {
      reasons.add(Reason.SETTINGS);
    } else if (force) {
      reasons.add(Reason.FORCED);
    }
    return reasons;
  }

  /** What only a restart or a rejoin cures. */
  Set<Reason> faults() {
    Set<Reason> faults = EnumSet.noneOf(Reason.class);
    if (node.bridgeFaultUnder(ingressId).isPresent()) {
      faults.add(Reason.BROKEN);
    }
    if (!node.ghosts(ingressId).isEmpty()) {
      faults.add(Reason.GHOST);
    }
    return faults;
  }

  List<Endpoint> endpoints() {
    return node.gwbridge().map(LocalNetwork::endpoints).orElse(List.of());
  }

  /** Why the node does not serve as it should, if it does not. */
  Optional<String> meshFault() {
    return ingressId.isPresent()
        ? node.meshFault(ingressId.get())
        : node.ghosts(ingressId).stream()
            .findFirst()
            .map(ghost -> node.hostname() + " still holds a deleted ingress network")
            .or(node::deviceFault);
  }
}
