package swarmwright.nodes;

import static swarmwright.protocol.ErrorCode.JOB_ATTACHED;
import static swarmwright.protocol.ErrorCode.LOCAL_DATA;
import static swarmwright.protocol.ErrorCode.NODE_NOT_READY;
import static swarmwright.protocol.ErrorCode.NOWHERE_TO_RUN;
import static swarmwright.protocol.ErrorCode.QUORUM_AT_RISK;
import static swarmwright.protocol.ErrorCode.SERVICE_PINNED;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import swarmwright.docker.Availability;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.ServiceSpec;
import swarmwright.docker.Task;
import swarmwright.network.NodeGuards;
import swarmwright.network.ServiceGuards;
import swarmwright.nodes.NodeStep.DrainNode;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Step;
import swarmwright.protocol.Words;
import swarmwright.services.Drain;
import swarmwright.services.HoldPlanner;
import swarmwright.services.PlacementHold;
import swarmwright.services.UpdateGuards;
import swarmwright.swarm.Capacity;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Placement;
import swarmwright.swarm.Tasks;

/** Plans a drain: saves what must be restored afterwards, and finds the obstacles. */
public final class DrainGuards {
  /** {@code patience} is how long a wait may go without progress. */
  public record Rules(boolean rejoins, boolean allowsDowntime, Duration patience) {}

  private DrainGuards() {}

  public static Step step(ClusterState cluster, String nodeId, String description) {
    return Step.onManager(new DrainNode(), description)
        .interrupting(cluster.servicesOn(nodeId).stream().map(Service::name).toList());
  }

  static List<String> servicesWithNoOtherNode(ClusterState cluster, String nodeId) {
    List<Node> others = cluster.nodesBut(nodeId);
    Node node = cluster.node(nodeId).orElseThrow();
    return cluster.servicesOn(nodeId).stream()
        .filter(
            service ->
                Placement.room(service.spec(), others) == 0
                    || Capacity.isDownWith(service, node, cluster))
        .map(Service::name)
        .toList();
  }

  /** The drain of a node that is to come back. */
  public static Drain forRebuild(
      ClusterState cluster, Node node, Rules rules, Obstacles obstacles) {
    boolean rejoins = rules.rejoins();
    obstacles.addIf(!node.isReady(), NODE_NOT_READY, "The managers see it as " + node.state());
    NodeGuards.checkQuorum(cluster.nodes(), node.id(), rejoins, QUORUM_AT_RISK, obstacles);
    List<String> named =
        cluster.services().stream()
            .filter(service -> Placement.isPinnedTo(service.spec(), node.id()))
            .map(Service::name)
            .toList();
    obstacles.addIf(
        rejoins && !named.isEmpty(),
        SERVICE_PINNED,
        "A rejoin gives it a new ID, and its present one is in a constraint of "
            + Words.named("service", named)
            + ". Use strategy: restart");

    List<Service> displaced = cluster.servicesOn(node.id());
    List<String> bound =
        displaced.stream()
            .filter(
                service ->
                    service.spec().isGlobal() || HoldPlanner.isDownWith(service, node, cluster))
            .map(Service::name)
            .toList();
    obstacles.addIf(
        !bound.isEmpty() && node.spec().availability() == Availability.PAUSE,
        displaced.stream().allMatch(service -> HoldPlanner.homes(service, cluster).isEmpty())
            ? NOWHERE_TO_RUN
            : LOCAL_DATA,
        "It is paused, so "
            + Words.named("service", bound)
            + " could not come back to it. Make it active first");
    checkJobs(cluster, node, obstacles);
    if (!Capacity.crowdedOut(cluster, node).isEmpty()
        || displaced.stream()
            .anyMatch(each -> bound.contains(each.name()) && Capacity.matters(each.spec()))) {
      ServiceGuards.checkRivals(displaced, List.of(node), cluster, obstacles);
    }

    Map<String, Integer> running = new TreeMap<>();
    List<PlacementHold> holds = new ArrayList<>();
    List<Service> heldServices = new ArrayList<>();
    for (Service service : displaced) {
      List<Task> tasks = cluster.tasksOf(service);
      Optional<PlacementHold> hold = HoldPlanner.hold(service, cluster, rejoins);
      if (hold.isPresent()) {
        holds.add(hold.get());
        heldServices.add(service);
      }
      UpdateGuards.checkGrace(service, rules.patience(), obstacles);
      if (!service.spec().isJob()) {
        ServiceGuards.checkStart(service, rules.patience(), obstacles);
        running.put(service.id(), Tasks.running(tasks));
        // A node with a new ID gets new tasks of the global services.
        if (!(rejoins && service.spec().isGlobal())) {
          checkRestart(cluster, service, node, obstacles);
        }
      }
    }
    // Setting a hold is a service update, so the checks for updates apply.
    heldServices.stream()
        .filter(Service::isMidUpdate)
        .forEach(service -> UpdateGuards.refuseMidUpdate(service, obstacles));
    UpdateGuards.warnOfRollbacks(
        heldServices.stream().filter(service -> !service.isMarked()).toList(), obstacles);
    return new Drain(node.id(), node.spec(), running, holds, rules.allowsDowntime());
  }

