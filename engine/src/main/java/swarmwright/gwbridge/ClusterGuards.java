package swarmwright.gwbridge;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.node.NodeCode;
import swarmwright.node.Placement;
import swarmwright.node.Quorum;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Words;

/** The obstacles that can be seen from a manager. It is pure. */
record ClusterGuards(
    List<Node> nodes,
    List<Service> services,
    List<Task> tasks,
    Obstacles obstacles,
    Consumer<String> warn) {
  ClusterWork check(Node node, Method method, boolean allowDowntime) {
    if (!node.isReady()) {
      obstacles.add(NodeCode.NODE_NOT_READY, "The managers see it as " + node.state());
    }
    if (node.isManager()) {
      checkQuorum(node, method);
    }
    List<String> pinned =
        services.stream()
            .filter(service -> Placement.isPinnedTo(service.spec(), node.id()))
            .map(Service::name)
            .toList();
    if (method == Method.REJOIN && !pinned.isEmpty()) {
      obstacles.add(
          GwbridgeCode.SERVICE_PINNED,
          "A rejoin gives it a new ID, and its present one is in a constraint of "
              + Words.named("service", pinned)
              + ". Use strategy: restart");
    }
    Map<String, List<Task>> running =
        tasks.stream().filter(Task::isRunning).collect(Collectors.groupingBy(Task::serviceId));
    List<Service> displaced =
        services.stream()
            .filter(
                service ->
                    running.getOrDefault(service.id(), List.of()).stream()
                        .anyMatch(task -> task.nodeId().equals(node.id())))
            .toList();
    checkRoom(node, displaced, allowDowntime);
    Map<String, Integer> counts = new TreeMap<>();
    displaced.stream()
        .filter(service -> !service.spec().isJob())
        .forEach(
            service ->
                counts.put(service.id(), running.getOrDefault(service.id(), List.of()).size()));
    return new ClusterWork(method, node.id(), node.name(), node.spec(), counts);
  }

  private void checkQuorum(Node node, Method method) {
    Quorum quorum = Quorum.of(nodes);
    if (quorum.managers().size() == 1) {
      if (method == Method.REJOIN) {
        obstacles.add(
            GwbridgeCode.LAST_MANAGER,
            "It is the last manager, and leaving would erase the swarm. Use strategy: restart");
      } else {
        warn.accept(
            node.name()
                + " is the only manager, so the swarm cannot be managed while its daemon"
                + " restarts.");
      }
    } else if (!(method == Method.RESTART
        ? quorum.survivesOutageOf(node.id())
        : quorum.survivesDemotionOf(node.id()))) {
      obstacles.add(
          GwbridgeCode.QUORUM_AT_RISK,
          "The managers would lose quorum without it: "
              + quorum
              + ". Bring the others back, or add one");
    }
  }

  private void checkRoom(Node node, List<Service> displaced, boolean allowDowntime) {
    List<Node> others = nodes.stream().filter(other -> !other.id().equals(node.id())).toList();
    List<String> homeless =
        displaced.stream()
            .filter(service -> Placement.room(service.spec(), others) == 0)
            .map(Service::name)
            .toList();
    if (homeless.isEmpty()) {
      return;
    }
    String message =
        "No other node can run "
            + Words.named("service", homeless)
            + " while "
            + node.name()
            + " is drained.";
    if (allowDowntime || others.isEmpty()) {
      warn.accept(message);
    } else {
      obstacles.add(NodeCode.NOWHERE_TO_RUN, message + " Set allow_downtime: true to accept that");
    }
  }
}
