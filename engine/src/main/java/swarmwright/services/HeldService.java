package swarmwright.services;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.docker.UpdateState;
import swarmwright.swarm.Placement;
import swarmwright.swarm.Tasks;

/**
 * A snapshot of a service that a run holds on its nodes.
 *
 * @param ranBefore how many tasks it ran
 */
public record HeldService(Service service, PlacementHold hold, List<Task> tasks, int ranBefore) {
  public String id() {
    return service.id();
  }

  public String name() {
    return service.name();
  }

  public ServiceSpec spec() {
    return service.spec();
  }

  public boolean isHeld() {
    return hold.isSetOn(spec());
  }

  public boolean isHome() {
    return hold.isHome(spec(), tasks, ranBefore);
  }

  public ServiceSpec lifted(ServiceSpec spec) {
    return hold.liftFrom(spec, tasks);
  }

  public List<String> nodesToRenew() {
    return hold.nodesOfItsTasks(spec(), tasks);
  }

  public List<Task> unplaced() {
    return tasks.stream().filter(task -> task.isWanted() && task.nodeId().isEmpty()).toList();
  }

  public long tasksOn(Set<String> nodeIds) {
    return tasks.stream()
        .filter(task -> task.isWanted() && nodeIds.contains(task.nodeId()))
        .count();
  }

  /** The IDs of the nodes that take tasks, and that the hold allows. */
  public Set<String> allowedAmong(List<Node> nodes) {
    ServiceSpec held = hold.setOn(PlacementGate.open(spec()));
    return nodes.stream()
        .filter(node -> node.takesTasks() && Placement.allows(held, node))
        .map(Node::id)
        .collect(Collectors.toSet());
  }

  /**
   * Whether so many tasks, spread over these nodes, keep to the hold's limit even while it is
   * lifted.
   */
  public boolean fits(long count, Set<String> nodeIds) {
    return !nodeIds.isEmpty()
        && (hold.limit() == hold.ownLimit() || count <= (long) hold.limit() * nodeIds.size());
  }

  /**
   * A rolling restart over several nodes would keep all other nodes paused until it ends. With
   * placement preferences, Docker might not give a task to each node that has data.
   */
  public boolean restartsInOneRound() {
    int busy = Tasks.homes(tasks).size();
    return hold.homes() <= 1 ? busy <= 1 : busy == 0 && !spec().hasPreferences();
  }

  /**
   * How many tasks must yet be placed before the hold can be set again. A task with data counts
   * until its predecessor is gone, and none counts once a failure has paused the update.
   */
  public int tasksToPlace() {
    if (service.updateState() == UpdateState.PAUSED) {
      return 0;
    }
    List<Task> current = wanted(true);
    long placed = current.stream().filter(task -> !task.nodeId().isEmpty()).count();
    long tried =
        current.stream().filter(task -> !task.nodeId().isEmpty() || task.hasNoRoom()).count();
    int replicas = spec().replicas();
    return (int)
        Math.max(
            Math.max(replicas - tried, Math.min(ranBefore, replicas) - placed),
            hold.homes() > 0 ? wanted(false).size() : 0);
  }

  /**
   * Whether it is behind a {@link PlacementGate}, and one of its tasks has yet to stop on the node
   * that the gate rules out.
   */
  public boolean isEvicting() {
    return PlacementGate.isClosed(spec())
        && tasks.stream()
            .anyMatch(
                task ->
                    task.isLive()
                        && !task.isWanted()
                        && spec().constraints().contains("node.id!=" + task.nodeId()));
  }

  /**
   * The spec with the hold set again and no gate. Empty if it is so already, or if a task still
   * runs beside its successor: any update would stop that task at once.
   */
  public Optional<ServiceSpec> heldAgain() {
    boolean overlaps =
        tasksToPlace() == 0
            && !wanted(false).isEmpty()
            && service.updateState() != UpdateState.PAUSED;
    if (!PlacementGate.isClosed(spec()) && (isHeld() || overlaps)) {
      return Optional.empty();
    }
    ServiceSpec held = hold.setOn(PlacementGate.open(spec()));
    return Optional.of(
        unplaced().isEmpty() ? Requeue.restorePolicy(held) : Requeue.allAtOnce(held));
  }

  /** The wanted tasks that run what the spec says now, or the others. */
  private List<Task> wanted(boolean areCurrent) {
    int workload = spec().workload();
    return tasks.stream()
        .filter(task -> task.isWanted() && (task.workload() == workload) == areCurrent)
        .toList();
  }
}
