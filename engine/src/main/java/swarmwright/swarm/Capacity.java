package swarmwright.swarm;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import swarmwright.docker.Node;
import swarmwright.docker.Resources;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;

/** Works out which resources and host ports are still free on each node. */
public final class Capacity {
  private final ClusterState cluster;

  /** The service of each task that a node has, by the node's ID. */
  private final Map<String, List<Service>> occupants = new HashMap<>();

  public Capacity(ClusterState cluster) {
    this.cluster = cluster;
  }

  /** Whether other services' tasks can keep one of this service off a node. */
  public static boolean matters(ServiceSpec spec) {
    return !spec.reservations().isEmpty() || Placement.holdsHostPort(spec);
  }

  private List<Service> occupantsOf(Node node) {
    return occupants.computeIfAbsent(
        node.id(),
        id ->
            new ArrayList<>(
                cluster.tasksOn(id).stream()
                    .filter(task -> !task.hasNoRoom())
                    .flatMap(task -> cluster.service(task.serviceId()).stream())
                    .toList()));
  }

  private static Resources free(Node node, List<Service> occupants) {
    Resources free = node.resources();
    for (Service occupant : occupants) {
      free = free.plus(occupant.spec().reservations(), -1);
    }
    return free;
  }

  private static boolean fits(Service service, Node node, List<Service> occupants) {
    ServiceSpec spec = service.spec();
    return Placement.allows(spec, node)
        && (spec.maxReplicasPerNode() == 0
            || occupants.stream().filter(service::equals).count() < spec.maxReplicasPerNode())
        && free(node, occupants).covers(spec.reservations())
        && occupants.stream()
            .flatMap(occupant -> occupant.spec().hostPorts().stream())
            .noneMatch(taken -> spec.hostPorts().stream().anyMatch(taken::clashesWith));
  }

  /**
   * Whether new tasks of the service find room beside its old ones.
   *
   * @param spec the service's spec, including any hold
   * @param surge the total reservations of the new tasks that start together, which may all land on
   *     one node
   */
  public boolean hasRoomBeside(Service service, ServiceSpec spec, Resources surge) {
    Resources wanted = surge.ofKindsIn(spec.reservations());
    return spec.isGlobal()
        ? nodesOf(service).allMatch(node -> free(node, occupantsOf(node)).covers(wanted))
        : cluster.nodes().stream()
            .filter(node -> node.takesTasks() && Placement.allows(spec, node))
            .anyMatch(node -> free(node, occupantsOf(node)).covers(wanted));
  }

  private Stream<Node> nodesOf(Service service) {
    return cluster.tasksOf(service).stream()
        .filter(Task::isRunning)
        .flatMap(task -> cluster.node(task.nodeId()).stream())
        .distinct();
  }

  /** The services with a task on the node that no other node has room for. */
  public static List<Service> crowdedOut(ClusterState cluster, Node drained) {
    Capacity after = new Capacity(cluster);
    List<Service> moving =
        after.occupantsOf(drained).stream()
            .filter(each -> matters(each.spec()) && !each.spec().isGlobal() && !each.spec().isJob())
            .toList();
    List<Service> left = new ArrayList<>();
    for (Service service : moving) {
      // Like the scheduler, prefer the node with the fewest tasks of the service, then of all.
      Optional<Node> target =
          cluster.nodesBut(drained.id()).stream()
              .filter(node -> node.takesTasks() && fits(service, node, after.occupantsOf(node)))
              .min(
                  Comparator.comparingLong(
                          (Node node) ->
                              after.occupantsOf(node).stream().filter(service::equals).count())
                      .thenComparingInt(node -> after.occupantsOf(node).size()));
      target.ifPresentOrElse(node -> after.occupantsOf(node).add(service), () -> left.add(service));
    }
    return left;
  }

  /** Whether a drain of the node leaves the service with no task, for want of room elsewhere. */
  public static boolean isDownWith(Service service, Node node, ClusterState cluster) {
    return matters(service.spec())
        && crowdedOut(cluster, node).stream().filter(service::equals).count()
            >= Math.max(1, Tasks.running(cluster.tasksOf(service)));
  }

  /** Lists the services whose pending tasks would take the room that {@code stopping} frees. */
  public List<Service> rivalsOf(Collection<Service> stopping, List<Node> nodes) {
    List<Service> holders = stopping.stream().filter(each -> matters(each.spec())).toList();
    return holders.isEmpty()
        ? List.of()
        : cluster.services().stream()
            .filter(each -> cluster.tasksOf(each).stream().anyMatch(Task::isCrowdedOut))
            .filter(
                rival ->
                    nodes.stream()
                        .filter(Node::takesTasks)
                        .anyMatch(node -> gainsRoom(rival, node, holders)))
            .toList();
  }

  private boolean gainsRoom(Service rival, Node node, List<Service> holders) {
    List<Service> staying = new ArrayList<>(occupantsOf(node));
    staying.removeIf(each -> !each.equals(rival) && holders.contains(each));
    return !fits(rival, node, occupantsOf(node)) && fits(rival, node, staying);
  }
}
