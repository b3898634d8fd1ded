package swarmwright.replace;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import swarmwright.docker.Network;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.node.NodeCode;
import swarmwright.node.NodeReport;
import swarmwright.node.Placement;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Words;

/** The nodes and services that would make a replacement fail half way, found before it starts. */
record Guards(Snapshot swarm, Replacement work, Obstacles obstacles, Consumer<String> warn) {

  /** For a node that only lacks the mesh, nothing else matters. */
  void checkRepair() {
    checkReports();
    if (work.subject().isIngress() && swarm.network().isPresent()) {
      checkBridges(report -> report.bridgeFaultUnder(swarm.network().map(Network::id)));
    }
  }

  private void checkBridges(Function<NodeReport, Optional<String>> fault) {
    swarm.reports().values().stream()
        .flatMap(report -> fault.apply(report).stream())
        .forEach(
            why ->
                obstacles.add(
                    ReplaceCode.BROKEN_GWBRIDGE,
                    "Node " + why + ". Only a daemon restart helps: run swarm_gwbridge there"));
  }

  void checkReplacement() {
    checkReports();
    // A new ingress network brings a new endpoint and, if need be, a new bridge, but no interface.
    checkBridges(
        report ->
            work.subject().isIngress() && work.target().isPresent()
                ? report.deviceFault()
                : Optional.empty());
    swarm.nodes().stream()
        .filter(node -> !node.isReady())
        .forEach(
            node ->
                obstacles.add(
                    NodeCode.NODE_NOT_READY,
                    "Node "
                        + node.name()
                        + " ("
                        + node.id()
                        + ") is "
                        + node.state()
                        + ". Bring it back, or remove its record with swarm_prune"));
    checkServices(swarm.users(work.subject()));
    swarm.tasks().stream()
        .filter(task -> task.serviceId().isEmpty() && task.isOn(swarm.networkId()))
        .forEach(
            task ->
                obstacles.add(
                    ReplaceCode.NETWORK_IN_USE,
                    "The standalone container "
                        + task.containerId()
                        + " on "
                        + Tasks.nodeName(task, swarm.nodes())
                        + " is attached. Disconnect it first"));
  }

  private void checkReports() {
    List<String> haunted = new ArrayList<>();
    for (NodeReport report : swarm.reports().values()) {
      if (swarm.nodes().stream().noneMatch(node -> node.id().equals(report.id()))) {
        obstacles.add(
            NodeCode.FOREIGN_NODE,
            report.hostname()
                + " is not a member of this swarm (its swarm state is \""
                + report.state()
                + "\")");
      } else if (work.subject().isIngress()
          && !report.ghosts(swarm.network().map(Network::id)).isEmpty()) {
        haunted.add(report.hostname());
      }
    }
    if (!haunted.isEmpty()) {
      obstacles.add(
          NodeCode.GHOST_INGRESS,
          "A deleted ingress network lives on in the daemon of "
              + Words.list(haunted)
              + ". Only a daemon restart clears it: run swarm_gwbridge there, or the role"
              + " swarm_network, one node at a time");
    }
  }

  private void checkServices(List<Service> users) {
    boolean ingress = work.subject().isIngress();
    if (!users.isEmpty() && (work.strategy() == Strategy.REFUSE || work.target().isEmpty())) {
      obstacles.add(
          ReplaceCode.NETWORK_IN_USE,
          "It is used by "
              + Words.named("service", users.stream().map(Service::name).toList())
              + (ingress ? " to publish ports. " : ". ")
              + (work.target().isEmpty()
                  ? "Take them off it first"
                  : "Set strategy: stop to stop and start them once, or strategy: rolling to keep"
                      + " them running"));
    }
    Map<String, List<Task>> tasks = swarm.tasksByService();
    for (Service service : users) {
      if (service.spec().isJob()) {
        obstacles.add(
            ReplaceCode.JOB_ATTACHED,
            "The job "
                + service.name()
                + (ingress ? " publishes a port" : " is attached")
                + ", and any update would run it again. Remove it first");
      } else if (service.isMidUpdate()) {
        obstacles.add(
            ReplaceCode.UPDATE_IN_PROGRESS,
            "An update of service "
                + service.name()
                + " is in progress ("
                + service.updateState()
                + "). Let it end, or roll it back");
      } else {
        checkPlacement(
            service,
            tasks.getOrDefault(service.id(), List.of()).stream().filter(Task::isRunning).toList());
      }
      if (service.spec().ports().stream()
          .anyMatch(port -> !port.usesIngress() && port.published() == 0)) {
        warn.accept(
            "Service "
                + service.name()
                + " has a host-mode port without a number. Docker picks a new one whenever a task"
                + " starts.");
      }
    }
  }

  /** A task that runs on a paused node, or against a constraint, would not be started again. */
  private void checkPlacement(Service service, List<Task> running) {
    int room = Placement.room(service.spec(), swarm.nodes());
    if (running.size() > room) {
      List<String> paused =
          swarm.nodes().stream()
              .filter(
                  node ->
                      !node.takesTasks()
                          && running.stream().anyMatch(task -> task.nodeId().equals(node.id())))
              .map(Node::name)
              .toList();
      obstacles.add(
          NodeCode.NOWHERE_TO_RUN,
          "Service "
              + service.name()
              + " runs "
              + running.size()
              + " tasks, and only "
              + room
              + " could start again. "
              + (paused.isEmpty()
                  ? "Check its constraints"
                  : "Make " + Words.named("node", paused) + " active, or drain"));
    }
  }
}
