package swarmwright.network;

import static swarmwright.protocol.ErrorCode.INVALID_SETTING;
import static swarmwright.protocol.ErrorCode.NOT_ALLOCATED;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import swarmwright.address.Demand;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Pool;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Suggestions;
import swarmwright.protocol.Words;
import swarmwright.services.NetworkChange;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NodeState;
import swarmwright.swarm.Observation;

/** What a swarm would accept and then fail on, in a network that its nodes or services rely on. */
public final class SwarmNetworkGuards {
  private SwarmNetworkGuards() {}

  static void checkTarget(NetworkChange change, Observation observed, Obstacles obstacles) {
    NetworkSpec wanted = change.first().transition().to().orElseThrow();
    obstacles.addIf(
        !wanted.hasSwarmName() || wanted.name().equals("default"),
        INVALID_SETTING,
        Suggestions.quote(wanted.name())
            + " cannot name a swarm network. Use up to 63 letters, digits, - and _");
    obstacles.addIf(
        wanted.ingress() && (wanted.enableIpv6() || wanted.pools().stream().anyMatch(Pool::isIpv6)),
        INVALID_SETTING,
        "The routing mesh is IPv4 only");

    for (String id : vxlanIds(wanted)) {
      obstacles.addIf(
          !id.matches("\\d{1,8}") || Integer.parseInt(id) >= 1 << 24,
          INVALID_SETTING,
          Suggestions.quote(id) + " is not a VXLAN ID");
      for (Network other : observed.cluster().map(ClusterState::networks).orElse(List.of())) {
        if (!change.first().network().is(other.spec()) && vxlanIds(other.spec()).contains(id)) {
          obstacles.add(INVALID_SETTING, "The network " + other.name() + " has VXLAN ID " + id);
        }
      }
    }
    int nodes = observed.cluster().map(cluster -> cluster.nodes().size()).orElse(1);
    int tasks =
        change.services().stream()
            .mapToInt(saved -> Math.max(saved.replicas(), saved.running()))
            .sum();
    AddressGuards.checkRoom(
        wanted,
        Demand.ofOverlay(
            wanted.ingress() ? nodes : Math.min(tasks, nodes),
            change.services().size(),
            tasks + change.first().after().size()),
        obstacles);
  }

  /**
   * An unallocated overlay hides its subnet, and takes it as soon as it is free. If that is the old
   * network's subnet, an undo could not recreate the old network.
   */
  public static void checkWayBack(
      NetworkChange change, ClusterState cluster, Set<String> going, Obstacles obstacles) {
    List<String> waiting =
        cluster.networks().stream()
            .filter(network -> !network.isAllocated() && !going.contains(network.id()))
            .map(Network::name)
            .toList();
    boolean freesSubnet =
        change.transitions().stream()
            .filter(transition -> transition.removes() && transition.to().isPresent())
            .flatMap(transition -> transition.from().stream())
            .anyMatch(old -> old.isSwarmScoped() && !old.pools().isEmpty());
    obstacles.addIf(
        freesSubnet && !waiting.isEmpty(),
        NOT_ALLOCATED,
        "The swarm never allocated "
            + Words.named("network", waiting)
            + ", which may take this one's subnet as soon as it is free. Remove each first");
  }

  /** A node's own network would hide one of the swarm's with its name. */
  static void checkName(NetworkChange change, Observation observed, Obstacles obstacles) {
    String name = change.first().transition().to().orElseThrow().name();
    for (NodeState node : observed.nodes().values()) {
      if (node.networks().stream()
          .anyMatch(
              other ->
                  other.spec().name().equals(name)
                      && !other.id().equals(change.first().transition().oldId())
                      && !(other.spec().isSwarmScoped()
                          && change.first().network().is(other.spec())))) {
        obstacles.add(
            INVALID_SETTING, "Another network is named " + name + " on " + node.hostname());
      }
    }
  }

  private static List<String> vxlanIds(NetworkSpec spec) {
    return Stream.ofNullable(spec.options().get(NetworkSpec.VXLAN_IDS))
        .flatMap(ids -> Stream.of(ids.split(",", -1)))
        .toList();
  }
}
