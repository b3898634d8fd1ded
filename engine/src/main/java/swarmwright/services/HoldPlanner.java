package swarmwright.services;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.plan.Change;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.protocol.Words;
import swarmwright.swarm.Capacity;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NodeAffinity;
import swarmwright.swarm.Placement;
import swarmwright.swarm.Tasks;

/**
 * Keeps tasks on the nodes that have their data or image. Swarm would otherwise start a task on any
 * node, with an empty volume or folder.
 */
public final class HoldPlanner {
  private HoldPlanner() {}

  /** How many tasks each node has, if the service has data there. */
  public static Map<String, Long> homes(Service service, ClusterState cluster) {
    return cluster.affinityOf(service).kind() == NodeAffinity.Kind.DATA
        ? Tasks.homes(cluster.tasksOf(service))
        : Map.of();
  }

  /** The nodes that its tasks must stay among; empty if any will do. */
  public static Set<String> allowed(NodeAffinity affinity, Map<String, Long> homes) {
    return homes.isEmpty() ? affinity.nodeIds() : homes.keySet();
  }

  /**
   * Returns empty if the tasks may run anywhere, or have no other node anyway. If a node {@code
   * getsNewId}, the hold excludes the other nodes instead of naming that one.
   */
  public static Optional<PlacementHold> hold(
      Service service, ClusterState cluster, boolean getsNewId) {
    Optional<PlacementHold> kept = KeptHold.of(service).map(KeptHold::hold);
    if (kept.isPresent()) {
      return kept;
    }
    ServiceSpec spec = service.spec();
    Map<String, Long> homes = homes(service, cluster);
    Set<String> allowed = allowed(cluster.affinityOf(service), homes);
    if (allowed.isEmpty()) {
      return Optional.empty();
    }
    List<String> elsewhere =
        cluster.nodes().stream()
            .filter(node -> !allowed.contains(node.id()) && Placement.allows(spec, node))
            .map(node -> "node.id!=" + node.id())
            .toList();
    if (homes.size() < 2 && elsewhere.isEmpty()) {
      return Optional.empty();
    }
    List<String> rules =
        allowed.size() == 1 && !getsNewId
            ? allowed.stream().map(id -> "node.id==" + id).toList()
            : elsewhere;
    int limit =
        homes.size() < 2 ? spec.maxReplicasPerNode() : Collections.max(homes.values()).intValue();
    return Optional.of(
        new PlacementHold(
            service.id(),
            service.name(),
            rules,
            limit,
            spec.maxReplicasPerNode(),
            homes.size(),
            !spec.hasPlacement()));
  }

  /** The service's spec as it is during a drain. */
  public static ServiceSpec heldSpec(Service service, ClusterState cluster) {
    return hold(service, cluster, false)
        .map(hold -> hold.setOn(service.spec()))
        .orElse(service.spec());
  }

  /** Whether a task of the service must wait for this node, if that is drained. */
  public static boolean isDownWith(Service service, Node node, ClusterState cluster) {

    return homes(service, cluster).containsKey(node.id())
        || Placement.room(heldSpec(service, cluster), cluster.nodesBut(node.id())) == 0
        || Capacity.isDownWith(service, node, cluster);
  }

  /** The change that lifts the holds left by earlier runs, for services whose tasks run again. */
  public static Optional<PlannedChange> lifting(ClusterState cluster, Obstacles obstacles) {
    List<Service> back = new ArrayList<>();
    for (Service service : cluster.services()) {
      Optional<KeptHold> kept = KeptHold.of(service);
      if (kept.isEmpty()) {
        continue;
      }
      // The mark is left by a run that was killed while it lifted the hold.
      if (kept.get().canBeLifted(service, cluster.tasksOf(service)) || service.isMarked()) {
        back.add(service);
      } else {
        obstacles.warn(
            "Service "
                + service.name()
                + " is still held on its nodes by an earlier run, because its tasks do"
                + " not all run. The next run lifts that once they do.");
      }
    }
    if (back.isEmpty()) {
      return Optional.empty();
    }
    List<String> names = back.stream().map(Service::name).toList();
    String services = Words.some("service", names);
    Step lift =
        Step.onManager(
            new LiftHolds(back.stream().map(Service::id).toList()),
            "Lift the hold that an earlier run left on "
                + services
                + ", and restart on its own node each task that started under it");
    Change change = new Change.Housekeeping("lift the hold on " + services);
    return Optional.of(PlannedChange.of(change, List.of(lift.interrupting(names))));
  }
}
