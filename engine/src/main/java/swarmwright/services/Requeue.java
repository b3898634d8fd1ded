package swarmwright.services;

import java.util.List;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.swarm.Placement;

/**
 * Hands a service's waiting tasks to the scheduler again.
 *
 * <p>Swarm's scheduler forgets a task that it cannot place once the task's service has been
 * updated, even if only in a label. But a change of constraints replaces every task that has no
 * node, and no other. So the waiting tasks are first replaced under {@link ServiceSpec#ANY_NODE},
 * and the service's very last update takes that constraint away again.
 */
public final class Requeue {

  private Requeue() {}

  /** False if an update of the service is under way, whose tasks would all stop at once too. */
  public static boolean canBegin(Service service, List<Task> tasks, List<Node> nodes) {
    ServiceSpec spec = service.spec();
    List<String> allowed =
        nodes.stream().filter(node -> Placement.allows(spec, node)).map(Node::id).toList();
    return tasks.stream()
        .filter(task -> task.isWanted() && !task.nodeId().isEmpty())
        .allMatch(task -> task.workload() == spec.workload() && allowed.contains(task.nodeId()));
  }

  public static ServiceSpec begin(ServiceSpec spec) {
    return allAtOnce(spec.withConstraint(ServiceSpec.ANY_NODE));
  }

  /** Every task that the update outdates is replaced at once, until {@link #restorePolicy}. */
  public static ServiceSpec allAtOnce(ServiceSpec spec) {
    return spec.keeping(ServiceSpec.Kept.UPDATE_POLICY)
        .withUpdatePolicy(RollingRestart.ALL_AT_ONCE);
  }

  public static boolean hasBegun(ServiceSpec spec) {
    return spec.constraints().contains(ServiceSpec.ANY_NODE);
  }

  /** A policy that somebody else has set meanwhile stays. */
  public static ServiceSpec restorePolicy(ServiceSpec spec) {
    return spec.updatePolicy().filter(RollingRestart::isOurs).isPresent()
        ? spec.restoring(ServiceSpec.Kept.UPDATE_POLICY)
        : spec.forgetting(ServiceSpec.Kept.UPDATE_POLICY);
  }

  public static ServiceSpec end(ServiceSpec spec) {
    return hasBegun(spec) ? spec.withoutConstraint(ServiceSpec.ANY_NODE) : spec;
  }
}
