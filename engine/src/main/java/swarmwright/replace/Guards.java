package swarmwright.replace;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import swarmwright.address.Claim;
import swarmwright.address.IngressDemand;
import swarmwright.address.Subnet;
import swarmwright.docker.Network;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Node;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.node.AddressGuard;
import swarmwright.node.LocalNetwork;
import swarmwright.node.NodeCode;
import swarmwright.node.NodeReport;
import swarmwright.node.Placement;
import swarmwright.plan.Obstacles;
import swarmwright.plan.Words;
import swarmwright.protocol.Spelling;

/** Everything that would make a replacement fail half way, found before it starts. */
record Guards(Snapshot swarm, Replacement work, Obstacles obstacles, Consumer<String> warn) {
  private static final Pattern NAME =
      Pattern.compile("(?=.{1,63}$)[a-zA-Z0-9]([\\w-]*[a-zA-Z0-9])?");

  /** For a node that only lacks the mesh, nothing else matters. */
  void checkRepair() {
    checkReports();
    for (NodeReport report : swarm.reports().values()) {
      if (report.hasJoined(swarm.networkId())
          && report.gwbridge().filter(LocalNetwork::hasIngressSandbox).isEmpty()) {
        obstacles.add(
            ReplaceCode.BROKEN_GWBRIDGE,
            "On "
                + report.hostname()
                + ", "
                + Network.GWBRIDGE
                + " is missing or has lost the ingress sandbox. Only a daemon restart helps: run"
                + " swarm_gwbridge there");
      }
    }
  }

  void checkReplacement() {
    checkReports();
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

  void checkTarget(List<Claim> reserved) {
    work.target()
        .ifPresent(
            wanted -> {
              AddressGuard.checkSettings(wanted, obstacles);
              checkIdentity(wanted);
              List<Claim> inUse = new ArrayList<>();
              swarm
                  .others()
                  .forEach(
                      other ->
                          other
                              .spec()
                              .subnets()
                              .forEach(
                                  subnet ->
                                      inUse.add(NodeReport.overlayClaim(other.name(), subnet))));
              swarm
                  .reports()
                  .values()
                  .forEach(
                      report ->
                          inUse.addAll(
                              report.claims(network -> work.subject().is(network.spec()))));
              for (Node node : swarm.nodes()) {
                Subnet.around(node.address())
                    .filter(Subnet::isRoutable)
                    .ifPresent(
                        address ->
                            inUse.add(
                                new Claim(
                                    address,
                                    "the address " + node.address() + " of " + node.name())));
              }
              AddressGuard.checkOverlap(wanted, work.origin(), inUse, reserved, obstacles, warn);
              IngressDemand demand = demand();
              AddressGuard.checkRoom(wanted, demand.total(), demand.arithmetic(), obstacles);
            });
  }

  private IngressDemand demand() {
    int tasks =
        work.services().stream()
            .mapToInt(saved -> Math.max(saved.replicas(), saved.running()))
            .sum();
    return new IngressDemand(
        work.subject().isIngress() ? swarm.nodes().size() : Math.min(tasks, swarm.nodes().size()),
        work.services().size(),
        tasks);
  }

  private void checkIdentity(NetworkSpec wanted) {
    if (!NAME.matcher(wanted.name()).matches() || wanted.name().equals("default")) {
      obstacles.add(
          NodeCode.INVALID_SETTING,
          Spelling.quote(wanted.name())
              + " cannot name a swarm network. Use up to 63 letters, digits, - and _");
    }
    swarm.reports().values().stream()
        .filter(
            report ->
                report.networks().stream()
                    .anyMatch(
                        network ->
                            network.spec().name().equals(wanted.name())
                                && !work.subject().is(network.spec())))
        .forEach(
            report ->
                obstacles.add(
                    NodeCode.INVALID_SETTING,
                    "Another network is named " + wanted.name() + " on " + report.hostname()));
    for (String id : vxlanIds(wanted)) {
      if (!id.matches("\\d{1,8}") || Integer.parseInt(id) >= 1 << 24) {
        obstacles.add(NodeCode.INVALID_SETTING, Spelling.quote(id) + " is not a VXLAN ID");
      }
      swarm.others().stream()
          .filter(other -> vxlanIds(other.spec()).contains(id))
          .forEach(
              other ->
                  obstacles.add(
                      NodeCode.INVALID_SETTING,
                      "The network " + other.name() + " has VXLAN ID " + id));
    }
  }

  private static List<String> vxlanIds(NetworkSpec spec) {
    return Stream.ofNullable(spec.options().get(NetworkSpec.VXLAN_IDS))
        .flatMap(ids -> Stream.of(ids.split(",", -1)))
        .toList();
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
