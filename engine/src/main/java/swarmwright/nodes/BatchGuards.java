package swarmwright.nodes;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.Availability;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.services.HoldPlanner;
import swarmwright.swarm.Capacity;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NodeAffinity;
import swarmwright.swarm.Placement;
import swarmwright.swarm.Tasks;

/**
 * Decides whether a node may be drained while others already are, at no greater cost to any service
 * than if it went alone.
 */
public final class BatchGuards {
  private BatchGuards() {}

  public static boolean canJoin(ClusterState cluster, String nodeId) {
    Optional<Node> node = cluster.node(nodeId);
    return node.isPresent()
        && cluster.servicesOn(nodeId).stream()
            .allMatch(service -> canSpare(service, node.get(), cluster));
  }

  /**
   * While other nodes' tasks are moving, each service that lacks some must keep more than half of
   * its replicas, and must be free to run anywhere. Otherwise the scheduler's choices so far decide
   * whether it has room.
   */
  public static boolean canOverlap(ClusterState cluster, String nodeId) {
    for (Service service : cluster.servicesOn(nodeId)) {
      ServiceSpec spec = service.spec();
      List<Task> serving =
          cluster.tasksOf(service).stream()
              .filter(
                  task ->
                      task.isRunning()
                          && cluster
                              .node(task.nodeId())
                              .filter(node -> node.spec().availability() != Availability.DRAIN)
                              .isPresent())
              .toList();
      long elsewhere = serving.stream().filter(task -> !task.nodeId().equals(nodeId)).count();
      boolean isFree =
          spec.maxReplicasPerNode() == 0
              && cluster.affinityOf(service).kind() == NodeAffinity.Kind.NONE;
      if (Capacity.matters(spec)
          || (serving.size() < spec.replicas() && !(isFree && 2 * elsewhere > spec.replicas()))) {
        return false;
      }
    }
    return true;
  }

  private static boolean canSpare(Service service, Node node, ClusterState cluster) {
    if (service.isMarked()) {
      // Another node's drain holds it, and one service has only one hold.
      return false;
    }
    ServiceSpec held = HoldPlanner.heldSpec(service, cluster);
    List<Node> allowed =
        cluster.nodes().stream().filter(each -> Placement.allows(held, each)).toList();
    long drained =
        allowed.stream().filter(each -> each.spec().availability() == Availability.DRAIN).count();
    List<Task> tasks = cluster.tasksOf(service);
    long elsewhere =
        tasks.stream().filter(task -> task.isRunning() && !task.nodeId().equals(node.id())).count();
    if (service.spec().isGlobal()) {
      // Its tasks may be a cluster of their own, which needs its majority.
      return drained == 0 || 2 * elsewhere > allowed.size();
    }
    boolean canMove =
        !HoldPlanner.isDownWith(service, node, cluster)
            && Placement.room(held, cluster.nodesBut(node.id())) >= Tasks.running(tasks);
    return drained == 0 || canMove;
  }
}
