package swarmwright.services;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.docker.TaskState;

/**
 * Placement that holds a service's tasks on the nodes with their data or image while they restart.
 * Neither setting nor lifting it restarts a task.
 *
 * @param constraints those that are added
 * @param limit tasks per node meanwhile, in place of {@code ownLimit}; 0 for none
 * @param homes how many nodes have its data
 * @param addsPlacement whether the service had no Placement at all
 */
public record PlacementHold(
    String serviceId,
    String service,
    List<String> constraints,
    int limit,
    int ownLimit,
    int homes,
    boolean addsPlacement) {
  public ServiceSpec setOn(ServiceSpec spec) {
    ServiceSpec held =
        spec.withConstraints(
            Stream.concat(spec.constraints().stream(), constraints.stream()).distinct().toList());
    return limit == ownLimit ? held : held.withMaxReplicasPerNode(limit);
  }

  /** The same hold, which may be lifted though no task is back with its data. */
  public PlacementHold withoutHomes() {
    return new PlacementHold(serviceId, service, constraints, limit, ownLimit, 0, addsPlacement);
  }

  /**
   * For a rolling restart. The tasks are later restarted a node at a time, which would take the
   * service down if they had come together on one.
   *
   * @param tasksByNode how many each node has now
   */
  public PlacementHold keepingApart(Collection<Long> tasksByNode) {
    return homes > 0 || tasksByNode.size() < 2
        ? this
        : new PlacementHold(
            serviceId,
            service,
            constraints,
            Collections.max(tasksByNode).intValue(),
            ownLimit,
            homes,
            addsPlacement);
  }

  /** False if the service's own placement is as narrow already. */
  public boolean narrows() {
    return !constraints.isEmpty() || limit != ownLimit;
  }

  public boolean isSetOn(ServiceSpec spec) {
    return spec.constraints().containsAll(constraints)
        && (limit == ownLimit || spec.maxReplicasPerNode() == limit);
  }

  /** The spec with the service's own placement. {@code tasks} must have been read just now. */
  public ServiceSpec liftFrom(ServiceSpec spec, List<Task> tasks) {
    ServiceSpec free =
        spec.withConstraints(
            spec.constraints().stream().filter(rule -> !constraints.contains(rule)).toList());
    if (limit != ownLimit && spec.maxReplicasPerNode() == limit) {
      free = free.withMaxReplicasPerNode(ownLimit);
    }
    return addsPlacement && !keepsAPlacement(spec, tasks) ? free.withoutEmptyPlacement() : free;
  }

  /**
   * Up to Docker 28, the leader crashes if a service loses its Placement and keeps a task that has
   * one.
   */
  private static boolean keepsAPlacement(ServiceSpec spec, List<Task> tasks) {
    Set<Integer> filled =
        tasks.stream().filter(Task::isWanted).map(Task::slot).collect(Collectors.toSet());
    int workload = spec.workload();
    return tasks.stream()
        .filter(
            task ->
                task.isWanted()
                    || !(filled.contains(task.slot()) || task.desiredState() == TaskState.REMOVE))
        .anyMatch(
            task ->
                !task.nodeId().isEmpty() && task.workload() == workload && task.placement() != 0);
  }

  /**
   * The nodes whose tasks were created under it, and so would ignore a change of the service's
   * ports.
   */
  public List<String> nodesOfItsTasks(ServiceSpec spec, List<Task> tasks) {
    int held = setOn(spec).placement();
    return tasks.stream()
        .filter(task -> task.isWanted() && !task.nodeId().isEmpty())
        .filter(task -> narrows() && task.placement() == held)
        .map(Task::nodeId)
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * Whether lifting it moves no task: each node with data has been given one again, and as many run
   * as before. One that is failing or has yet to be replaced could still go anywhere.
   */
  public boolean isHome(ServiceSpec spec, List<Task> tasks, int ranBefore) {
    long nodes =
        tasks.stream()
            .filter(task -> task.isLive() && task.isWanted() && !task.nodeId().isEmpty())
            .map(Task::nodeId)
            .distinct()
            .count();
    int workload = spec.workload();
    long back =
        tasks.stream().filter(task -> task.isRunning() && task.workload() == workload).count();
    return nodes >= Math.min(homes, spec.replicas())
        && back >= Math.min(ranBefore, spec.replicas());
  }
}