  /** Continues an unfinished drain. If the node is not drained yet, it may have gained tasks. */
  public static Drain resumed(
      Drain begun, ClusterState cluster, String nodeId, Rules rules, Obstacles obstacles) {
    Optional<Node> node =
        cluster
            .node(nodeId)
            .filter(found -> found.isReady() && found.spec().availability() != Availability.DRAIN);
    if (node.isEmpty()) {
      NodeGuards.checkQuorum(cluster.nodes(), nodeId, rules.rejoins(), QUORUM_AT_RISK, obstacles);
      return begun;
    }
    boolean allowsDowntime = rules.allowsDowntime() || begun.allowsDowntime();
    Rules combined = new Rules(rules.rejoins(), allowsDowntime, rules.patience());
    Drain now = forRebuild(cluster, node.get(), combined, obstacles);
    List<String> held =
        cluster.services().stream().filter(Service::isMarked).map(Service::id).toList();
    Map<String, Integer> running = new TreeMap<>(now.running());
    running.putAll(begun.running());
    List<PlacementHold> holds =
        Stream.concat(
                begun.holds().stream().filter(hold -> held.contains(hold.serviceId())),
                now.holds().stream().filter(hold -> !held.contains(hold.serviceId())))
            .toList();
    return new Drain(begun.nodeId(), begun.spec(), running, holds, now.allowsDowntime());
  }

  /** Swarm replaces a drained task as it would a failed one. */
  static void checkRestart(ClusterState cluster, Service service, Node node, Obstacles obstacles) {
    ServiceSpec spec = service.spec();
    boolean isSpent =
        spec.maxRestarts() > 0
            && cluster.tasksOf(service).stream()
                .anyMatch(
                    task ->
                        task.nodeId().equals(node.id()) && task.restarts() >= spec.maxRestarts());
    obstacles.addIf(
        isSpent || spec.restartCondition() == ServiceSpec.RestartCondition.NONE,
        NOWHERE_TO_RUN,
        "Service "
            + service.name()
            + (isSpent ? " has used up its max_attempts" : " has the restart condition none")
            + ", so its task would not come back after the drain. "
            + (isSpent ? "Raise that limit" : "Let it end, or change that"));
  }

  /** A replicated job's task is left to end, and the drain waits for it. */
  private static void checkJobs(ClusterState cluster, Node node, Obstacles obstacles) {
    for (Service job : cluster.globalJobs()) {
      obstacles.addIf(
          cluster.tasksOf(job).stream().anyMatch(task -> task.nodeId().equals(node.id())),
          JOB_ATTACHED,
          "The job " + job.name() + " runs there, and a drain would cut it short. Let it end");
    }
  }
}
