package swarmwright.detour;

import static swarmwright.protocol.ErrorCode.DETOUR_UNUSABLE;
import static swarmwright.protocol.ErrorCode.HOSTS_MISSING;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import swarmwright.address.AddressSpace;
import swarmwright.address.Claim;
import swarmwright.address.Demand;
import swarmwright.address.Subnet;
import swarmwright.docker.Network;
import swarmwright.docker.Node;
import swarmwright.docker.Port;
import swarmwright.docker.Service;
import swarmwright.docker.Task;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Words;
import swarmwright.services.Detour;
import swarmwright.services.NetworkChange;
import swarmwright.services.NodeChange;
import swarmwright.services.PortRedirect;
import swarmwright.services.SavedContainer;
import swarmwright.swarm.ClusterState;
import swarmwright.swarm.Observation;

/** Checks that a detour is possible, and warns of what it still interrupts. */
public final class DetourGuards {
  private DetourGuards() {}

  /**
   * A node that was left out would lose its ports, or go on sending them to a relay that is gone.
   */
  public static void checkReach(NetworkChange change, Observation observed, Obstacles obstacles) {
    List<String> lacking = new ArrayList<>();
    for (Node node : observed.cluster().map(ClusterState::nodes).orElse(List.of())) {
      if (node.isReady() && !observed.nodes().containsKey(node.id())) {
        lacking.add(node.name());
      }
    }
    obstacles.addIf(
        change.redirect().isPresent() && !lacking.isEmpty(),
        HOSTS_MISSING,
        "A detour must be set up on every node, and "
            + Words.list(lacking)
            + " cannot be reached from here. List every daemon in nodes, or use the role"
            + " swarm_network");
  }

  public static void checkRange(NetworkChange change, AddressSpace intended, Obstacles obstacles) {
    for (Detour.Transit transit : change.detour().map(Detour::transits).orElse(List.of())) {
      for (Subnet subnet : transit.network().subnets()) {
        for (Claim claim : intended.claims()) {
          if (claim.subnet().overlaps(subnet)) {
            obstacles.add(
                DETOUR_UNUSABLE,
                "The detour needs %s, which overlaps %s. Move that in a run of its own first"
                    .formatted(subnet, claim));
          }
        }
      }
    }
  }

  public static void check(
      NetworkChange change, List<Service> users, ClusterState cluster, Obstacles obstacles) {
    if (!DetourLayout.isAskedFor(change) || users.isEmpty()) {
      return;
    }
    obstacles.addIf(
        change.transitions().stream()
            .anyMatch(transition -> !transition.from().orElseThrow().isOverlay()),
        DETOUR_UNUSABLE,
        "Only an overlay can have a detour. Use strategy: rolling");
    Detour detour = change.detour().orElse(null);
    if (detour == null
        || detour.transits().stream().anyMatch(transit -> transit.network().pools().isEmpty())) {
      obstacles.add(
          DETOUR_UNUSABLE,
          "The detour's temporary overlays need a /16 that is free on every node and not reserved,"
              + " and must fit in it. Use strategy: rolling");
      return;
    }
    if (change.redirect().isPresent()) {
      checkNodes(cluster.nodes(), obstacles);
    }
    checkSpareAddresses(change, detour, cluster, obstacles);
    warnOfRestarts(change, detour, obstacles);
    warnOfHealth(users, obstacles);
    if (change.redirect().isPresent()) {
      obstacles.warn(
          "Long-lived connections end when their task or the relay stops, as in any deploy."
              + " Meanwhile a service sees connections come from an address of its overlay, not of"
              + " the ingress network.");
    }
    if (change.services().stream().anyMatch(saved -> !saved.attachments().isEmpty())) {
      obstacles.warn(
          "Each service's address changes twice. A client that keeps an address or a connection"
              + " must look the name up again, as after any deploy of a new service.");
      List<SavedContainer> containers =
          change.networks().stream().flatMap(replacement -> replacement.before().stream()).toList();
      if (!containers.isEmpty()) {
        obstacles.warn(
            "The detour does not carry the standalone "
                + Words.named("container", SavedContainer.names(containers))
                + ", which cannot reach the services until they are on the new network.");
      }
    }
  }

