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
 * Keeps tasks on the nodes that they are tied to. Swarm would start a task on any node, and give it
 * an empty volume or folder there.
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
   * Empty if its tasks are not tied, or have nowhere else to go. A node that {@code getsNewId}
   * cannot be named, so the others are ruled out instead.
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

  /** Whether a task of the service must wait for this node, if that is drained. */
  public static boolean isDownWith(Service service, Node node, ClusterState cluster) {
    ServiceSpec held =
        hold(service, cluster, false)
            .map(hold -> hold.setOn(service.spec()))
            .orElse(service.spec());
    return homes(service, cluster).containsKey(node.id())
        || Placement.room(held, cluster.nodesBut(node.id())) == 0
        || Capacity.isDownWith(service, node, cluster);
  }

  /** The part that lifts the holds which earlier runs have left, where the tasks are back. */
  public static Optional<PlannedChange> lifting(ClusterState cluster, Obstacles obstacles) {
    List<Service> back = new ArrayList<>();
    for (Service service : cluster.services()) {
      KeptHold.of(service)
          .ifPresent(
              kept -> {
                // The mark is left by a run that was killed while it lifted the hold.
                if (kept.canBeLifted(service, cluster.tasksOf(service)) || service.isMarked()) {
                  back.add(service);
                } else {
                  obstacles.warn(
                      "Service "
                          + service.name()
                          + " is still held on its nodes by an earlier run, because its tasks do"
                          + " not all run. The next run lifts that once they do.");
                }
              });
    }
    List<String> names = back.stream().map(Service::name).toList();
    return back.isEmpty()
        ? Optional.empty()
        : Optional.of(
            PlannedChange.of(
                new Change.Housekeeping("lift the hold on " + Words.some("service", names)),
                List.of(
                    Step.onManager(
                            new LiftHolds(back.stream().map(Service::id).toList()),
                            "Lift the hold that an earlier run left on "
                                + Words.some("service", names)
                                + ", and restart on its own node each task that started under it")
                        .interrupting(names))));
  }
}
