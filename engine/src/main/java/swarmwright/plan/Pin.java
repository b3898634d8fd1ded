package swarmwright.plan;

import java.util.List;
import java.util.stream.Stream;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;

/**
 * Placement that holds a service's tasks on the nodes with their data or image while they restart.
 * Neither setting nor lifting it restarts a task.
 *
 * @param constraints those that are added
 * @param limit tasks per node meanwhile, in place of {@code ownLimit}; 0 for none
 * @param homes how many nodes have its data
 */
public record Pin(
    String serviceId,
    String service,
    List<String> constraints,
    int limit,
    int ownLimit,
    int homes) {
  public ServiceSpec setOn(ServiceSpec spec) {
    ServiceSpec held =
        spec.withConstraints(
            Stream.concat(spec.constraints().stream(), constraints.stream()).distinct().toList());
    return limit == ownLimit ? held : held.withMaxReplicasPerNode(limit);
  }

  /**
   * An empty Placement stays, even if there was none: up to Docker 28, taking it from under a task
   * crashes the leader.
   */
  public ServiceSpec liftFrom(ServiceSpec spec) {
    ServiceSpec free =
        spec.withoutLabel(KeptHold.LABEL)
            .withConstraints(
                spec.constraints().stream().filter(rule -> !constraints.contains(rule)).toList());
    return limit != ownLimit && spec.maxReplicasPerNode() == limit
        ? free.withMaxReplicasPerNode(ownLimit)
        : free;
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
