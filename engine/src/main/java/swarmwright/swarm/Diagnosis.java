package swarmwright.swarm;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import swarmwright.docker.Endpoint;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.SwarmState;

/**
 * Finds what is wrong with a node's docker_gwbridge, if anything.
 *
 * @param ingressId the cluster's ingress network; empty if it has none
 */
public record Diagnosis(NodeState node, Optional<String> ingressId) {
  /** Why a node needs work. */
  public enum Reason {
    SETTINGS,
    FORCED,
    MISSING,
    BROKEN,
    GHOST,
    UNFINISHED
  }

  private static final Map<String, String> DEFAULT_OPTIONS =
      Map.of(
          "com.docker.network.bridge.name", Network.GWBRIDGE,
          "com.docker.network.bridge.enable_icc", "false",
          "com.docker.network.bridge.enable_ip_masquerade", "true");

  /** The bridge that Docker would make. */
  public static final NetworkSpec DEFAULT =
      withDockersOwn(NetworkSpec.blank(Network.GWBRIDGE, "bridge", false));

  public static NetworkSpec withDockersOwn(NetworkSpec bridge) {
    Map<String, String> options = new TreeMap<>(DEFAULT_OPTIONS);
    options.putAll(bridge.options());
    return bridge.with(bridge.name(), bridge.pools(), options, bridge.labels());
  }

  public Optional<NetworkSpec> bridge() {
    return node.gwbridge().map(NetworkCopy::spec);
  }

  public Set<Reason> reasons(NetworkSpec wanted, boolean isMet, boolean force) {
    Set<Reason> reasons = faults();
    if (bridge().isEmpty()) {
      // A member that has not needed its bridge yet is healthy without one.
      if (node.id().isEmpty()
          || !withDockersOwn(wanted).pools().isEmpty()
          || !withDockersOwn(wanted).options().equals(DEFAULT_OPTIONS)
          || reasons.contains(Reason.BROKEN)) {
        reasons.add(Reason.MISSING);
      }
    } else if (!isMet || force) {
      reasons.add(isMet ? Reason.FORCED : Reason.SETTINGS);
    }
    return reasons;
  }

  /** Returns the faults that only a daemon restart or a rejoin fixes. */
  public Set<Reason> faults() {
    Set<Reason> faults = EnumSet.noneOf(Reason.class);
    node.bridgeFault(ingressId).ifPresent(fault -> faults.add(Reason.BROKEN));
    node.ghosts(ingressId).forEach(ghost -> faults.add(Reason.GHOST));
    return faults;
  }

  public List<Endpoint> endpoints() {
    return node.gwbridge().map(NetworkCopy::endpoints).orElse(List.of());
  }

  /** Whether the node is an active member and its routing mesh has no fault. */
  public boolean serves() {
    return node.state() == SwarmState.ACTIVE && node.meshFault(ingressId).isEmpty();
  }
}
