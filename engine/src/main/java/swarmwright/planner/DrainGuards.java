package swarmwright.planner;

import static swarmwright.protocol.ErrorCode.LOCAL_DATA;
import static swarmwright.protocol.ErrorCode.NODE_NOT_READY;
import static swarmwright.protocol.ErrorCode.NOWHERE_TO_RUN;
import static swarmwright.protocol.ErrorCode.QUORUM_AT_RISK;
import static swarmwright.protocol.ErrorCode.SERVICE_PINNED;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import swarmwright.cluster.ClusterState;
import swarmwright.cluster.Placement;
import swarmwright.cluster.Tasks;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.plan.Act.DrainNode;
import swarmwright.plan.Drain;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Pin;
import swarmwright.plan.Rebuild;
import swarmwright.plan.Step;
import swarmwright.protocol.Words;

/** What a drain must keep of a node, and what stands in its way. */
public final class DrainGuards {
  private DrainGuards() {}

  static Step step(ClusterState cluster, String nodeId, String description) {
    return Step.onManager(new DrainNode(), description)
        .interrupting(cluster.servicesOn(nodeId).stream().map(Service::name).toList());
  }

  static List<String> homeless(ClusterState cluster, String nodeId) {
    List<Node> others = cluster.nodesBut(nodeId);
    return cluster.servicesOn(nodeId).stream()
        .filter(service -> Placement.room(service.spec(), others) == 0)
        .map(Service::name)
        .toList();
  }

  static List<String> withDataOn(ClusterState cluster, String nodeId) {

    return cluster.servicesOn(nodeId).stream()
        .filter(service -> LocalData.homes(service, cluster.tasksOf(service)).containsKey(nodeId))
        .map(Service::name)
        .toList();
  }

  /** The drain of a node that is to come back. */
  static Drain forRebuild(
      ClusterState cluster,
      Node node,
      Rebuild.Method method,
      boolean allowsDowntime,
      Obstacles obstacles) {
    boolean rejoins = method == Rebuild.Method.REJOIN;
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

    List<String> withData = withDataOn(cluster, node.id());
    List<String> down =
        Stream.concat(homeless(cluster, node.id()).stream(), withData.stream()).distinct().toList();
    String downtime =
        "No other node can run "
            + Words.named("service", down)
            + " while "
            + node.name()
            + " is drained"
            + (withData.isEmpty()
                ? "."
                : ": the data of " + Words.list(withData) + " is in a local volume there.");
    if (!down.isEmpty() && (allowsDowntime || cluster.nodes().size() == 1)) {
      obstacles.warn(downtime);
    } else {
      obstacles.addIf(
          !down.isEmpty(), NOWHERE_TO_RUN, downtime + " Set allow_downtime: true to accept that");
    }
    obstacles.addIf(
        !withData.isEmpty() && node.spec().availability().equals("pause"),
        LOCAL_DATA,
        "It is paused, so "
            + Words.named("service", withData)
            + " could not come back to its volume. Make it active first");

    Map<String, Integer> running = new TreeMap<>();
    List<Pin> pins = new ArrayList<>();
    for (Service service : cluster.servicesOn(node.id())) {
      List<Task> tasks = cluster.tasksOf(service);
      LocalData.check(service, tasks, cluster.nodes(), obstacles);
      LocalData.pin(service, tasks, cluster.nodes(), rejoins).ifPresent(pins::add);
      if (!service.spec().isJob()) {
        running.put(service.id(), Tasks.running(tasks));
        obstacles.addIf(
            service.spec().restartCondition().equals("none") && !service.spec().isGlobal(),
            NOWHERE_TO_RUN,
            "Service "
                + service.name()
                + " has the restart condition none, so its task would not come back after the"
                + " drain. Let it end, or change that");
      }
    }
    return new Drain(node.id(), node.spec(), running, pins, allowsDowntime);
  }
}
