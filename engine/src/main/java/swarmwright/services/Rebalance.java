package swarmwright.services;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.UpdatePolicy;
import swarmwright.plan.Change;
import swarmwright.plan.Obstacles;
import swarmwright.plan.PlannedChange;
import swarmwright.plan.Step;
import swarmwright.protocol.Words;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.NodeAffinity;
import swarmwright.swarm.Tasks;

/**
 * Services are restarted so that nodes which a drain has emptied get tasks again. Swarm never moves
 * a running task by itself.
 *
 * @param running the services that may be restarted, by ID, with how many tasks each runs
 */
public record Rebalance(Map<String, Integer> running) implements Change {
  /**
   * Empty if no service can be restarted without an outage, or without parting a task from its
   * node.
   */
  public static Optional<PlannedChange> plan(ClusterState cluster, Obstacles obstacles) {
    List<Service> free =
        cluster.services().stream().filter(service -> canRestart(service, cluster)).toList();
    if (free.isEmpty()) {
      return Optional.empty();
    }
    UpdateGuards.warnOfRollbacks(free, obstacles);
    Map<String, Integer> running = new TreeMap<>();
    free.forEach(service -> running.put(service.id(), Tasks.running(cluster.tasksOf(service))));
    List<String> names = free.stream().map(Service::name).toList();
    Step step =
        Step.onManager(
            new SpreadTasks(),
            "Restart the tasks of "
                + Words.some("service", names)
                + " in turn, where that spreads them better");
    return Optional.of(PlannedChange.of(new Rebalance(running), List.of(step.interrupting(names))));
  }

  private static boolean canRestart(Service service, ClusterState cluster) {
    ServiceSpec spec = service.spec();
    long atOnce = spec.updatePolicy().map(UpdatePolicy::parallelism).orElse(1L);
    return atOnce > 0
        && atOnce < spec.replicas()
        && Tasks.running(cluster.tasksOf(service)) == spec.replicas()
        && cluster.affinityOf(service).kind() == NodeAffinity.Kind.NONE;
  }

  @Override
  public String summary() {
    return "spread the tasks again";
  }

  @Override
  public boolean takesLock() {
    return true;
  }
}