  /** A service joins its temporary overlay with new tasks that are on the old network too. */
  private static void checkSpareAddresses(
      NetworkChange change, Detour detour, ClusterState cluster, Obstacles obstacles) {
    for (Network old : cluster.networks()) {
      if (!change.oldIds().contains(old.id())) {
        continue;
      }
      List<Service> users = cluster.usersOf(old);
      List<Task> tasks =
          users.stream().flatMap(service -> cluster.tasksOf(service).stream()).toList();
      int nodes =
          old.isIngress()
              ? cluster.nodes().size()
              : (int) tasks.stream().map(Task::nodeId).distinct().count();
      long room =
          old.spec().subnets().stream()
              .filter(Subnet::isIpv4)
              .mapToLong(subnet -> subnet.size().longValue())
              .sum();
      obstacles.addIf(
          users.stream().anyMatch(service -> detour.restartsFourTimes(service.id()))
              && room < Demand.ofOverlay(nodes, users.size(), tasks.size()).total(),
          DETOUR_UNUSABLE,
          "Network "
              + old.spec().brief()
              + " has too few addresses to spare for the restart with which a detour begins. Use"
              + " strategy: rolling");
    }
  }

  private static void checkNodes(List<Node> nodes, Obstacles obstacles) {
    for (Node node : nodes) {
      obstacles.addIf(
          node.os().equals("windows")
              || !Subnet.around(node.reachedAt()).map(Subnet::isIpv4).orElse(true),
          DETOUR_UNUSABLE,
          "A detour needs Linux and an IPv4 address on each node, and "
              + node.name()
              + " lacks one of them");
    }
  }

  private static void warnOfRestarts(NetworkChange change, Detour detour, Obstacles obstacles) {
    List<String> twice = change.serviceNames(id -> !detour.restartsFourTimes(id));
    List<String> inHalves = change.serviceNames(detour::movesInHalves);
    List<String> fourTimes = change.serviceNames(detour::restartsFourTimes);
    if (!twice.isEmpty()) {
      obstacles.warn("Each task of " + Words.named("service", twice) + " is replaced twice.");
    }
    if (!inHalves.isEmpty()) {
      obstacles.warn(
          "While the nodes switch to the detour and back, only half of the tasks of "
              + Words.named("service", inHalves)
              + " serve the published ports.");
    }
    if (!fourTimes.isEmpty()) {
      obstacles.warn(
          "Each task of "
              + Words.named("service", fourTimes)
              + " is replaced four times, since it needs a temporary overlay.");
    }
  }

  private static void warnOfHealth(List<Service> services, Obstacles obstacles) {
    List<String> unchecked =
        services.stream()
            .filter(service -> !service.spec().hasHealthCheck())
            .map(Service::name)
            .toList();
    if (!unchecked.isEmpty()) {
      obstacles.warn(
          "There is no health check in the spec of "
              + Words.named("service", unchecked)
              + ". Unless the image has one, a new task gets requests before it listens.");
    }
  }

  /**
   * How the other nodes serve this node's published ports meanwhile. Empty unless there are such
   * ports and such nodes.
   */
  public static Optional<PortRedirect> keepPorts(
      NodeChange change, ClusterState cluster, Obstacles obstacles) {

    List<Port> ports = new ArrayList<>();
    List<Service> moved = new ArrayList<>();
    List<String> onlyHere = new ArrayList<>();
    for (Service service : cluster.services()) {
      List<Task> running = cluster.tasksOf(service).stream().filter(Task::isRunning).toList();
      if (running.isEmpty() || !service.spec().usesIngress()) {
        continue;
      }
      service.ports().stream().filter(Port::usesIngress).forEach(ports::add);
      long here = running.stream().filter(task -> task.nodeId().equals(change.currentId())).count();
      if (here > 0) {
        moved.add(service);
      }
      if (here == running.size()) {
        onlyHere.add(service.name());
      }
    }
    List<Node> peers = cluster.nodesBut(change.currentId()).stream().filter(Node::isReady).toList();
    if (ports.isEmpty()) {
      return Optional.empty();
    }
    if (peers.isEmpty()) {
      obstacles.warn(
          "No other node is ready, so the published ports of "
              + change.hostname()
              + " cannot be kept.");
      return Optional.empty();
    }
    checkNodes(cluster.nodes(), obstacles);
    if (!onlyHere.isEmpty()) {
      obstacles.warn(
          "Every task of "
              + Words.named("service", onlyHere)
              + " is on "
              + change.hostname()
              + ", and a drain stops a task before it starts the next. Until then its ports answer"
              + " on no node.");
    }
    warnOfHealth(moved, obstacles);
    obstacles.warn(
        "Long-lived connections through a node end when its bridge is rebuilt. Meanwhile its peer's"
            + " firewall sees that node's address in place of the client's.");
    return Optional.of(
        new PortRedirect(
            ports,
            peers.stream().map(Node::reachedAt).toList(),
            cluster.node(change.currentId()).map(Node::reachedAt)));
  }
}
