package swarmwright.services;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.swarm.Tasks;

/**
 * The tasks of a service that no node can take, while others run. A rolling update would halt at
 * the first of them, so the service does without them meanwhile. Journals store it.
 *
 * <p>A replicated service is scaled down, which removes the tasks without a node first. A global
 * service is kept off their nodes by constraints.
 *
 * @param replicas how many a replicated service asks for
 * @param placed how many of those have a node
 * @param nodeIds the nodes on which the tasks of a global service wait
 */
public record WaitingTasks(int replicas, int placed, List<String> nodeIds) {
  /** A service with no running task needs none of this, since it is updated all at once. */
  public static Optional<WaitingTasks> of(ServiceSpec spec, List<Task> tasks) {
    List<Task> waiting = tasks.stream().filter(Task::hasNoRoom).toList();
    if (waiting.isEmpty() || Tasks.running(tasks) == 0) {
      return Optional.empty();
    }
    return Optional.of(
        spec.isGlobal()
            ? new WaitingTasks(0, 0, waiting.stream().map(Task::nodeId).sorted().toList())
            : new WaitingTasks(
                spec.replicas(),
                Math.max(Tasks.running(tasks), spec.replicas() - waiting.size()),
                List.of()));
  }

  /** A count of replicas that somebody else has set meanwhile stays. */
  ServiceSpec setAside(ServiceSpec spec) {
    ServiceSpec fewer =
        placed < replicas && spec.replicas() == replicas ? spec.withReplicas(placed) : spec;
    for (String rule : constraints()) {
      fewer = fewer.withConstraint(rule);
    }
    return fewer;
  }

  /**
   * Belongs in the service's last restart, so that its tasks get its own placement. Swarm then adds
   * the waiting tasks beside the update, which does not wait for them.
   */
  ServiceSpec allowNodes(ServiceSpec spec, boolean hadPlacement) {
    List<String> own = new ArrayList<>(spec.constraints());
    if (!own.removeAll(constraints())) {
      return spec;
    }
    return hadPlacement
        ? spec.withConstraints(own)
        : spec.withConstraints(own).withoutEmptyPlacement();
  }

  /** Must come after the last restart, or a waiting task could take the room of one that stops. */
  boolean needsScalingUp(ServiceSpec spec) {
    return placed < replicas && spec.replicas() == placed;
  }

  private List<String> constraints() {
    return nodeIds.stream().map(id -> "node.id!=" + id).toList();
  }
}
