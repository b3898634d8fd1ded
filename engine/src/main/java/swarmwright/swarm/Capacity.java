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

/** What the tasks leave free of each node: its resources, and its ports. */
public final class Capacity {
  private final ClusterState cluster;

  /** The service of each task that a node has, by the node's ID. */
  private final Map<String, List<Service>> tenants = new HashMap<>();

  public Capacity(ClusterState cluster) {
    this.cluster = cluster;
  }

  /** Whether other services' tasks can keep one of this service off a node. */
  public static boolean matters(ServiceSpec spec) {
    return !spec.reservations().isEmpty() || Placement.holdsHostPort(spec);
  }

  private List<Service> tenantsOf(Node node) {
    return tenants.computeIfAbsent(
        node.id(),
        id ->
            new ArrayList<>(
                cluster.tasksOn(id).stream()
                    .filter(task -> !task.hasNoRoom())
                    .flatMap(task -> cluster.service(task.serviceId()).stream())
                    .toList()));
  }

  private static Resources free(Node node, List<Service> tenants) {
    Resources free = node.resources();
    for (Service tenant : tenants) {
      free = free.plus(tenant.spec().reservations(), -1);
    }
    return free;
  }

  private static boolean fits(Service service, Node node, List<Service> tenants) {
    ServiceSpec spec = service.spec();
    return Placement.allows(spec, node)
        && (spec.maxReplicasPerNode() == 0
            || tenants.stream().filter(service::equals).count() < spec.maxReplicasPerNode())
        && free(node, tenants).covers(spec.reservations())
        && tenants.stream()
            .flatMap(tenant -> tenant.spec().hostPorts().stream())
            .noneMatch(taken -> spec.hostPorts().stream().anyMatch(taken::clashesWith));
  }

  /**
   * Whether new tasks of the service find room beside its old ones.
   *
   * @param spec the service's, with any hold
   * @param surge what all the new tasks that start meanwhile reserve, which may come to one node
   */
  public boolean hasRoomBeside(Service service, ServiceSpec spec, Resources surge) {
    Resources wanted = surge.ofKindsIn(spec.reservations());
    return spec.isGlobal()
        ? nodesOf(service).allMatch(node -> free(node, tenantsOf(node)).covers(wanted))
        : cluster.nodes().stream()
            .filter(node -> node.takesTasks() && Placement.allows(spec, node))
            .anyMatch(node -> free(node, tenantsOf(node)).covers(wanted));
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
        after.tenantsOf(drained).stream()
            .filter(each -> matters(each.spec()) && !each.spec().isGlobal() && !each.spec().isJob())
            .toList();
    List<Service> left = new ArrayList<>();
    for (Service service : moving) {
      // As the scheduler would choose.
      Optional<Node> target =
          cluster.nodesBut(drained.id()).stream()
              .filter(node -> node.takesTasks() && fits(service, node, after.tenantsOf(node)))
              .min(
                  Comparator.comparingLong(
                          (Node node) ->
                              after.tenantsOf(node).stream().filter(service::equals).count())
                      .thenComparingInt(node -> after.tenantsOf(node).size()));
      target.ifPresentOrElse(node -> after.tenantsOf(node).add(service), () -> left.add(service));
    }
    return left;
  }

  /** Whether a drain of the node leaves the service with no task, for want of room elsewhere. */
  public static boolean isDownWith(Service service, Node node, ClusterState cluster) {
    return matters(service.spec())
        && crowdedOut(cluster, node).stream().filter(service::equals).count()
            >= Math.max(1, Tasks.running(cluster.tasksOf(service)));
  }

  /** The other services whose waiting tasks would take the room that these leave as they stop. */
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
    List<Service> staying = new ArrayList<>(tenantsOf(node));
    staying.removeIf(each -> !each.equals(rival) && holders.contains(each));
    return !fits(rival, node, tenantsOf(node)) && fits(rival, node, staying);
  }
}
